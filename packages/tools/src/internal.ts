// For pi2's own packages. Any release may change it.
export { realPath } from "./paths.ts";
export { checkRule, pathMatcher } from "./policy/rule.ts";
export { quote } from "./shell/quote.ts";
export { EscapeFilter } from "./text/escape-filter.ts";
export { Redactor } from "./text/redactor.ts";
