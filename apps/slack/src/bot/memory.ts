// Memory and skills. The model changes them through tools alone, so that it can put no link in their place.
import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { oneLine } from "@pi2/client";
import { defineTool, type Tool, Type } from "@pi2/sdk";
import { redactKeys } from "@pi2/sdk/manage";
import { type Channel, namesIn } from "./channel.ts";
import { codeBlock } from "./markdown.ts";
import type { Services, ThreadPlace } from "./options.ts";
import { readText, writeText } from "./stored.ts";

/** Every request carries both memories. */
const MAX_MEMORY_CHARS = 16_000;
const MAX_SKILL_CHARS = 50_000;

const sharedMemory = ({ folder }: Services) => join(folder, "MEMORY.md");

/** Each that is not empty, under its name. */
export function memories(services: Services, channel: Channel): [name: string, text: string][] {
  const files = { "all channels": sharedMemory(services), "this channel": channel.memory };
  return Object.entries(files).flatMap(([name, path]) => {
    const text = readText(path).trim();
    const cut = text.length > MAX_MEMORY_CHARS ? "\n[The rest is left out, since the file is too long.]" : "";
    return text ? [[name, text.slice(0, MAX_MEMORY_CHARS) + cut]] : [];
  });
}

/** Changes when a skill does. */
export const skillsVersion = ({ skills }: Channel) =>
  namesIn(skills)
    .map((name) => join(skills, name, "SKILL.md"))
    .flatMap((path) => (existsSync(path) ? `${path} ${statSync(path).mtimeMs}` : []))
    .join();

function changed(memory: string, add: string, remove: string): string {
  if (remove && memory.split(remove).length !== 2)
    throw new Error(`"remove" must occur exactly once in that memory, which is now:\n${memory}`);
  const text = (remove ? memory.replace(remove, () => add) : `${memory.trimEnd()}\n${add}`).trim();
  if (text.length > MAX_MEMORY_CHARS && text.length > memory.length)
    throw new Error(`A memory holds ${MAX_MEMORY_CHARS} characters. Remove what matters least first.`);
  return `${text}\n`;
}

export function memoryTools(services: Services, channel: Channel, place: ThreadPlace): Tool[] {
  const { setup, questions } = services;
  const remember = defineTool({
    name: "remember",
    description:
      "Change this channel's memory, which its later threads read: add a line, remove some text, or replace it by giving both.",
    parameters: Type.Object({
      add: Type.Optional(Type.String()),
      remove: Type.Optional(Type.String()),
      all_channels: Type.Optional(Type.Boolean({ description: "The memory that every channel reads. Needs approval" })),
    }),
    effects: () => [],
    view: ({ add, remove = "" }) => ({ title: `${add ? "Remember" : "Forget"}: ${oneLine(add || remove, 200)}` }),
    async execute({ add: given = "", remove = "", all_channels }, { signal }) {
      const add = redactKeys(setup, given).trim();
      if (!add && !remove) throw new Error('Give "add", "remove" or both.');
      const path = all_channels ? sharedMemory(services) : channel.memory;
      changed(readText(path), add, remove);
      // It is the one way from this channel into the others, so no mode or rule answers for a person.
      if (all_channels) {
        const question = [
          "**Change the memory of all channels?** Every channel and direct conversation will know this.",
          remove && `Remove:\n${codeBlock(remove)}`,
          add && `Add:\n${codeBlock(add)}`,
        ];
        if (!(await questions.approve(place, question.filter(Boolean).join("\n"), signal)))
          throw new Error("That was not approved, and the memory is as it was.");
      }
      writeText(path, changed(readText(path), add, remove));
      return "Saved.";
    },
  });

  const saveSkill = defineTool({
    name: "save_skill",
    description:
      "Save instructions for a recurring task, for this channel's later turns. Empty instructions delete it.",
    parameters: Type.Object({
      name: Type.String({ pattern: "^[a-z0-9][a-z0-9-]{0,63}$" }),
      description: Type.String({ description: "When to use it", maxLength: 1000 }),
      instructions: Type.String({ maxLength: MAX_SKILL_CHARS }),
    }),
    effects: () => [],
    view: ({ name }) => ({ title: `Save the skill ${name}` }),
    execute({ name, description, instructions }) {
      const path = join(channel.skills, name, "SKILL.md");
      if (!instructions.trim()) {
        rmSync(path, { force: true });
        return "Deleted.";
      }
      if (!description.trim()) throw new Error("Say in the description when to use it.");
      const head = `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(oneLine(description, 1000))}\n---`;
      writeText(path, redactKeys(setup, `${head}\n\n${instructions.trim()}\n`));
      return `Saved as ${path}.`;
    },
  });
  return [remember, saveSkill];
}
