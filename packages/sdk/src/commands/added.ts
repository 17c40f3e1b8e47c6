import { Type } from "@pi2/agent-core";
import { oneOf } from "@pi2/ai/text";
import { Name } from "../config/validate.ts";
import type { AddedCommand } from "../runtime/extension.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { command, ok } from "./definition.ts";

const CALL = { name: Name, argument: Type.Optional(Type.String()) };

function runAmong(all: AddedCommand[], runtime: Runtime, { name, argument = "" }: { name: string; argument?: string }) {
  const added = new Map(all.map((each) => [each.name, each]));
  return added.get(oneOf("command", name, [...added.keys()]))?.run(argument, runtime);
}

/** Lists and runs the commands and shortcuts that plugins and prompt files add. */
export const ADDED_COMMANDS = {
  commands: command("List the added commands and shortcuts", {}, ({ extensions }) =>
    ok("commands", {
      commands: extensions.commands().map(({ name, help, argument, aliasOf, isFallback, isPrompt }) => ({
        name,
        help,
        argument,
        alias_of: aliasOf,
        is_fallback: isFallback,
        is_prompt: isPrompt,
      })),
      shortcuts: extensions.shortcuts().map(({ key, help }) => ({ key, help })),
    }),
  ),

  run_command: command(
    "Run an added command. Its answer may hold a text to show, and a prompt to send",
    CALL,
    async (runtime, call) => ok("run_command", await runAmong(runtime.extensions.commands(), runtime, call)),
  ),

  fill_prompt: command(
    "Give the text of a prompt file or a skill, with its argument filled in",
    CALL,
    async (runtime, call) => {
      const prompts = runtime.extensions.commands().filter(({ isPrompt }) => isPrompt);
      return ok("fill_prompt", { prompt: (await runAmong(prompts, runtime, call))?.prompt ?? "" });
    },
  ),

  run_shortcut: command(
    "Run an added shortcut, which answers as a command does",
    { key: Name },
    async (runtime, { key }) => {
      const added = new Map(runtime.extensions.shortcuts().map((each) => [each.key, each]));
      return ok("run_shortcut", await added.get(oneOf("shortcut", key, [...added.keys()]))?.run(runtime));
    },
  ),
};
