import { type Session, stripEscapes, UsageError } from "@pi2/sdk";
import { copyWithProgram } from "../clipboard.ts";
import { EXIT } from "../exit-codes.ts";
import type { Flags } from "../flags.ts";
import { exitCode, type FrontEnd } from "../front-end.ts";
import type { Output } from "../output.ts";
import type { Printer } from "../printers.ts";
import { sessionsText } from "../reports.ts";
import { absolute, mentioned } from "../slash/mentions.ts";
import { shadowWatch } from "../slash/shadowed.ts";
import type { Front } from "../slash/slash.ts";
import { isQuit, isShellCommand, isSlashCommand, runSlashCommand, slashesOf } from "../slash/table.ts";
import { Keyboard } from "./keyboard.ts";
import { Script } from "./script.ts";

/** Takes a prompt or a slash command a line. A script gets the exit code of the first line that failed. */
export function lineMode(flags: Flags, output: Output, print: Printer, attended: boolean): FrontEnd {
  const person = attended ? new Keyboard(output) : new Script(output);
  const cwd = absolute(process.cwd(), flags.directory ?? ".");

  async function run(session: Session): Promise<number> {
    let code: number = EXIT.done;
    const ended = (result: number) => {
      if (!attended) code ||= result;
    };
    const prompt = async (text: string, files?: string[]) =>
      ended(exitCode(await session.execute({ type: "prompt", text, files }), flags));
    const front: Front = {
      attended,
      cwd,
      execute(command) {
        const answer = session.execute(command);
        if (flags.json) answer.then(print, () => {});
        return answer;
      },
      async ask(question, { suggested, ...options } = {}) {
        const answer = await person.ask(suggested ? `${question} (Enter for: ${suggested})` : question, options);
        return answer === "" ? suggested : answer;
      },
      async copy(text) {
        if (!process.stderr.isTTY) return false;
        process.stderr.write((await import("@pi2/tui/internal")).copySequence(text));
        copyWithProgram(text);
        return true;
      },
      async runGoal(command) {
        ended(EXIT[(await (await import("../goal.ts")).showGoal(session, command, flags, output)).outcome]);
      },
    };

    const tellShadowed = shadowWatch(session.execute, (message) => print({ type: "notice", message }));
    const show = (text = "") => text && !flags.json && output.out(`${stripEscapes(text)}\n`);

    async function take(line: string): Promise<unknown> {
      // Piped text may be anyone's, so its "!" runs nothing and its "@" attaches nothing.
      if (attended && isShellCommand(line))
        return show((await session.execute({ type: "shell", command: line.slice(1).trim() })).output.trimEnd());
      const slashes = line.startsWith("/") && (await slashesOf(session.execute));
      if (!slashes || !isSlashCommand(line, slashes)) return prompt(line, attended ? mentioned(line, cwd) : []);
      const result = await runSlashCommand(front, slashes, line);
      show(result.text);
      await tellShadowed();
      return result.prompt && prompt(result.prompt);
    }

    await tellShadowed();
    if (attended) output.note("Type a prompt, or /help. Ctrl-C interrupts a turn, and Ctrl-D leaves.", "dim");
    for await (const line of person.prompts()) {
      if (isQuit(line)) break;
      try {
        if (line) await take(line);
      } catch (error) {
        print({ type: "error", message: error instanceof Error ? error.message : String(error), recoverable: true });
        ended(error instanceof UsageError ? EXIT.usage : EXIT.failed);
        // The lines after a failed `/mode read-only` were not written to run without it.
        if (!attended) break;
      }
    }
    return code;
  }

  return {
    // With --json, a program reads the events, and --rpc is its way to answer.
    prompter: flags.json ? undefined : person,
    interactive: attended,
    show: print,
    pickSession: (sessions) => person.ask(`${sessionsText(sessions)}\nWhich?`),
    run,
  };
}
