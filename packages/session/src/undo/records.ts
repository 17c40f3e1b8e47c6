import type { CustomEntry } from "@pi2/agent-core";
import { isJsonObject } from "@pi2/ai";

const NAMESPACE = "checkpoint";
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
  | { event: "span" | "span-end"; name: string; snapshot?: string };

export function checkpointEntry(data: Checkpoint): CustomEntry {
  return { type: "custom", namespace: NAMESPACE, version: VERSION, data };
}

export function checkpointOf({ namespace, version, data }: CustomEntry): Checkpoint | undefined {
  return namespace === NAMESPACE && version === VERSION && isJsonObject(data) ? (data as Checkpoint) : undefined;
}
