import type { HookContext, Hooks, PlannedCall } from "@pi2/agent-core";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import { type Checkpoint, checkpointEntry, checkpointOf, loggedPath } from "./records.ts";
import type { RecorderOptions, TurnRecorder } from "./turn-recorder.ts";

export interface CheckpointOptions {
  /** What commands have left running. What changes beside a job that the turn started may be the turn's work. */
  jobs?(): readonly object[];
}

const UNFINISHED = "The last undo was cut short, so some files are as that turn left them. To finish it, undo twice.";

const mayWrite = ({ effects }: PlannedCall) => effects.some(({ kind }) => kind !== "read");

/**
 * Saves the files before a turn's first possible write, what the user changes meanwhile, and the files at its end. What
 * cannot be saved is a notice here; it is for the policy, which `snapshots.coverage` informs, to keep that from being
 * written.
 */
export function checkpointHooks(snapshots: GitSnapshots, { jobs = () => [] }: CheckpointOptions = {}): Hooks {
  const told = new Set<string>();
  let turn: { options: RecorderOptions; recorder?: TurnRecorder } | undefined;
  // Sub-agents call at the same time, and none may write until the first snapshot is whole.
  let queue: Promise<unknown> = Promise.resolve();

  function withRecorder<Result>(work: (recorder: TurnRecorder) => Promise<Result>) {
    const running = turn;
    const done = queue.then(async () => {
      if (!running) return undefined;
      running.recorder ??= new (await import("./turn-recorder.ts")).TurnRecorder(running.options);
      return work(running.recorder);
    });
    queue = done.catch(() => {});
    return done;
  }

  return {
    name: "checkpoints",
    async beforeTurn(_, context) {
      const earlierJobs = new Set(jobs());
      const hasJobs = () => jobs().some((job) => !earlierJobs.has(job));
      const tell = (message: string) => {
        if (!told.has(message)) context.emit({ type: "notice", message });
        told.add(message);
      };
      turn = { options: { snapshots, context, hasJobs, tell, inOrder: withRecorder } };
      const log = context.conversation.custom.flatMap((entry) => checkpointOf(entry) ?? []);
      const last = log.at(-1);
      if (last?.event === "undo" && last.pending) tell(UNFINISHED);
      const start = log.findLast(({ event }) => event === "start" || event === "end" || event === "failed");
      if (start?.event === "start")
        await withRecorder((recorder) => recorder.endKilled(start, log.slice(log.indexOf(start))));
    },
    onCallStart(tool) {
      if (tool.mayWrite) withRecorder((recorder) => recorder.anticipate()).catch(() => {});
    },
    async beforeToolCall(call) {
      if (mayWrite(call)) await withRecorder((recorder) => recorder.prepare(call));
    },
    async beforeToolRun(call) {
      const block = mayWrite(call) && (await withRecorder((recorder) => recorder.admit(call)));
      return block ? { block } : undefined;
    },
    async afterToolResult(finished) {
      if (mayWrite(finished.call)) await withRecorder((recorder) => recorder.ran(finished));
    },
    async afterTurn() {
      const ended = turn;
      turn = undefined;
      await queue;
      await ended?.recorder?.end();
    },
  };
}

/** Runs `write`, which copies each `from` to its `path` or else removes that, as the work of the turn that was opened last in `log`. */
export async function recordWrites(
  log: Pick<HookContext, "record">,
  snapshots: GitSnapshots,
  writes: readonly { path: string; from?: string }[],
  write: () => Promise<void>,
): Promise<void> {
  const record = (checkpoint: Checkpoint) => log.record(checkpointEntry(checkpoint));
  const { id: before } = await snapshots.take();
  const written = writes.map(({ path }) => loggedPath(snapshots, path));
  const { versionAt } = await import("./authorship.ts");
  await record({ event: "start", before, logsCommands: true });
  for (const { path, from } of writes) {
    const becomes = from ? await versionAt(from) : null;
    await record({ event: "write", before, path: loggedPath(snapshots, path), added: false, becomes });
  }
  try {
    await write();
  } finally {
    await record({ event: "end", before, after: (await snapshots.take([before])).id, written });
  }
}

/**
 * Begins a span: turns, and whatever happens between them, that `undo` can take back as one. A span that is begun
 * again under the same name goes on, and `edited` names the files that others have changed since it was killed.
 * Returns the function that ends it.
 */
export async function markSpan(
  log: Pick<HookContext, "record">,
  snapshots: GitSnapshots,
  name: string,
  edited?: readonly string[],
): Promise<() => Promise<void>> {
  const mark = async (event: "span-start" | "span-end") => {
    const taken = await snapshots.take().catch(() => undefined);
    if (taken && event === "span-start") snapshots.hold(taken.id);
    const paths = event === "span-start" ? edited?.map((path) => loggedPath(snapshots, path)) : undefined;
    await log.record(checkpointEntry({ event, name, snapshot: taken?.id, edited: paths }));
  };
  await mark("span-start");
  return () => mark("span-end");
}
