// For pi2's own packages. Any release may change it.
export { copySequence, showsProgress } from "./capabilities.ts";
export { RESERVED_KEYS } from "./console.ts";
export { MAX_UNFOLDED_CHARS } from "./input/editor.ts";
export { MAX_DRAFT_CHARS } from "./input/key-decoder.ts";
export { alignLeftAndRight, hangingIndent } from "./text/rows.ts";
export { Activity } from "./widgets/activity.ts";
export { optionRows } from "./widgets/picker.ts";
