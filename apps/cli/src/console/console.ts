import { once } from "node:events";
import { existsSync } from "node:fs";
import type { LiveSession } from "@pi2/host";
import type { SessionEvent } from "@pi2/sdk";
import { Console, type Input } from "@pi2/tui";
import { EXIT } from "../exit-codes.ts";
import type { Flags } from "../flags.ts";
import type { Controls, FrontEnd } from "../front-end.ts";
import { absolute } from "../mentions.ts";
import type { Output } from "../output.ts";
import type { ConsoleSession } from "./conversation.ts";
import type { Interaction } from "./interaction.ts";
import { Answerer, prompterOf, type WhileWaiting } from "./questions.ts";
import { Status } from "./status.ts";

/** The first that fits is shown. */
const PLACEHOLDERS = [
  "Ask for something. / lists commands, @ attaches a file, ! runs a command",
  "Ask for something. / lists commands",
];

export interface FullScreen extends FrontEnd {
  /** Also for a session in another process, whose history `show` has been given. Resolves when the user leaves. */
  work(session: ConsoleSession, options?: { omitted?: number }): Promise<"quit" | "detach">;
  status: Status;
}

/** The full-screen console. It takes the terminal only once the session is open, or there is something to ask. */
export function fullScreen(flags: Flags, output: Output): FullScreen {
  const cwd = absolute(process.cwd(), flags.directory ?? ".");
  let session: ConsoleSession | undefined;
  let interaction: Interaction | undefined;
  /** Held until the transcript and the key handling have loaded. */
  const early = { events: [] as SessionEvent[], inputs: [] as Input[] };
  let releaseOutput: (() => void) | undefined;
  let stopAttending: (() => void) | undefined;

  const screen = new Console({
    input: process.stdin,
    output: process.stdout,
    env: process.env,
    onInput: (input) => interaction?.onInput(input) ?? Boolean(session && early.inputs.push(input)),
    chrome: (width) => ({
      ...status.chrome(width),
      preview: interaction?.completion.rows(width),
      placeholder: session?.state.turns === 0 ? PLACEHOLDERS.find(({ length }) => length + 2 <= width) : "",
    }),
  });
  const status: Status = new Status(screen);

  function show(event: SessionEvent): void {
    status.onEvent(event);
    if (interaction) interaction.show(event);
    else early.events.push(event);
    answerer.hear(event);
  }

  function open(): void {
    releaseOutput ??= captureOutput((text) => text.trim() && show({ type: "notice", message: text.trimEnd() }));
    screen.open();
  }

  function close(): void {
    if (!output.beforeProblem) return;
    output.beforeProblem = undefined;
    releaseOutput?.();
    // First, since closing the screen would decline what another client may yet answer.
    answerer.stop();
    stopAttending?.();
    screen.close();
    for (const event of early.events) if (event.type === "notice") output.note(event.message, "dim");
    if (session?.file && existsSync(session.file) && !session.busy) {
      const quote = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
      output.note(
        `\nTo go on: pi2 ${flags.directory ? `-C ${quote(cwd)} ` : ""}--resume ${quote(session.file)}`,
        "dim",
      );
    }
  }
  output.beforeProblem = close;

  const waiting: WhileWaiting = async (answer, about) => {
    open();
    status.questions++;
    if (session) screen.alert("pi2 needs your answer");
    return (about && interaction ? interaction.transcript.whileAsking(about, answer) : answer).finally(() => {
      status.questions--;
    });
  };

  const prompter = prompterOf(screen, waiting);
  const answerer = new Answerer(prompter, show);

  const work: FullScreen["work"] = async (opened, { omitted } = {}) => {
    session = opened;
    status.watch(session, cwd);
    await status.update();
    open();
    const { startInteraction } = await import("./interaction.ts");
    const leaving = new AbortController();
    const leave = (how: "quit" | "detach") => leaving.abort(how);
    interaction = await startInteraction(
      { screen, status, session, cwd, leave, keepsJobs: omitted !== undefined || flags["keep-jobs"] === true },
      early.events,
      omitted,
    );
    for (const event of early.events.splice(0)) interaction.show(event);
    answerer.start(session);
    for (const input of early.inputs.splice(0)) screen.handle(input);
    if (!leaving.signal.aborted) await once(leaving.signal, "abort");
    return leaving.signal.reason;
  };

  async function run(opened: LiveSession, { detach }: Controls): Promise<number> {
    stopAttending = opened.attach({ attended: true, onAnswered: show, onBusy: () => status.setBusy(opened.busy) });
    return (await work(opened)) === "detach" ? detach() : EXIT.done;
  }

  return {
    prompter,
    askByEvents: true,
    interactive: true,
    show,
    pickSession: async (sessions) => waiting((await import("./dialogs.ts")).askSession(screen, sessions)),
    run,
    work,
    status,
    close,
  };
}

/** Turns what plugins and libraries print into notes, since it would corrupt the screen. Returns the undo function. */
function captureOutput(note: (text: string) => void): () => void {
  const streams = [process.stdout, process.stderr];
  for (const stream of streams) {
    stream.write = (chunk: string | Uint8Array, ...rest: unknown[]) => {
      note(Buffer.from(chunk).toString());
      const callback = rest.at(-1);
      if (typeof callback === "function") process.nextTick(callback);
      return true;
    };
  }
  return () => {
    for (const stream of streams) Reflect.deleteProperty(stream, "write");
  };
}
