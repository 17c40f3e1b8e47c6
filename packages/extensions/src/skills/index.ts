export type { Folder, LoadOptions } from "./files.ts";
export { fillArguments, loadPrompts, type Prompt } from "./prompts.ts";
export { loadSkills, type Skill } from "./skills.ts";
