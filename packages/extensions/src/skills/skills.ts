import { basename, dirname } from "node:path";
import { Mistake, splitFrontMatter, wordIn } from "./fields.ts";
import { type Folder, type LoadOptions, loadAll } from "./files.ts";
import { describe, type Prompt } from "./prompts.ts";

export interface Skill extends Prompt {
  /** Only the user may call it up, so the model is not told of it. */
  manual: boolean;
}

const MAIN_FILE = /^skill\.md$/i;
const LOOSE_FILE = /^(?!readme\.).*\.md$/i;

/** Finds `name.md`, and `name/SKILL.md` up to three folders down. */
export function loadSkills(folders: readonly Folder[], options: LoadOptions): Promise<Skill[]> {
  return loadAll(folders, { pick, parse }, options);
}

function pick(names: string[], depth: number) {
  const main = names.filter((name) => MAIN_FILE.test(name));
  // All else in a skill's folder belongs to that skill.
  if (main.length > 0) return { files: main, descend: false };
  return { files: depth === 0 ? names.filter((name) => LOOSE_FILE.test(name)) : [], descend: true };
}

async function parse({ path, text }: { path: string; text: string }): Promise<Skill | undefined> {
  const { fields, body } = splitFrontMatter(text);
  const fileName = MAIN_FILE.test(basename(path)) ? basename(dirname(path)) : basename(path).replace(/\.\w+$/, "");
  const skill = await describe(path, fields, body, fileName);
  if (!skill.description) throw new Mistake("it is empty");
  return { ...skill, manual: /^(true|yes|on)$/i.test(await wordIn(fields.get("disablemodelinvocation"))) };
}
