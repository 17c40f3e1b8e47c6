import type { HookContext, Hooks, PlannedCall, Snapshots } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { type Checkpoint, checkpointEntry, checkpointOf, loggedPath } from "./records.ts";

/** What is known of the running turn. */
interface Turn {
  context: HookContext;
  /** Undefined until a call may write; null if the snapshot failed. */
  before?: string | null;
  /** Where each write lands, by the path that its effect names. */
  targets: Map<string, string>;
  written: Set<string>;
}

/**
 * Saves the files before a turn's first possible write, and at its end.
 * A snapshot that fails is a notice, and never stops the work.
 */
export function checkpointHooks(snapshots: Snapshots): Hooks {
  const told = new Set<string>();
  let turn: Turn | undefined;
  // Sub-agents call at the same time, and none may write until the first snapshot is whole.
  let queue: Promise<unknown> = Promise.resolve();

  const record = ({ context }: Turn, checkpoint: Checkpoint) => context.record(checkpointEntry(checkpoint));

  function tell({ context }: Turn, messages: string[]): void {
    for (const message of messages) {
      if (!told.has(message)) context.emit({ type: "notice", message });
      told.add(message);
    }
  }

  /** The result of `work`, or the reason why there is none. */
  async function saving<Result extends { notices: string[] }>(turn: Turn, work: Promise<Result>) {
    const result = await work.catch(messageOf);
    tell(
      turn,
      typeof result === "string" ? [`Undo cannot take back files: ${result.replace(/\.$/, "")}.`] : result.notices,
    );
    return result;
  }

  async function prepare(turn: Turn, { effects }: PlannedCall): Promise<void> {
    if (turn.before === undefined) {
      const taken = await saving(turn, snapshots.take());
      const failed = typeof taken === "string";
      await record(turn, failed ? { event: "failed", reason: taken } : { event: "start", before: taken.id });
      turn.before = failed ? null : taken.id;
    }
    const { before } = turn;
    for (const effect of effects) {
      if (!before || effect.kind !== "write") continue;
      const saved = await saving(turn, snapshots.include(before, effect.path));
      if (typeof saved === "string") continue;
      const path = loggedPath(snapshots, saved.path);
      if (turn.targets.get(effect.path) === path) continue;
      await record(turn, { event: "write", before, path, added: saved.added });
      turn.targets.set(effect.path, path);
    }
  }

  async function finish(turn: Turn, before: string, written?: string[]): Promise<void> {
    const taken = await saving(turn, snapshots.take([before]));
    if (typeof taken !== "string") await record(turn, { event: "end", before, after: taken.id, written });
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
    afterToolResult({ call, output }) {
      for (const effect of output.isError ? [] : call.effects) {
        const target = effect.kind === "write" && turn?.targets.get(effect.path);
        if (target) turn?.written.add(target);
      }
    },
    async beforeTurn(_, context) {
      turn = { context, targets: new Map(), written: new Set() };
      const entry = context.conversation.custom.findLast((one) =>
        ["start", "write", "end", "failed"].includes(checkpointOf(one)?.event ?? ""),
      );
      const last = entry && checkpointOf(entry);
      // The process was killed in the turn before, so this is the nearest that we get to that turn's end.
      if (last?.event === "start" || last?.event === "write") await finish(turn, last.before);
    },
    async afterTurn() {
      await queue;
      const ended = turn;
      turn = undefined;
      if (ended?.before) await finish(ended, ended.before, [...ended.written]);
    },
  };
}
