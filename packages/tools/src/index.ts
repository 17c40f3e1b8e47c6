export { realPath } from "./paths.ts";
export { MODES, type Mode } from "./policy/modes.ts";
export { createPolicy, type PolicyOptions, type ToolPolicy } from "./policy/policy.ts";
export { checkRule, pathMatcher } from "./policy/rule.ts";
export { quote } from "./shell/quote.ts";
export { EscapeFilter, stripEscapes } from "./text/escape-filter.ts";
export { Redactor } from "./text/redactor.ts";
export { createTools, type Toolbox } from "./toolbox.ts";
export type { Job, SandboxOptions, ToolOptions } from "./workbench.ts";
