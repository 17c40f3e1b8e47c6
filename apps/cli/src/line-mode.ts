import { type Session, stripEscapes, UsageError } from "@pi2/sdk";
import { EXIT } from "./exit-codes.ts";
import type { Keyboard } from "./keyboard.ts";
import type { Output } from "./output.ts";
import type { Printer } from "./printers.ts";
import { isQuit, isSlashCommand, runSlashCommand } from "./slash-commands.ts";
import { readLines } from "./stdin.ts";

interface LineMode {
  session: Session;
  /** Runs a turn, and resolves to its exit code. */
  prompt(text: string): Promise<number>;
  keyboard?: Keyboard;
  output: Output;
  print: Printer;
  json?: boolean;
}

/** Takes a prompt or a slash command a line. A script gets the exit code of the first line that failed. */
export async function runLines(mode: LineMode): Promise<number> {
  const { keyboard, output } = mode;
  let code: number = EXIT.done;
  if (keyboard) output.note("Type a prompt, or /help. Ctrl-C interrupts a turn, and Ctrl-D leaves.", "dim");
  for await (const line of keyboard?.prompts() ?? readLines()) {
    if (isQuit(line)) break;
    if (!line) continue;
    const result = await (isSlashCommand(line) ? command(mode, line) : mode.prompt(line));
    if (keyboard) continue;
    code ||= result;
    // The lines after a failed `/mode read-only` were not written to run without it.
    if (result !== EXIT.done && isSlashCommand(line)) break;
  }
  return code;
}

async function command({ session, output, print, json }: LineMode, line: string): Promise<number> {
  try {
    const execute: Session["execute"] = (command) => {
      const answer = session.execute(command);
      if (json) answer.then(print, () => {});
      return answer;
    };
    const text = await runSlashCommand(execute, line);
    if (text && !json) output.out(`${stripEscapes(text)}\n`);
    return EXIT.done;
  } catch (error) {
    print({ type: "error", message: error instanceof Error ? error.message : String(error), recoverable: true });
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}
