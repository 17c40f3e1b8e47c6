import { join } from "node:path";
import { Type } from "@pi2/agent-core";
import { oneOf, UsageError } from "@pi2/ai/text";
import { Name } from "../config/validate.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { prompts, skills } from "../skills/loaders.ts";
import { command, ok, setting } from "./definition.ts";

const promptsOf = ({ extensions }: Runtime) => extensions.of(prompts)?.list() ?? [];

export const SKILL_COMMANDS = {
  skills: command("List the skills", {}, ({ extensions }) =>
    ok("skills", {
      skills: (extensions.of(skills)?.list() ?? []).map(({ name, description, path }) => ({ name, description, path })),
    }),
  ),

  prompts: command("List the prompt files", {}, (runtime) =>
    ok("prompts", {
      prompts: promptsOf(runtime).map(({ name, aliases = [], description, path }) => ({
        name,
        description,
        path,
        active: [name, ...aliases].includes(runtime.router.choices.activePrompt ?? ""),
      })),
    }),
  ),

  set_prompt: setting(
    command(
      "Add a prompt file to the system prompt, in place of any other. Null takes it out",
      { name: Type.Union([Name, Type.Null()]) },
      async (runtime, input) => {
        const names = promptsOf(runtime).flatMap(({ name, aliases = [] }) => [name, ...aliases]);
        if (input.name !== null && names.length === 0) {
          const folder = join(runtime.setup.places.config, "prompts");
          throw new UsageError(`There are no prompt files. Put one in .pi2/prompts or in ${folder}.`);
        }
        const name = input.name === null ? null : oneOf("prompt", input.name, names);
        await runtime.conversation.choose({ activePrompt: name ?? "" });
        return ok("set_prompt", { name });
      },
    ),
  ),
};
