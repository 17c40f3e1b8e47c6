import { Type } from "@pi2/agent-core";
import { oneOf } from "@pi2/ai/text";
import { Name } from "../config/validate.ts";
import { command, ok } from "./definition.ts";

/** Lists and runs the commands and shortcuts that plugins and prompt files add. */
export const ADDED_COMMANDS = {
  commands: command("List the added commands and shortcuts", {}, ({ extensions }) =>
    ok("commands", {
      commands: extensions.commands().map(({ name, help, argument }) => ({ name, help, argument })),
      shortcuts: extensions.shortcuts().map(({ key, help }) => ({ key, help })),
    }),
  ),

  run_command: command(
    "Run an added command. Its answer may hold a text to show, and a prompt to send",
    { name: Name, argument: Type.Optional(Type.String()) },
    async (runtime, { name, argument = "" }) => {
      const added = new Map(runtime.extensions.commands().map((each) => [each.name, each]));
      return ok("run_command", await added.get(oneOf("command", name, [...added.keys()]))?.run(argument, runtime));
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
