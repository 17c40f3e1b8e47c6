// What a turn did, and when. It is written to a file as it happens, so that it is still known after a kill.
import { closeSync, futimesSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { placesTest, statOf } from "../snapshots/disk.ts";
import type { SnapshotStore } from "../snapshots/snapshot-store.ts";

/** Times are in milliseconds since 1970, and paths are absolute. */
export interface Activity {
  /** When its first snapshot began. */
  began: number;
  /** When something ran that could write anywhere. */
  commands: readonly { from: number; to: number }[];
  /** What its file tools wrote, each with the file's identity afterwards if that is known. */
  writes: ReadonlyMap<string, string | undefined>;
  /** False only if a watch shows that none of its calls did so. */
  mayHaveRemoved(path: string): boolean;
  mayHaveAdded(path: string): boolean;
  /** When the last of its processes ended, if it was killed. */
  killedAt?: number;
  /** From then until the kill, a call may have changed files unseen. */
  unwatchedFrom?: number;
}

/** Its paths are named as in a manifest. */
type Line =
  | { event: "began"; time: number; watched: string[] }
  | { event: "call"; id: string; time: number; isCommand: boolean; targets: string[] }
  | { event: "ran"; id: string; from?: number; to: number; hasJobs: boolean; writes: [string, string][] }
  /** Each stands for all that it holds. */
  | { event: "paths"; time: number; gone: string[]; came: string[] };

const FOREVER = Number.POSITIVE_INFINITY;
/** How long a process may have lived after it last touched the file. */
const SILENCE_MS = 1000;
/** That, and the time that a watchdog gives commands to end. */
const DYING_MS = 5000;

export class ActivityLog {
  readonly #store: SnapshotStore;
  readonly path: string;
  #file?: number;
  #began = 0;
  #watched: string[] = [];
  #lastRemoval = 0;
  readonly #gone = new Set<string>();
  readonly #came = new Set<string>();
  readonly #running = new Map<string, Extract<Line, { event: "call" }>>();
  readonly #commands: { from: number; to: number }[] = [];
  readonly #writes = new Map<string, string | undefined>();

  constructor(store: SnapshotStore, before: string) {
    this.#store = store;
    this.path = store.activityFile(before);
  }

  /** That of the killed turn that began with the snapshot `before`. Release 0.1 kept none, nor does a full disk. */
  static ofKilled(store: SnapshotStore, before: string): Activity | undefined {
    const log = new ActivityLog(store, before);
    const text = orNothing(() => readFileSync(log.path, "utf8")) ?? "";
    for (const line of text.split("\n")) orNothing(() => log.#apply(JSON.parse(line)));
    if (log.#began === 0) return undefined;

    const isBusy = log.#running.size > 0 || log.#commands.some(({ to }) => to === FOREVER);
    // The watchdog adds an empty line once the commands have ended.
    const isExact = text.endsWith("\n\n") || !isBusy;
    const killedAt = (statOf(log.path)?.mtimeMs ?? 0) + (isExact ? 0 : SILENCE_MS);
    const activity = log.activity;
    const writes = new Map(activity.writes);
    for (const path of [...log.#running.values()].flatMap(({ targets }) => log.#resolved(targets)))
      if ((statOf(path)?.ctimeMs ?? 0) <= killedAt) writes.set(path, undefined);
    const wasRemoving = isBusy && log.#lastRemoval > killedAt - (isExact ? SILENCE_MS : 2 * SILENCE_MS);
    return {
      ...activity,
      writes,
      commands: activity.commands.map(({ from, to }) => ({ from, to: Math.min(to, killedAt) })),
      ...(wasRemoving && { mayHaveRemoved: () => true }),
      killedAt,
      unwatchedFrom: isBusy ? killedAt - DYING_MS : undefined,
    };
  }

  get activity(): Activity {
    const running = [...this.#running.values()].filter(({ isCommand }) => isCommand);
    const isAmong = (places: ReadonlySet<string>) => {
      let test: ((path: string) => boolean) | undefined;
      return (path: string) => {
        test ??= placesTest(this.#resolved([...places]));
        return test(path) || !this.#watched.some((root) => path.startsWith(`${root}/`));
      };
    };
    return {
      began: this.#began,
      commands: [...this.#commands, ...running.map(({ time }) => ({ from: time, to: FOREVER }))],
      writes: this.#writes,
      mayHaveRemoved: isAmong(this.#gone),
      mayHaveAdded: isAmong(this.#came),
    };
  }

  get isRunning(): boolean {
    return this.#running.size > 0;
  }

  /** `watched` are the roots that have a watch, and `unwatched` the places in them that have none. */
  begin(time: number, watched: string[], unwatched: string[]): void {
    this.#file = orNothing(() => openSync(this.path, "ax", 0o600));
    const places = this.#named(unwatched);
    this.#add({ event: "began", time, watched: this.#named(watched) });
    if (places.length > 0) this.#add({ event: "paths", time: 0, gone: places, came: places });
  }

  call(id: string, isCommand: boolean, targets: string[]): void {
    this.#add({ event: "call", id, time: Date.now(), isCommand, targets: this.#named(targets) });
  }

  /** `from` is when it started, if it was a command and did. */
  ran(id: string, from: number | undefined, hasJobs: boolean, written: [path: string, identity: string][]): void {
    const writes = written.map(([path, identity]): [string, string] => [this.#store.workspace.nameOf(path), identity]);
    this.#add({ event: "ran", id, from, to: Date.now(), hasJobs, writes });
  }

  /** Notes the paths at which something happened while a call or a job ran. */
  changed(paths: string[]): void {
    const gone: string[] = [];
    const came: string[] = [];
    for (const path of paths) {
      const [name, stats] = [this.#store.workspace.nameOf(path), statOf(path)];
      if (stats && !this.#came.has(name)) came.push(name);
      // A folder may have taken the place of another.
      if ((!stats || stats.isDirectory()) && !this.#gone.has(name)) gone.push(name);
    }
    if (gone.length + came.length > 0) this.#add({ event: "paths", time: Date.now(), gone, came });
  }

  /** Shows that the process is still alive. */
  touch(): void {
    const [file, now] = [this.#file, new Date()];
    if (file !== undefined) orNothing(() => futimesSync(file, now, now));
  }

  /** With `keep`, the turn's end is not in the session's log, so it will be taken for killed. */
  close({ keep = false } = {}): void {
    const file = this.#file;
    this.#file = undefined;
    if (file !== undefined) orNothing(() => closeSync(file));
    if (!keep) orNothing(() => rmSync(this.path));
  }

  #add(line: Line): void {
    this.#apply(line);
    if (this.#file === undefined) return;
    try {
      writeFileSync(this.#file, `${JSON.stringify(line)}\n`);
    } catch {
      // With a line missing, the turn's own changes would pass for the user's.
      this.close();
    }
  }

  #apply(line: Line): void {
    if (line.event === "began") {
      this.#began = line.time;
      this.#watched = this.#resolved(line.watched);
    } else if (line.event === "call") {
      this.#running.set(line.id, line);
    } else if (line.event === "ran") {
      this.#running.delete(line.id);
      if (line.from !== undefined) this.#commands.push({ from: line.from, to: line.hasJobs ? FOREVER : line.to });
      for (const [name, identity] of line.writes)
        this.#writes.set(resolve(this.#store.workspace.project, name), identity);
    } else {
      for (const name of line.gone) this.#gone.add(name);
      for (const name of line.came) this.#came.add(name);
      if (line.gone.length > 0) this.#lastRemoval = line.time;
    }
  }

  #named(paths: string[]): string[] {
    return paths.map((path) => this.#store.workspace.nameOf(path));
  }

  #resolved(names: string[]): string[] {
    return names.map((name) => resolve(this.#store.workspace.project, name));
  }
}

/** For a killed turn of which only the session's log is left. */
export function loggedActivity(written: readonly string[], ranCommands: boolean): Activity {
  return {
    began: 0,
    commands: ranCommands ? [{ from: 0, to: FOREVER }] : [],
    writes: new Map(written.map((path) => [path, undefined])),
    mayHaveRemoved: () => true,
    mayHaveAdded: () => true,
  };
}
