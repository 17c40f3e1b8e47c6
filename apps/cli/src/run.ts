import { LiveSession } from "@pi2/host";
import { type Session, UsageError } from "@pi2/sdk";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import { exitCode, type FrontEnd } from "./front-end.ts";
import { type Ending, watchForHalt } from "./halt.ts";
import type { Output } from "./output.ts";
import { jsonPrinter, textPrinter } from "./printers.ts";
import { sessionOptions } from "./session-options.ts";
import { readPrompt } from "./stdin.ts";

export interface RunOptions {
  /** The goal to resume. */
  goalId?: string;
  /** Changes the front end that the flags ask for. */
  adapt?(front: FrontEnd): FrontEnd;
}

/** Opens a session, lets a front end work in it, and resolves to the exit code. */
export async function run(flags: Flags, output: Output, { goalId, adapt }: RunOptions = {}): Promise<number> {
  const unattended = Boolean(flags.goal || flags["resume-goal"]);
  const usual = await frontEnd(flags, output, unattended);
  const front = adapt?.(usual) ?? usual;
  let session: LiveSession | undefined;

  try {
    const resume = flags.pick ? await pickSession(flags, front) : flags.resume;
    if (flags.pick && !resume) return EXIT.done;
    session = await new LiveSession({
      ...sessionOptions(flags, goalId),
      resume,
      unattended,
      goalCluster: unattended ? (await import("./cluster.ts")).goalCluster(flags) : undefined,
      prompter: front.prompter,
      interactive: front.interactive,
      askByEvents: front.askByEvents,
      // A turn waits for someone to attach, whereas a goal must not stand still all night.
      declineUnattended: () => (session?.inGoal ? "it needs approval, and nobody is there to ask." : undefined),
      onEvent: front.show,
    }).open();
    const { halted, controls } = watchForHalt(session, flags, output, front);
    const ending = await Promise.race([halted, front.run(session, controls).then((code): Ending => ({ code }))]);
    // A turn or a goal reports its own end.
    if (ending.stop && !session.busy) output.note(ending.stop.reason, "yellow");
    await session.close(ending.stop);
    front.close?.();
    await output.drained();
    return (await Promise.race([halted, ending])).code;
  } finally {
    await session?.close();
    front.close?.();
  }
}

const isAttended = ({ json }: Flags) => Boolean(process.stderr.isTTY && process.stdin.isTTY && !json);

export const hasConsole = (flags: Flags) => isAttended(flags) && process.stdout.isTTY && process.env.TERM !== "dumb";

async function frontEnd(flags: Flags, output: Output, unattended: boolean): Promise<FrontEnd> {
  const attended = isAttended(flags);
  const { print: text } = flags;
  const chats = text === undefined && !unattended;
  if (chats && hasConsole(flags)) return (await import("./console/console.ts")).fullScreen(flags, output);
  const show = flags.json
    ? jsonPrinter(output)
    : textPrinter(output, { footers: !unattended, keepsJobs: flags["keep-jobs"] });
  if (chats) return (await import("./lines/line-mode.ts")).lineMode(flags, output, show, attended);

  if (text === undefined) return (await import("./goal-command.ts")).goalFrontEnd(flags, output, show, attended);
  const keyboard = attended ? new (await import("./lines/keyboard.ts")).Keyboard(output) : undefined;
  const run = async (session: Session) =>
    exitCode(
      text.startsWith("/")
        ? await (await import("./one-shot-slash.ts")).runTyped(session, text, output, show)
        : await session.execute({ type: "prompt", text: await readPrompt(text, output) }),
      flags,
    );
  return { prompter: keyboard, show, run };
}

async function pickSession(flags: Flags, { pickSession }: FrontEnd): Promise<string | undefined> {
  if (!pickSession) throw new UsageError("--pick needs the console or line mode. See --list, and use --resume N.");
  const { listSessions, readSetup } = await import("@pi2/sdk/manage");
  // The session that is opened next reads the same files, and says whatever there is to say about them.
  const sessions = await listSessions(await readSetup(sessionOptions(flags), () => {}));
  if (sessions.length === 0) throw new UsageError("This project has no session to pick.");
  return pickSession(sessions);
}
