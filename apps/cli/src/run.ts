import { createSession, type Session, type Stop, type TurnComplete } from "@pi2/sdk";
import { EXIT, signalExit } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import type { Output } from "./output.ts";
import { jsonPrinter, textPrinter } from "./printers.ts";
import { sessionOptions } from "./session-options.ts";
import { readPrompt } from "./stdin.ts";

/** Opens a session, runs one prompt or a prompt a line in it, and resolves to the exit code. */
export async function run(flags: Flags, output: Output): Promise<number> {
  const unattended = Boolean(flags.goal || flags["resume-goal"]);
  const print = flags.json ? jsonPrinter(output) : textPrinter(output, { footers: !unattended });
  const attended = process.stderr.isTTY && process.stdin.isTTY && !flags.json;
  const keyboard = attended ? new (await import("./keyboard.ts")).Keyboard(output) : undefined;
  // A goal must not stand still all night on a question, so there only what comes before the work is asked.
  const prompter = keyboard && unattended ? { confirm: keyboard.confirm.bind(keyboard) } : keyboard;
  const session = await createSession({ ...sessionOptions(flags), unattended, prompter, onEvent: print });
  const halt = watchForHalt(session, flags, output, keyboard !== undefined && flags.print === undefined && !unattended);

  const prompt = async (text: string) => exitCode(await session.execute({ type: "prompt", text }), flags);
  async function start(): Promise<number> {
    if (unattended) return (await import("./goal.ts")).goalFromFlags(session, flags, output);
    if (flags.print !== undefined) return prompt(await readPrompt(flags.print, output));
    return (await import("./line-mode.ts")).runLines({ session, prompt, keyboard, output, print, json: flags.json });
  }
  try {
    const ending = await Promise.race([halt, start().then((code): Ending => ({ code }))]);
    // A turn or a goal reports its own end.
    if (ending.stop && !session.busy) output.note(ending.stop.reason, "yellow");
    await session.close(ending.stop);
    await output.drained();
    return (await Promise.race([halt, ending])).code;
  } finally {
    await session.close();
  }
}

function exitCode({ outcome, denied }: TurnComplete, flags: Flags): number {
  return outcome === "done" && flags["fail-on-denied"] && denied.length > 0 ? EXIT.failed : EXIT[outcome];
}

interface Ending {
  code: number;
  stop?: Stop;
}

/** Resolves when something outside the conversation ends the run: a signal, the clock, or a reader that has gone. */
function watchForHalt(session: Session, flags: Flags, output: Output, interactive: boolean): Promise<Ending> {
  process.on("exit", () => session.kill());
  return new Promise((resolve) => {
    let signalled = false;
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(signal, () => {
        if (signal === "SIGINT" && interactive && session.busy) return void session.execute({ type: "abort" });
        if (signalled) process.exit(signalExit(signal));
        signalled = true;
        resolve({ code: signalExit(signal) });
      });
    }
    output.onClosed = (error) => {
      const readerLeft = error.code === "EPIPE" || error.code === "ECONNRESET";
      if (readerLeft) output.mute();
      else output.problem(`Cannot write to stdout: ${error.message}`);
      resolve({ code: readerLeft ? signalExit("SIGPIPE") : EXIT.failed });
    };
    const stop = { outcome: "limit", reason: "The time of --max-time has run out." } as const;
    if (flags["max-time"]) setTimeout(() => resolve({ code: EXIT.limit, stop }), flags["max-time"]);
  });
}
