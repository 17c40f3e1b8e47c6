// For pi2's own packages. Any release may change it.

export type { BranchDiff, DisplayEntry, Ending } from "./format.ts";
export { headerAt } from "./header.ts";
export { undoSpan } from "./undo/commands.ts";
export type { Work, WorkName } from "./undo/work.ts";

/** For the review of a run. Loaded only then. */
export const loadWork = () => import("./undo/work.ts");
export { markSpan, recordWrites } from "./undo/hooks.ts";
