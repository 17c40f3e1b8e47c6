// For pi2's own packages. Any release may change it.

export { namesOfTool, TOOL_NAMES } from "../tool-names.ts";
export { type AgentDefinition, loadAgents } from "./agents.ts";
export type { Folder, LoadOptions } from "./files.ts";
export { fillArguments } from "./fill-arguments.ts";
export { loadPrompts, type Prompt } from "./prompts.ts";
export { loadRuleFiles, type RuleFile } from "./rule-files.ts";
export { loadSkills, type Skill, type SkillOptions } from "./skills.ts";
export { type WorkflowHost, workflowTool } from "./workflow/workflow-tool.ts";
