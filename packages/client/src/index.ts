export {
  afterWait,
  cachedShare,
  didYouMean,
  dollars,
  linesByPath,
  oneLine,
  oneOf,
  shownRule,
  table,
  tokens,
} from "@pi2/ai/text";
export { counted, duration, footer, goalFooter, inFull, remarkOn, routeText } from "./wording/events.ts";
export { goalHeadline, goalNotes } from "./wording/goal.ts";
export { PERMISSIONS_SLASH, permissionsSlash, rulesText } from "./wording/permissions.ts";
export { failureLines, reversalText } from "./wording/undo.ts";
