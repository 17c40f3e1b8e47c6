// For pi2's own packages. Any release may change it.
export type { Folder, LoadOptions } from "./files.ts";
export { fillArguments, loadPrompts, type Prompt } from "./prompts.ts";
export { loadSkills, type Skill, type SkillOptions } from "./skills.ts";
export { type WorkflowHost, workflowTool } from "./workflow/workflow-tool.ts";
