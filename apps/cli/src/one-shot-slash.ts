// `-p "/NAME args"`. Any other prompt does not load this.
import { didYouMean, parseSlash, runSlash, type SlashContext, slashCommands } from "@pi2/client";
import { type Session, type TurnComplete, UsageError } from "@pi2/sdk";
import type { Output } from "./output.ts";
import type { Printer } from "./printers.ts";
import { readPrompt } from "./stdin.ts";
import { isSlashCommand } from "./typed-commands.ts";

/** Runs a prompt file, a skill, a plugin's command or one of pi2's tasks. Anything else is sent as it is. */
export async function runTyped(
  { execute }: Session,
  line: string,
  output: Output,
  show: Printer,
): Promise<Pick<TurnComplete, "outcome" | "denied">> {
  const send = async (text: string) => execute({ type: "prompt", text: await readPrompt(text, output) });
  const context: SlashContext = { execute, refused: ["goal"] };
  const commands = await slashCommands(context);
  const { name = "", argument, command } = parseSlash(line, commands) ?? {};

  if (command?.isTask) {
    const { prompt = "", ended } = await runSlash(context, commands, await readPrompt(line, output));
    return ended ?? execute({ type: "prompt", text: prompt });
  }
  // Here even one that has the name of a command of pi2's own.
  if ((await execute({ type: "commands" })).commands.some((added) => added.name === name)) {
    const { prompt } = await execute({ type: "run_command", name, argument });
    if (prompt) return send(prompt);
    throw new UsageError(
      `/${name} gives no prompt, so -p has nothing to send. Pipe it in instead: echo /${name} | pi2`,
    );
  }
  if (isSlashCommand(line, commands)) {
    const known = [...commands.keys()].map((each) => `/${each}`);
    const message = command
      ? `-p does not run /${name}, so it goes to the model as text. To run it, pipe it in: echo /${name} | pi2`
      : `There is no command /${name} here, so it goes to the model as text.${didYouMean(`/${name}`, known)}`;
    show({ type: "notice", message });
  }
  return send(line);
}
