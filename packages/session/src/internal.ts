// For pi2's own packages. Any release may change it.

export type { BranchDiff, DisplayEntry, Ending } from "./format.ts";
export { undoSpan } from "./undo/commands.ts";
export { markSpan } from "./undo/span.ts";
