import { once } from "node:events";
import { existsSync } from "node:fs";
import { sessionChoices } from "@pi2/client";
import type { Session, SessionEvent } from "@pi2/sdk";
import { Console, type Input, Picker } from "@pi2/tui";
import { EXIT } from "../exit-codes.ts";
import type { Flags } from "../flags.ts";
import type { FrontEnd } from "../front-end.ts";
import { absolute } from "../mentions.ts";
import type { Output } from "../output.ts";
import type { Interaction } from "./interaction.ts";
import { prompterOf, type WhileWaiting } from "./questions.ts";
import { Status } from "./status.ts";

const PLACEHOLDER = "Ask for something. / lists commands, @ attaches a file, ! runs a command";

/** The full-screen console. It takes the terminal only once the session is open, or there is something to ask. */
export function fullScreen(flags: Flags, output: Output): FrontEnd {
  const cwd = absolute(process.cwd(), flags.directory ?? ".");
  let session: Session | undefined;
  let interaction: Interaction | undefined;
  /** Held until the transcript and the key handling have loaded. */
  const early = { events: [] as SessionEvent[], inputs: [] as Input[] };
  let releaseOutput: (() => void) | undefined;

  const screen = new Console({
    input: process.stdin,
    output: process.stdout,
    env: process.env,
    onInput: (input) => interaction?.onInput(input) ?? Boolean(session && early.inputs.push(input)),
    chrome: (width) => ({
      ...status.chrome(width),
      preview: interaction?.completion.rows(width),
      placeholder: session?.state.turns === 0 ? PLACEHOLDER : "",
    }),
  });
  const status: Status = new Status(screen);

  function show(event: SessionEvent): void {
    status.onEvent(event);
    if (interaction) interaction.transcript.show(event);
    else early.events.push(event);
  }

  function open(): void {
    releaseOutput ??= captureOutput((text) => text.trim() && show({ type: "notice", message: text.trimEnd() }));
    screen.open();
  }

  function close(): void {
    if (!output.beforeProblem) return;
    output.beforeProblem = undefined;
    releaseOutput?.();
    screen.close();
    for (const event of early.events) if (event.type === "notice") output.note(event.message, "dim");
    if (session?.file && existsSync(session.file)) {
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

  async function run(opened: Session): Promise<number> {
    session = opened;
    status.watch(session, cwd);
    await status.update();
    open();
    const { startInteraction } = await import("./interaction.ts");
    const quitting = new AbortController();
    interaction = await startInteraction({ screen, status, session, cwd }, early.events, () => quitting.abort());
    for (const input of early.inputs.splice(0)) screen.handle(input);
    if (!quitting.signal.aborted) await once(quitting.signal, "abort");
    return EXIT.done;
  }

  return {
    prompter: prompterOf(screen, waiting),
    interactive: true,
    show,
    pickSession: (sessions) => waiting(screen.ask(new Picker("Resume a session", sessionChoices(sessions)))),
    run,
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
