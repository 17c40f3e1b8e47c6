export { MODES, type Mode } from "./policy/modes.ts";
export { createPolicy, type PolicyOptions } from "./policy/policy.ts";
export { EscapeFilter, stripEscapes } from "./text/escape-filter.ts";
export { Redactor } from "./text/redactor.ts";
export { createTools, type Toolbox } from "./toolbox.ts";
export type { ToolOptions } from "./workbench.ts";
