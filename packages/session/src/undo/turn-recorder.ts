// Takes and logs the checkpoints of one turn.
import { join } from "node:path";
import type { FinishedCall, HookContext, PlannedCall } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { statOf } from "../snapshots/disk.ts";
import type { GitSnapshots } from "../snapshots/git-snapshots.ts";
import { noticesOf } from "../snapshots/snapshot-store.ts";
import type { Watcher } from "../snapshots/watcher.ts";
import { type Activity, ActivityLog, loggedActivity } from "./activity.ts";
import { changedByCommand, changedMeanwhile, chmoddedByCommands, foreignAmong, identityAt } from "./authorship.ts";
import { cacheGuard } from "./cache-guard.ts";
import { EditTracker } from "./edit-tracker.ts";
import { type FirstSnapshot, takeFirstSnapshot } from "./first-snapshot.ts";
import type { HistoryTracker } from "./history-tracker.ts";
import { orphansEnded } from "./orphans.ts";
import { actualPath, type Checkpoint, checkpointEntry, loggedPath } from "./records.ts";

export interface RecorderOptions {
  snapshots: GitSnapshots;
  context: HookContext;
  /** Whether a job that this turn started is still running. */
  hasJobs(): boolean;
  tell(message: string): void;
  /** Runs `work` once no other method is running, unless the turn has ended. */
  inOrder(work: () => Promise<void>): Promise<unknown>;
}

const SLOW_MS = 5000;
const SLOW = "Saving the workspace for undo. This takes long only when much is new.";
/** How often the activity file is brought up to date while a call or a job runs. */
const NOTE_MS = 100;

const mayWriteAnywhere = ({ effects }: PlannedCall) => effects.some(({ kind }) => kind === "run" || kind === "unknown");

/** Call one method at a time. */
export class TurnRecorder {
  readonly #options: RecorderOptions;
  readonly #snapshots: GitSnapshots;
  /** Undefined until a call may write; null if the snapshot failed. */
  #before?: string | null;
  #early?: FirstSnapshot;
  /** Where each write lands, by the path that its effect names. */
  readonly #targets = new Map<string, string>();
  #log?: ActivityLog;
  #timer?: NodeJS.Timeout;
  #ranCommands = false;
  #hadJobs = false;
  #history?: HistoryTracker;
  #watchers: Watcher[] = [];
  #edits?: EditTracker;
  #guardCaches?: ReturnType<typeof cacheGuard>;

  constructor(options: RecorderOptions) {
    this.#options = options;
    this.#snapshots = options.snapshots;
  }

  /** While the model writes a call that may write. Nothing is logged, since the call may never come. */
  async anticipate(): Promise<void> {
    if (this.#before !== undefined || this.#early) return;
    const taken = await this.#takeFirst();
    if (typeof taken !== "string") this.#early = taken;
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
    if (mayWriteAnywhere(call)) this.#history?.commandBegins(call);
    this.#log?.call(call.id, mayWriteAnywhere(call), this.#targetsOf(call));
    if (this.#log) this.#timer ??= setInterval(() => this.#whileBusy(), NOTE_MS).unref();
  }

  async ran({ call, startedAt }: FinishedCall): Promise<void> {
    if (!this.#before) return;
    const [ms, isCommand] = [Date.now() - (startedAt ?? Date.now()), mayWriteAnywhere(call)];
    if (isCommand) this.#history?.commandEnded(call, startedAt === undefined ? undefined : ms);
    if (isCommand && startedAt !== undefined) this.#hadJobs ||= this.#options.hasJobs();
    await this.#edits?.afterCall(ms, isCommand);
    this.#noteEvents();
    const written = this.#targetsOf(call).map((path): [string, string] => [path, identityAt(path)]);
    this.#log?.ran(call.id, isCommand ? startedAt : undefined, this.#hadJobs, written);
  }

  async end(): Promise<void> {
    let isLogged = false;
    try {
      try {
        const circumstances = this.#circumstances();
        await this.#edits?.beforeEnd(circumstances);
        // A job can go on writing until the last snapshot is taken.
        if (circumstances.isBusy) this.#log?.changed(this.#watchers.map(({ root }) => root));
      } finally {
        this.#stopWatching();
      }
      const activity = this.#activity;
      if (this.#before) isLogged = await this.#finish(this.#before, activity, this.#logged(activity.writes.keys()));
    } finally {
      this.#log?.close({ keep: !isLogged });
    }
  }

  /** Records the end of an earlier turn that was killed, given its log. */
  async endKilled(start: Extract<Checkpoint, { event: "start" }>, since: Checkpoint[]): Promise<void> {
    const written = since.flatMap((one) => (one.event === "write" ? actualPath(this.#snapshots, one.path) : []));
    const ranCommands = !start.logsCommands || since.some(({ event }) => event === "command");
    await orphansEnded();
    const known = ActivityLog.ofKilled(await this.#snapshots.store(), start.before);
    await this.#finish(start.before, known ?? loggedActivity(written, ranCommands));
  }

  async #start(): Promise<void> {
    const early = this.#early;
    const taken = early && (await early.isCurrent()) ? early : await this.#takeFirst();
    if (typeof taken === "string") {
      await this.#record({ event: "failed", reason: taken });
      this.#before = null;
      return;
    }
    const store = await this.#snapshots.store();
    this.#history = taken.history;
    this.#log = new ActivityLog(store, taken.id);
    const unwatched = this.#watchers.flatMap(({ root, unwatched = [] }) => unwatched.map((path) => join(root, path)));
    const gaps = this.#snapshots.coverage.gaps().map(({ path }) => path);
    this.#log.begin(
      taken.began,
      this.#watchers.map(({ root }) => root),
      [...unwatched, ...gaps],
    );
    this.#snapshots.setActivityFile(this.#log.path);
    await this.#record({ event: "start", before: taken.id, logsCommands: true });
    this.#before = taken.id;
    this.#edits = new EditTracker(this.#watchers, store.interim(taken.id));
    this.#guardCaches = cacheGuard(store, taken.id);
  }

  async #takeFirst(): Promise<FirstSnapshot | string> {
    this.#stopWatching();
    const taken = await this.#saving(takeFirstSnapshot(this.#snapshots));
    if (typeof taken !== "string") this.#watchers = taken.watchers;
    return taken;
  }

  async #saveHistory(): Promise<void> {
    const before = this.#before;
    if (!before) return;
    await this.#history?.saveIfChanged(this.#log?.isRunning === true, async () => {
      const taken = await this.#saving(this.#snapshots.store().then((store) => store.takeHistory(before)));
      if (typeof taken !== "string") await this.#record({ event: "history", before, snapshot: taken.id });
      return typeof taken !== "string";
    });
  }

  #whileBusy(): void {
    if (!this.#isBusy) {
      clearInterval(this.#timer);
      this.#timer = undefined;
      return;
    }
    this.#noteEvents();
    this.#log?.touch();
    if (this.#edits?.claimLook()) this.#options.inOrder(() => this.#saveDuringCall()).catch(() => {});
  }

  async #saveDuringCall(): Promise<void> {
    await this.#edits?.duringCall(this.#isBusy);
    if (this.#log?.isRunning) await this.#saveHistory();
  }

  /** What the watchers saw while nothing of the turn's ran is somebody else's. */
  #noteEvents(isBusy = this.#isBusy): void {
    const paths = this.#watchers.flatMap((watcher) => watcher.takeEvents().map((path) => join(watcher.root, path)));
    if (isBusy) this.#log?.changed(paths);
  }

  #targetsOf({ effects }: PlannedCall): string[] {
    return effects.flatMap((effect) => (effect.kind === "write" && this.#targets.get(effect.path)) || []);
  }

  /** A job that has ended since the last look may have written before it did. */
  get #isBusy(): boolean {
    return this.#hadJobs || this.#log?.isRunning === true;
  }

  async #saveEdits() {
    const circumstances = this.#circumstances();
    const gaps = (await this.#edits?.beforeCall(circumstances)) ?? [];
    this.#noteEvents(circumstances.isBusy);
    this.#snapshots.setLaterGaps(gaps);
    for (const notice of noticesOf(gaps)) this.#options.tell(notice);
    return gaps;
  }

  #circumstances() {
    const isBusy = this.#isBusy;
    this.#hadJobs = this.#options.hasJobs();
    const activity = this.#activity;
    const targets = this.#log?.isRunning ? [] : [...this.#targets.values()];
    const unwatched = targets.filter((path) => changedMeanwhile(path, activity));
    return { isBusy, own: new Set(activity.writes.values()), unwatched };
  }

  #stopWatching(): void {
    clearInterval(this.#timer);
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  /** Resolves to whether the end is logged. */
  async #finish(before: string, activity: Activity, written?: string[]): Promise<boolean> {
    const ending = async () => {
      const { id: after, notices } = await this.#snapshots.take([before]);
      const store = await this.#snapshots.store();
      const users = new Set(await store.interim(before).settle(after));
      let changes = await this.#snapshots.changes(before, after);
      // A snapshot has the files that git tracks in a cache, but does not show that one has gone.
      const gone = changes.filter(({ path, change }) => change === "unsaved" && !statOf(path)).map(({ path }) => path);
      if (gone.length > 0) changes = await store.extend(after, gone).then(() => this.#snapshots.changes(before, after));
      const foreign = foreignAmong(changes, activity, store.writtenByOthers(before), users);
      const chmodded = chmoddedByCommands(store.chmodded(before, after), activity);
      const listed = (paths: string[]) => (paths.length > 0 ? this.#logged(paths) : undefined);
      return { after, notices, foreign: listed(foreign), chmodded: listed(chmodded) };
    };
    const ended = await this.#saving(ending());
    if (typeof ended === "string") return false;
    const { after, foreign, chmodded } = ended;
    await this.#record({ event: "end", before, after, written, foreign, chmodded });
    return true;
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
    return this.#log?.activity ?? loggedActivity([], false);
  }

  #record(checkpoint: Checkpoint): Promise<void> {
    return this.#options.context.record(checkpointEntry(checkpoint));
  }

  #logged(paths: Iterable<string>): string[] {
    return Array.from(paths, (path) => loggedPath(this.#snapshots, path));
  }
}
