// For pi2's own packages. Any release may change it.
export { FORMAT_VERSION } from "./format.ts";
export { markSpan } from "./undo/span.ts";
