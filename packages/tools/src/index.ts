export type { Job, JobEvent, LeftJob, SandboxOptions, ToolOptions } from "./context.ts";
export { MODES, type Mode } from "./policy/modes.ts";
export { createPolicy, type PermissionOptions, type PolicyOptions, type ToolPolicy } from "./policy/policy.ts";
export { EscapeFilter, stripEscapes } from "./text/escape-filter.ts";
export { createTools, type Toolbox } from "./toolbox.ts";
