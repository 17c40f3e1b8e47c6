import { isQuit, messageOf, oneLine, runSlash, type SlashContext, sessionsText, slashCommands } from "@pi2/client";
import { type Session, stripEscapes, UsageError } from "@pi2/sdk";
import { copySequence } from "@pi2/tui";
import { copyWithProgram } from "../clipboard.ts";
import { EXIT } from "../exit-codes.ts";
import type { Flags } from "../flags.ts";
import { exitCode, type FrontEnd } from "../front-end.ts";
import { absolute, mentioned } from "../mentions.ts";
import type { Output } from "../output.ts";
import type { Printer } from "../printers.ts";
import { isShellCommand, isSlashCommand, shadowWarner, suggestCheck } from "../typed-commands.ts";
import { Keyboard } from "./keyboard.ts";
import { PipedInput } from "./piped-input.ts";

/** Takes a prompt or a slash command a line. A script gets the exit code of the first line that failed. */
export function lineMode(flags: Flags, output: Output, print: Printer, attended: boolean): FrontEnd {
  const lines = attended ? new Keyboard(output) : new PipedInput(output);
  const cwd = absolute(process.cwd(), flags.directory ?? ".");

  async function run(session: Session): Promise<number> {
    let code: number = EXIT.done;
    const ended = (result: number) => {
      if (!attended) code ||= result;
    };
    const prompt = async (text: string, files?: string[]) =>
      ended(exitCode(await session.execute({ type: "prompt", text, files }), flags));
    const context: SlashContext = {
      attended,
      cwd,
      execute(command) {
        const answer = session.execute(command);
        if (flags.json) answer.then(print, () => {});
        return answer;
      },
      async ask(question, { suggested, ...options } = {}) {
        const answer = await lines.ask(suggested ? `${question} (Enter for: ${suggested})` : question, options);
        return answer === "" ? suggested : answer;
      },
      async copy(text) {
        if (!process.stderr.isTTY) return false;
        process.stderr.write(copySequence(text));
        copyWithProgram(text);
        return true;
      },
      terminal: {},
      goals: {
        suggestCheck: () => suggestCheck(cwd),
        async run(command) {
          ended(EXIT[(await (await import("../goal.ts")).showGoal(session, command, flags, output)).outcome]);
        },
      },
    };

    const warnShadowed = shadowWarner(session.execute, (message) => print({ type: "notice", message }));
    const show = (text = "") => text && !flags.json && output.out(`${stripEscapes(text)}\n`);

    async function take(line: string): Promise<unknown> {
      // Piped text may be anyone's, so its "!" runs nothing and its "@" attaches nothing.
      if (attended && isShellCommand(line))
        return show((await session.execute({ type: "shell", command: line.slice(1).trim() })).output.trimEnd());
      const slashes = line.startsWith("/") && (await slashCommands({ ...context, execute: session.execute }));
      const files = attended ? mentioned(line, cwd) : [];
      if (!slashes || !isSlashCommand(line, slashes)) return prompt(line, files);
      const result = await runSlash(context, slashes, line, files);
      show(result.text);
      if (result.ended) ended(exitCode(result.ended, flags));
      await warnShadowed();
      return result.prompt && prompt(result.prompt, result.files);
    }

    async function runningJobs(): Promise<string> {
      const { jobs } = attended && !flags["keep-jobs"] ? await session.execute({ type: "jobs" }) : { jobs: [] };
      return jobs.map(({ id, command }) => `Job ${id} is still running: ${oneLine(command)}`).join("\n");
    }

    await warnShadowed();
    if (attended) output.note("Type a prompt, or /help. Ctrl-C interrupts a turn, and Ctrl-D leaves.", "dim");
    for await (const line of lines.prompts()) {
      if (isQuit(line)) {
        const jobs = await runningJobs();
        if (!jobs || (await lines.confirm(`${jobs}\nStop them and leave?`))) return code;
        continue;
      }
      try {
        if (line) await take(line);
      } catch (error) {
        print({ type: "error", message: messageOf(error), recoverable: true });
        ended(error instanceof UsageError ? EXIT.usage : EXIT.failed);
        // The lines after a failed `/mode read-only` were not written to run without it.
        if (!attended) break;
      }
    }
    // After Ctrl-D there is no way to answer.
    const jobs = await runningJobs();
    if (jobs) output.note(`${jobs}\nLeaving stops them.`, "yellow");
    return code;
  }

  return {
    // With --json, a program reads the events, and --rpc is its way to answer.
    prompter: flags.json ? undefined : lines,
    interactive: attended,
    show: print,
    pickSession: (sessions) => lines.ask(`${sessionsText(sessions)}\nWhich?`),
    run,
  };
}
