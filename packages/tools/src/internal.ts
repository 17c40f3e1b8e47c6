// For pi2's own packages. Any release may change it.
export { isWithin, realPath } from "./paths.ts";
export { checkRule, pathMatcher, pathRule } from "./policy/rule.ts";
export { quote } from "./shell/quote.ts";
export { EscapeFilter } from "./text/escape-filter.ts";
export { Redactor } from "./text/redactor.ts";
export type { SandboxLimits } from "./workbench.ts";
