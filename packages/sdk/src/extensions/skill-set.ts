import { type Folder, fillArguments, loadSkills, type Skill } from "@pi2/extensions/skills";
import type { AddedCommand, Extension, ExtensionHost } from "./extension.ts";
import { readFolders } from "./skill-folders.ts";

/** Every request carries the list. */
const MAX_LIST_CHARS = 32_000;
const INTRODUCTION =
  "Skills are instructions for particular tasks. When one fits the task, read its file first and follow it. " +
  "Paths in a skill start from its folder.";

export interface SkillSet {
  list(): readonly Skill[];
}

export async function skillSet(
  host: ExtensionHost,
  folders: Folder[],
  findAgain: () => Folder[],
): Promise<Extension & SkillSet> {
  let skills: Skill[] = [];
  let paragraph: string | undefined;

  async function load(folders: Folder[]) {
    skills = await readFolders(host, folders, loadSkills);
    paragraph = paragraphOn(
      skills.filter(({ manual }) => !manual),
      host.notify,
    );
  }

  await load(folders);
  return {
    list: () => skills,
    system: () => paragraph,
    commands: () => skills.map(asCommand),
    async reload() {
      await load(findAgain());
      host.changed();
    },
  };
}

function paragraphOn(skills: Skill[], notify: ExtensionHost["notify"]): string | undefined {
  let size = 0;
  const lines = skills
    .map(({ name, description, path }) => `- ${name}: ${description} (${path})`)
    .filter((line) => {
      size += line.length;
      return size <= MAX_LIST_CHARS;
    });
  if (lines.length < skills.length) {
    const fitting = `Only ${lines.length} of the ${skills.length} skills fit the system prompt`;
    notify(`${fitting}: those before ${skills[lines.length]?.name}. Remove some, or shorten their descriptions.`);
  }
  return lines.length > 0 ? [INTRODUCTION, ...lines].join("\n") : undefined;
}

function asCommand(skill: Skill): AddedCommand {
  return {
    name: skill.name.toLowerCase(),
    help: skill.description,
    argument: skill.argumentHint,
    run: (argument) => ({ prompt: `Follow this skill, from ${skill.path}:\n\n${fillArguments(skill, argument)}` }),
  };
}
