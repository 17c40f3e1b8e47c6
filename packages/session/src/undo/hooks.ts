import type { HookContext, Hooks, PlannedCall } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import type { Activity } from "./authorship.ts";
import { actualPath, type Checkpoint, checkpointEntry, checkpointOf, loggedPath } from "./records.ts";

export interface CheckpointOptions {
  /** What commands have left running. What changes beside a job that the turn started may be the turn's work. */
  jobs?(): readonly object[];
}

/** What is known of the running turn. */
interface Turn {
  context: HookContext;
  /** Undefined until a call may write; null if the snapshot failed. */
  before?: string | null;
  began: number;
  /** Where each write lands, by the path that its effect names. */
  targets: Map<string, string>;
  writes: Map<string, string>;
  /** By the id of their call. */
  commands: Map<string, Activity["commands"][number]>;
  ranCommands: boolean;
  earlierJobs: Set<object>;
}

const SLOW_MS = 5000;
const SLOW = "Saving the workspace for undo. This takes long only when much is new.";
const UNFINISHED = "The last undo was cut short, so some files are as that turn left them. To finish it, undo twice.";
const FOREVER = Number.POSITIVE_INFINITY;

const authorship = () => import("./authorship.ts");
const mayWriteAnywhere = ({ effects }: PlannedCall) => effects.some(({ kind }) => kind === "run" || kind === "unknown");
const activityOf = ({ began, writes, commands }: Turn): Activity => ({
  began,
  writes,
  commands: [...commands.values()],
});

/**
 * Saves the files before a turn's first possible write, and at its end. What cannot be saved is a notice here; it is
 * for the policy, which `snapshots.coverage` informs, to keep that from being written.
 */
export function checkpointHooks(snapshots: GitSnapshots, { jobs = () => [] }: CheckpointOptions = {}): Hooks {
  const told = new Set<string>();
  let turn: Turn | undefined;
  // Sub-agents call at the same time, and none may write until the first snapshot is whole.
  let queue: Promise<unknown> = Promise.resolve();

  const record = ({ context }: Turn, checkpoint: Checkpoint) => context.record(checkpointEntry(checkpoint));
  const logged = (paths: Iterable<string>) => Array.from(paths, (path) => loggedPath(snapshots, path));

  function tell({ context }: Turn, messages: string[]): void {
    for (const message of messages) {
      if (!told.has(message)) context.emit({ type: "notice", message });
      told.add(message);
    }
  }

  /** The result of `work`, or the reason why there is none. */
  async function saving<Result extends { notices: string[] }>(turn: Turn, work: Promise<Result>) {
    const slow = setTimeout(tell, SLOW_MS, turn, [SLOW]);
    const result = await work.catch(messageOf);
    clearTimeout(slow);
    tell(turn, typeof result === "string" ? [`A checkpoint failed: ${result.replace(/\.$/, "")}.`] : result.notices);
    return result;
  }

  async function prepare(turn: Turn, call: PlannedCall): Promise<void> {
    if (turn.before === undefined) {
      turn.began = Date.now();
      const taken = await saving(turn, snapshots.take());
      const failed = typeof taken === "string";
      await record(
        turn,
        failed ? { event: "failed", reason: taken } : { event: "start", before: taken.id, logsCommands: true },
      );
      turn.before = failed ? null : taken.id;
    }
    const { before } = turn;
    if (!before) return;
    for (const effect of call.effects) {
      if (effect.kind !== "write") continue;
      const isFirst = !turn.targets.has(effect.path);
      const afresh = isFirst && (await authorship()).changedMeanwhile(effect.path, activityOf(turn));
      const saved = await saving(turn, snapshots.include(before, effect.path, { afresh }));
      if (typeof saved === "string" || turn.targets.get(effect.path) === saved.path) continue;
      await record(turn, { event: "write", before, path: loggedPath(snapshots, saved.path), added: saved.added });
      turn.targets.set(effect.path, saved.path);
    }
    if (!mayWriteAnywhere(call)) return;
    if (!turn.ranCommands) await record(turn, { event: "command", before });
    turn.ranCommands = true;
    turn.commands.set(call.id, { from: Date.now(), to: FOREVER });
  }

  async function finish(turn: Turn, before: string, activity: Activity, written?: string[]): Promise<void> {
    const ending = async () => {
      const { id: after, notices } = await snapshots.take([before]);
      const others = (await snapshots.store()).writtenByOthers(before);
      const foreign = (await authorship()).foreignAmong(await snapshots.changes(before, after), activity, others);
      return { after, notices, foreign: foreign.length > 0 ? logged(foreign) : undefined };
    };
    const ended = await saving(turn, ending());
    if (typeof ended !== "string")
      await record(turn, { event: "end", before, after: ended.after, written, foreign: ended.foreign });
  }

  /** If the process was killed in the turn before, this is the nearest that we get to that turn's end. */
  async function finishKilled(turn: Turn, log: Checkpoint[]): Promise<void> {
    const start = log.findLast(({ event }) => event === "start" || event === "end" || event === "failed");
    if (start?.event !== "start") return;
    const since = log.slice(log.indexOf(start));
    const written = since.flatMap((one) => (one.event === "write" ? actualPath(snapshots, one.path) : []));
    const ranCommands = !start.logsCommands || since.some(({ event }) => event === "command");
    await (await import("./orphans.ts")).orphansEnded();
    await finish(turn, start.before, (await authorship()).loggedActivity(written, ranCommands));
  }

  return {
    name: "checkpoints",
    async beforeToolCall(call) {
      const running = turn;
      if (!running || call.effects.every(({ kind }) => kind === "read")) return;
      const prepared = queue.then(() => prepare(running, call));
      queue = prepared.catch(() => {});
      await prepared;
    },
    async afterToolResult({ call, startedAt }) {
      const running = turn;
      if (!running?.before) return;
      // Now it is known whether it ran, and from when: the user may have worked while the question was open.
      if (running.commands.delete(call.id) && mayWriteAnywhere(call)) {
        const goesOn = jobs().some((job) => !running.earlierJobs.has(job));
        running.commands.set(`${call.id} ${startedAt}`, { from: startedAt ?? 0, to: goesOn ? FOREVER : Date.now() });
      }
      for (const effect of call.effects) {
        const target = effect.kind === "write" && running.targets.get(effect.path);
        if (target) running.writes.set(target, (await authorship()).identityAt(target));
      }
    },
    async beforeTurn(_, context) {
      const maps = { targets: new Map(), writes: new Map(), commands: new Map() };
      turn = { context, began: 0, ranCommands: false, earlierJobs: new Set(jobs()), ...maps };
      const log = context.conversation.custom.flatMap((entry) => checkpointOf(entry) ?? []);
      const last = log.at(-1);
      if (last?.event === "undo" && last.pending) tell(turn, [UNFINISHED]);
      await finishKilled(turn, log);
    },
    async afterTurn() {
      await queue;
      const ended = turn;
      turn = undefined;
      if (ended?.before) await finish(ended, ended.before, activityOf(ended), logged(ended.writes.keys()));
    },
  };
}
