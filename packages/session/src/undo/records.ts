import { isAbsolute, relative, resolve, sep } from "node:path";
import type { CustomEntry, Snapshots } from "@pi2/agent-core";
import { isJsonObject } from "@pi2/ai";
import { isText } from "../format.ts";

const NAMESPACE = "pi2.checkpoint";
const VERSION = 1;

/** What checkpoints leave in the log. `before`, the snapshot from before a turn's first write, names the turn. */
export type Checkpoint =
  /** `logsCommands`: if the turn runs any, there is a `command`. Without it, the turn is taken to have run some. */
  | { event: "start"; before: string; logsCommands?: boolean }
  /** The turn's first call that could write anywhere is about to run. */
  | { event: "command"; before: string }
  /** The user has committed, or the like, while the turn ran. `snapshot` has git's history from just after. */
  | { event: "history"; before: string; snapshot: string }
  /** A file tool is about to write `path`. `added`: the snapshot had to be extended for it. `becomes`, if it is known: the `versionAt` it then. */
  | { event: "write"; before: string; path: string; added: boolean; becomes?: string | null }
  /**
   * `written` is missing when the turn was cut off, and this was taken later. `foreign` is what others changed, and
   * `chmodded` are the folders whose permissions its commands changed.
   */
  | { event: "end"; before: string; after: string; written?: string[]; foreign?: string[]; chmodded?: string[] }
  /** The files of the turn could not be saved. */
  | { event: "failed"; reason: string }
  | UndoRecord
  /** The files of that undo are all done. */
  | { event: "undone"; from: string }
  /** Whoever asked for that undo has heard how it went. */
  | { event: "reported"; from: string }
  /** The ends of several turns that belong together. After a kill, `edited` is what has changed since. */
  | { event: "span-start" | "span-end"; name: string; snapshot?: string; edited?: string[] };

/** Follows the move that took a turn back from the entry `from`, and comes before any file is touched. */
export type UndoRecord = {
  event: "undo";
  from: string;
  /** Has the files as they were until then. */
  saved?: string;
  span?: boolean;
  /** It is finished only once there is an `undone`. */
  pending?: boolean;
  /** It also needs a `reported`, or a user who saw no result would undo again and lose another turn. */
  logsReport?: boolean;
  /** The user chose to keep what no file tool wrote. */
  onlyWritten?: boolean;
  /** It belongs to the same rewind as the undo before it, so one redo brings back both. */
  continues?: boolean;
  /** The id under which the removed versions are kept. */
  recovery?: string;
};

export function checkpointEntry(data: Checkpoint): CustomEntry {
  return { type: "custom", namespace: NAMESPACE, version: VERSION, data };
}

/** Undefined for another package's entry, a damaged one, and an event or a version that we do not know. */
export function checkpointOf({ namespace, version, data }: CustomEntry): Checkpoint | undefined {
  if (namespace !== NAMESPACE || version !== VERSION || !isJsonObject(data)) return undefined;
  return isWellFormed(data as Checkpoint) ? (data as Checkpoint) : undefined;
}

export const isNewerCheckpoint = ({ namespace, version }: CustomEntry) => namespace === NAMESPACE && version > VERSION;

const isList = (paths: string[]) => Array.isArray(paths) && paths.every((path) => isText(path));

function isWellFormed(data: Checkpoint): boolean {
  switch (data.event) {
    case "start":
    case "command":
      return isText(data.before);
    case "history":
      return isText(data.before, data.snapshot);
    case "write":
      return isText(data.before, data.path);
    case "end": {
      const { before, after, written = [], foreign = [], chmodded = [] } = data;
      return isText(before, after) && isList(written) && isList(foreign) && isList(chmodded);
    }
    case "failed":
      return isText(data.reason);
    case "undo":
      return isText(data.from, data.saved ?? "", data.recovery ?? "");
    case "undone":
    case "reported":
      return isText(data.from);
    case "span-start":
    case "span-end":
      return isText(data.name, data.snapshot ?? "") && isList(data.edited ?? []);
    default:
      return false;
  }
}

/** As the log has a path: relative if it is in the project. */
export function loggedPath({ root }: Snapshots, path: string): string {
  const inner = root === undefined ? path : relative(root, path);
  return inner.split(sep)[0] === ".." || isAbsolute(inner) ? path : inner;
}

export const actualPath = ({ root = "/" }: Snapshots, logged: string) => resolve(root, logged);
