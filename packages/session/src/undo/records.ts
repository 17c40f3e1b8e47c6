import { isAbsolute, relative, resolve, sep } from "node:path";
import type { CustomEntry, Snapshots } from "@pi2/agent-core";
import { isJsonObject } from "@pi2/ai";
import { isText } from "../format.ts";

const NAMESPACE = "pi2.checkpoint";
const VERSION = 1;

/** What checkpoints leave in the log. `before`, the snapshot from before a turn's first write, names the turn. */
export type Checkpoint =
  | { event: "start"; before: string }
  /** A file tool is about to write `path`. `added`: the snapshot had to be extended for it. */
  | { event: "write"; before: string; path: string; added: boolean }
  /** `written` is missing when the turn was cut off, and this was taken on recovery. */
  | { event: "end"; before: string; after: string; written?: string[] }
  /** The files of the turn could not be saved. */
  | { event: "failed"; reason: string }
  /** Follows the move that took a turn back from the entry `from`. `saved` has the files as they were until then. */
  | { event: "undo"; from: string; saved?: string; span?: boolean }
  /** The ends of several turns that belong together. */
  | { event: "span-start" | "span-end"; name: string; snapshot?: string };

export function checkpointEntry(data: Checkpoint): CustomEntry {
  return { type: "custom", namespace: NAMESPACE, version: VERSION, data };
}

/** Undefined for another package's entry, a damaged one, and an event or a version that we do not know. */
export function checkpointOf({ namespace, version, data }: CustomEntry): Checkpoint | undefined {
  if (namespace !== NAMESPACE || version !== VERSION || !isJsonObject(data)) return undefined;
  return isSound(data as Checkpoint) ? (data as Checkpoint) : undefined;
}

export const isNewerCheckpoint = ({ namespace, version }: CustomEntry) => namespace === NAMESPACE && version > VERSION;

function isSound(data: Checkpoint): boolean {
  switch (data.event) {
    case "start":
      return isText(data.before);
    case "write":
      return isText(data.before, data.path);
    case "end": {
      const { before, after, written = [] } = data;
      return isText(before, after) && Array.isArray(written) && written.every((path) => isText(path));
    }
    case "failed":
      return isText(data.reason);
    case "undo":
      return isText(data.from, data.saved ?? "");
    case "span-start":
    case "span-end":
      return isText(data.name, data.snapshot ?? "");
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
