export { realPath } from "./paths.ts";
export { MODES, type Mode } from "./policy/modes.ts";
export { createPolicy, type PolicyOptions, type ToolPolicy } from "./policy/policy.ts";
export { checkRule } from "./policy/rule.ts";
export { EscapeFilter, stripEscapes } from "./text/escape-filter.ts";
export { Redactor } from "./text/redactor.ts";
export { createTools, type Toolbox } from "./toolbox.ts";
export type { Job, SandboxOptions, ToolOptions } from "./workbench.ts";
