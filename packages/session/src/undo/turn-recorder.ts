// Takes and logs the checkpoints of one turn.
import type { FinishedCall, HookContext, PlannedCall } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { statOf } from "../snapshots/disk.ts";
import { repositoryAt } from "../snapshots/git.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import { noticesOf } from "../snapshots/snapshot-store.ts";
import type { Watcher } from "../snapshots/watcher.ts";
import {
  type Activity,
  changedByCommand,
  changedMeanwhile,
  foreignAmong,
  identityAt,
  loggedActivity,
} from "./authorship.ts";
import { cacheGuard } from "./cache-guard.ts";
import { EditTracker } from "./edit-tracker.ts";
import { orphansEnded } from "./orphans.ts";
import { actualPath, type Checkpoint, checkpointEntry, loggedPath } from "./records.ts";

export interface RecorderOptions {
  snapshots: GitSnapshots;
  context: HookContext;
  /** Whether a job that this turn started is still running. */
  hasJobs(): boolean;
  tell(message: string): void;
}

const SLOW_MS = 5000;
const SLOW = "Saving the workspace for undo. This takes long only when much is new.";
const FOREVER = Number.POSITIVE_INFINITY;

const mayWriteAnywhere = ({ effects }: PlannedCall) => effects.some(({ kind }) => kind === "run" || kind === "unknown");

/** Call one method at a time. */
export class TurnRecorder {
  readonly #options: RecorderOptions;
  readonly #snapshots: GitSnapshots;
  /** Undefined until a call may write; null if the snapshot failed. */
  #before?: string | null;
  #began = 0;
  /** Where each write lands, by the path that its effect names. */
  readonly #targets = new Map<string, string>();
  readonly #writes = new Map<string, string>();
  /** By the id of their call. */
  readonly #commands = new Map<string, Activity["commands"][number]>();
  readonly #running = new Set<string>();
  #ranCommands = false;
  #hadJobs = false;
  /** As the turn's last command left them. */
  #refs = "";
  #watchers: Watcher[] = [];
  #edits?: EditTracker;
  #guardCaches?: ReturnType<typeof cacheGuard>;

  constructor(options: RecorderOptions) {
    this.#options = options;
    this.#snapshots = options.snapshots;
  }

  /** Before the policy looks at a call that may write. */
  async prepare(call: PlannedCall): Promise<void> {
    if (this.#before === undefined) await this.#start();
    const before = this.#before;
    if (!before) return;
    for (const effect of call.effects) {
      if (effect.kind !== "write") continue;
      const saved = await this.#saving(this.#snapshots.include(before, effect.path));
      if (typeof saved === "string" || this.#targets.get(effect.path) === saved.path) continue;
      await this.#record({ event: "write", before, path: loggedPath(this.#snapshots, saved.path), added: saved.added });
      this.#targets.set(effect.path, saved.path);
    }
    await this.#saveEdits();
    if (!mayWriteAnywhere(call)) return;
    if (!this.#ranCommands) await this.#record({ event: "command", before });
    this.#ranCommands = true;
  }

  /** After any question, during which the user may have worked. Resolves to a reason if the call must not run. */
  async admit(call: PlannedCall): Promise<string | undefined> {
    if (mayWriteAnywhere(call)) await this.#saveHistory();
    const known = new Set(this.#snapshots.coverage.gaps().map(({ path }) => path));
    const [unforeseen] = noticesOf((await this.#saveEdits()).filter(({ path }) => !known.has(path)));
    if (unforeseen) return `This call was not run, since the user has just changed files. ${unforeseen} Try it again.`;
    for (const effect of call.effects) {
      if (effect.kind !== "run") continue;
      const activity = this.#activity;
      const cwd = effect.cwd ?? this.#snapshots.root ?? "/";
      const saved = this.#guardCaches?.(effect.command, cwd, (path) => changedByCommand(path, activity));
      if (saved) await this.#saving(saved.then(() => ({ notices: [] })));
    }
    this.#running.add(call.id);
    if (mayWriteAnywhere(call)) this.#commands.set(call.id, { from: Date.now(), to: FOREVER });
  }

  async ran({ call, startedAt }: FinishedCall): Promise<void> {
    if (!this.#before) return;
    if (mayWriteAnywhere(call) && startedAt !== undefined) {
      this.#refs = this.#refsNow();
      this.#hadJobs ||= this.#options.hasJobs();
      this.#commands.set(`${call.id} ${startedAt}`, { from: startedAt, to: this.#hadJobs ? FOREVER : Date.now() });
    }
    await this.#edits?.afterCall(Date.now() - (startedAt ?? Date.now()), mayWriteAnywhere(call));
    this.#commands.delete(call.id);
    this.#running.delete(call.id);
    for (const effect of call.effects) {
      const target = effect.kind === "write" && this.#targets.get(effect.path);
      if (target) this.#writes.set(target, identityAt(target));
    }
  }

  async end(): Promise<void> {
    try {
      await this.#edits?.beforeEnd(this.#circumstances());
    } finally {
      this.#stopWatching();
    }
    if (this.#before) await this.#finish(this.#before, this.#activity, this.#logged(this.#writes.keys()));
  }

  /**
   * Records the end of an earlier turn that was killed, given its log. The files as they are now are the best estimate.
   */
  async endKilled(start: Extract<Checkpoint, { event: "start" }>, since: Checkpoint[]): Promise<void> {
    const written = since.flatMap((one) => (one.event === "write" ? actualPath(this.#snapshots, one.path) : []));
    const ranCommands = !start.logsCommands || since.some(({ event }) => event === "command");
    await orphansEnded();
    await this.#finish(start.before, loggedActivity(written, ranCommands));
  }

  async #start(): Promise<void> {
    this.#began = Date.now();
    this.#refs = this.#refsNow();
    const store = await this.#snapshots.store();
    this.#watchers = store.watchers();
    // Git reads the files in a process of its own, so the watches cost little time.
    const watching = Promise.all(this.#watchers.map((watcher) => watcher.skip()));
    const [taken] = await Promise.all([this.#saving(this.#snapshots.take()), watching]);
    if (typeof taken === "string") {
      this.#stopWatching();
      await this.#record({ event: "failed", reason: taken });
      this.#before = null;
      return;
    }
    await this.#record({ event: "start", before: taken.id, logsCommands: true });
    this.#before = taken.id;
    this.#edits = new EditTracker(this.#watchers, store.interim(taken.id));
    this.#guardCaches = cacheGuard(store, taken.id);
  }

  /** The watchers leave out `.git`, and a commit that the user has just made is in no snapshot. */
  async #saveHistory(): Promise<void> {
    const [before, refs] = [this.#before, this.#refsNow()];
    if (!before || refs === this.#refs || this.#running.size > 0) return;
    const taken = await this.#saving(this.#snapshots.take([before]));
    if (typeof taken === "string") return;
    this.#refs = refs;
    await this.#record({ event: "history", before, snapshot: taken.id });
  }

  #refsNow(): string {
    const { own, common } = repositoryAt(this.#snapshots.root ?? "/");
    const shared = ["refs/heads", "refs/tags", "refs/stash", "reftable"].map((name) => `${common}/${name}`);
    return [`${own}/logs/HEAD`, ...shared].map((path) => statOf(path)?.ctimeMs).join();
  }

  async #saveEdits() {
    const gaps = (await this.#edits?.beforeCall(this.#circumstances())) ?? [];
    this.#snapshots.setLaterGaps(gaps);
    for (const notice of noticesOf(gaps)) this.#options.tell(notice);
    return gaps;
  }

  #circumstances() {
    // A job that has ended since the last look may have written before it did.
    const isBusy = this.#running.size > 0 || this.#hadJobs;
    this.#hadJobs = this.#options.hasJobs();
    const activity = this.#activity;
    const targets = this.#running.size > 0 ? [] : [...this.#targets.values()];
    const unwatched = targets.filter((path) => changedMeanwhile(path, activity));
    return { isBusy, own: new Set(this.#writes.values()), unwatched };
  }

  #stopWatching(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  async #finish(before: string, activity: Activity, written?: string[]): Promise<void> {
    const ending = async () => {
      const { id: after, notices } = await this.#snapshots.take([before]);
      const store = await this.#snapshots.store();
      const users = new Set(await store.interim(before).settle(after));
      const changes = await this.#snapshots.changes(before, after);
      const foreign = foreignAmong(changes, activity, store.writtenByOthers(before), users);
      return { after, notices, foreign: foreign.length > 0 ? this.#logged(foreign) : undefined };
    };
    const ended = await this.#saving(ending());
    if (typeof ended !== "string")
      await this.#record({ event: "end", before, after: ended.after, written, foreign: ended.foreign });
  }

  /** The result of `work`, or the reason why there is none. */
  async #saving<Result extends { notices: string[] }>(work: Promise<Result>) {
    const { tell } = this.#options;
    const slow = setTimeout(tell, SLOW_MS, SLOW);
    const result = await work.catch(messageOf);
    clearTimeout(slow);
    if (typeof result === "string") tell(`A checkpoint failed: ${result.replace(/\.$/, "")}.`);
    else for (const notice of result.notices) tell(notice);
    return result;
  }

  get #activity(): Activity {
    return { began: this.#began, writes: this.#writes, commands: [...this.#commands.values()] };
  }

  #record(checkpoint: Checkpoint): Promise<void> {
    return this.#options.context.record(checkpointEntry(checkpoint));
  }

  #logged(paths: Iterable<string>): string[] {
    return Array.from(paths, (path) => loggedPath(this.#snapshots, path));
  }
}
