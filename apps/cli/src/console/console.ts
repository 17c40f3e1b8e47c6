import { existsSync } from "node:fs";
import { eventUsage, type Session } from "@pi2/sdk";
import { Console, type Input, Picker, THEME } from "@pi2/tui";
import { EXIT } from "../exit-codes.ts";
import type { Flags } from "../flags.ts";
import type { FrontEnd } from "../front-end.ts";
import type { Output } from "../output.ts";
import { sessionChoices } from "../reports.ts";
import { Completion } from "./completion.ts";
import { controls } from "./controls.ts";
import { Conversation } from "./conversation.ts";
import { absolute } from "./mentions.ts";
import { prompterOf, type Waiting } from "./questions.ts";
import { Status } from "./status.ts";
import { Transcript } from "./transcript.ts";

const PLACEHOLDER = "Ask for something. / lists commands, @ attaches a file, ! runs a command";

/** The full-screen console. It takes the terminal only once the session is open, or there is something to ask. */
export function fullScreen(flags: Flags, output: Output): FrontEnd {
  const cwd = absolute(process.cwd(), flags.directory ?? ".");
  let session: Session | undefined;
  let completion: Completion | undefined;
  let onInput = (_: Input) => false;
  let releaseOutput: (() => void) | undefined;

  const screen = new Console({
    ...{ input: process.stdin, output: process.stdout, env: process.env },
    onInput: (input) => onInput(input),
    chrome: (width) => ({
      ...status.chrome(width),
      preview: completion?.rows(width),
      placeholder: session?.state.turns === 0 ? PLACEHOLDER : "",
    }),
  });
  const status: Status = new Status(screen);
  const transcript = new Transcript(
    screen,
    () => session && { usage: eventUsage(session.state.usage), cost_usd: session.state.cost },
  );

  function open(): void {
    releaseOutput ??= captureOutput((text) => text.trim() && transcript.note(text.trimEnd(), THEME.quiet));
    screen.open();
  }

  function close(): void {
    if (!output.beforeProblem) return;
    output.beforeProblem = undefined;
    releaseOutput?.();
    screen.close();
    if (session?.file && existsSync(session.file)) {
      const quote = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
      output.note(
        `\nTo go on: pi2 ${flags.directory ? `-C ${quote(cwd)} ` : ""}--resume ${quote(session.file)}`,
        "dim",
      );
    }
  }
  output.beforeProblem = close;

  const waiting: Waiting = async (answer, tool) => {
    open();
    status.questions++;
    if (session) screen.alert("pi2 needs your answer");
    return (tool ? transcript.whileAsking(tool, answer) : answer).finally(() => {
      status.questions--;
    });
  };

  async function run(opened: Session): Promise<number> {
    session = opened;
    const parts = { screen, transcript, status, session, cwd };
    const conversation = new Conversation(parts);
    const files = async () => (await opened.execute({ type: "files" })).files;
    const completing = new Completion(screen, { cwd, slashes: () => conversation.slashes, files });
    const quit = new Promise<void>((resolve) => {
      [completion, onInput] = [completing, controls(parts, conversation, completing, resolve)];
    });
    status.watch(session, cwd, conversation.outbox);
    await conversation.update();
    await conversation.preview();
    open();

    void conversation.attempt("", async () => {
      screen.history.load((await opened.execute({ type: "inputs" })).inputs);
      if (!(await opened.execute({ type: "needs_set_up" })).needed) return;
      transcript.note(await (await import("./set-up.ts")).setUp(conversation.front, conversation.report));
    });
    await quit;
    return EXIT.done;
  }

  return {
    prompter: prompterOf(screen, waiting),
    interactive: true,
    show(event) {
      status.hear(event);
      transcript.show(event);
    },
    pickSession: (sessions) => waiting(screen.ask(new Picker("Resume a session", sessionChoices(sessions)))),
    run,
    close,
  };
}

/** What a plugin or a library prints would tear the screen, so it becomes a note. Returns the function that ends that. */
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
