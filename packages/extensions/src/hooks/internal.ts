// For pi2's own packages. Any release may change it.
export { type Answer, answerOf } from "./answer.ts";
export { agentIn, asAllowRules, asDenyRules, conditionAsRule, isForFileTools } from "./claude-rules.ts";
export { type HookEvent, matchingName, readHooks, type ShellHook } from "./declared.ts";
export { runsProjectTools, scriptsOf } from "./scripts.ts";
export { inputFrom, type ShownCall, shownCall, shownResult } from "./tool-calls.ts";
