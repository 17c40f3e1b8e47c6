// For pi2's own packages. Any release may change it.
/** Loaded only when there is an answer to check. */
export const loadAnswerCheck = async () => (await import("./policy/answers.ts")).checkAnswer;
export const loadCommandActivity = async () => (await import("./shell/activity.ts")).commandActivity;
export const loadLimits = () => import("./policy/further-rules.ts");
export { quote } from "@pi2/agent-core/internal";
export type { FurtherRules, SandboxLimits } from "./context.ts";
export { judgedPath, usingHeld, withHeld } from "./files/held-path.ts";
export { isWithin, realPath } from "./paths.ts";
export { DenyRules } from "./policy/deny-rules.ts";
export { checkRule, pathMatcher, pathRule } from "./policy/rule.ts";
export { showControls } from "./text/control-pictures.ts";
export { Redactor } from "./text/redactor.ts";
