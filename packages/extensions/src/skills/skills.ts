import { basename, dirname } from "node:path";
import { type Fields, FileError, isOn, plainKey } from "./fields.ts";
import { type Folder, type LoadOptions, loadAll, type SourceFile } from "./files.ts";
import { readFields, splitFrontMatter } from "./front-matter.ts";
import { describe, type Prompt } from "./prompts.ts";
import type { Workflow } from "./workflow/workflow.ts";

export interface Skill extends Prompt {
  /** Only the user may call it up, so the model is not told of it. */
  manual?: boolean;
  /** Makes it a tool, which has the skill's name. */
  workflow?: Workflow;
}

export interface SkillOptions extends LoadOptions {
  /** The names of the tools that no workflow may pass itself off as. */
  reserved?: readonly string[];
}

const MAIN_FILES = [/^skill\.md$/i, /^skill\.ya?ml$/i];
const LOOSE_FILE = /^(?!readme\.).*\.(md|ya?ml)$/i;

/** Finds `name.md` and `name.yaml`, and `name/SKILL.md` up to three folders down. */
export async function loadSkills(folders: readonly Folder[], options: SkillOptions): Promise<Skill[]> {
  const skills = await loadAll(folders, { pick, parse: (file) => parse(file, options.reserved ?? []) }, options);
  const circular = cyclicWorkflows(skills);
  for (const { path } of circular)
    options.report(`${path}: its steps lead to a workflow that calls itself. It was not loaded.`);
  const taken = new Set(skills.map(({ name }) => name.toLowerCase()));
  const isFree = (name: string) => !taken.has(name) && Boolean(taken.add(name));
  return skills.flatMap((skill) =>
    circular.has(skill) ? [] : { ...skill, aliases: [skill.pathName].filter((name) => name && isFree(name)) },
  );
}

function pick(names: string[], depth: number) {
  const [main] = MAIN_FILES.flatMap((pattern) => names.filter((name) => pattern.test(name)));
  // All else in a skill's folder belongs to that skill.
  if (main) return { files: [main], descend: false };
  return { files: depth === 0 ? names.filter((name) => LOOSE_FILE.test(name)) : [], descend: true };
}

async function parse({ path, text, folder }: SourceFile, reserved: readonly string[]): Promise<Skill | undefined> {
  const isYaml = /\.ya?ml$/i.test(path);
  if (isYaml && folder.shared && !/(^|[{,])[ \t]*["']?(steps|input.?schema)["']?\s*:/im.test(text)) return undefined;
  const { fields, body } = isYaml ? { fields: await readFields(text), body: "" } : await splitFrontMatter(text);
  const file = basename(path);
  const fileName = MAIN_FILES.some((main) => main.test(file)) ? basename(dirname(path)) : file.replace(/\.\w+$/, "");
  const skill = describe(path, fields, body, fileName);
  if (isYaml || isWorkflow(fields)) return asWorkflow(skill, fields, reserved);
  if (!skill.description) throw new FileError("it is empty");
  return { ...skill, manual: isOn(fields.get("disablemodelinvocation")) };
}

/** An ordinary skill may list steps too, in words. */
function isWorkflow(fields: Fields): boolean {
  return fields.has("inputschema") || /\btool["']?\s*:/i.test(fields.get("steps")?.text() ?? "");
}

async function asWorkflow(skill: Prompt, fields: Fields, reserved: readonly string[]): Promise<Skill> {
  const { name, description } = skill;
  const line = fields.get("name")?.line;
  if (!/^[a-z_][\w-]*$/i.test(name))
    throw new FileError(`a workflow's name starts with a letter, and has only letters, digits, _ and -`, line);
  if (/^mcp__/i.test(name) || reserved.some((taken) => plainKey(taken) === plainKey(name)))
    throw new FileError(`the name ${name} belongs to another tool. Choose a different one`, line);
  const { readWorkflow } = await import("./workflow/read-workflow.ts");
  return { ...skill, description: description || `Runs the workflow ${name}.`, workflow: readWorkflow(fields) };
}

/** The workflows that call each other in a cycle, or call one that does. */
function cyclicWorkflows(skills: Skill[]): Set<Skill> {
  const left = new Set(skills.filter(({ workflow }) => workflow));
  for (let before = Infinity; left.size < before; ) {
    before = left.size;
    const names = new Set([...left].map(({ name }) => plainKey(name)));
    for (const skill of left)
      if (!skill.workflow?.steps.some(({ tool }) => names.has(plainKey(tool)))) left.delete(skill);
  }
  return left;
}
