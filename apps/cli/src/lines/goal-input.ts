import { createInterface, type Interface } from "node:readline";
import { ReadStream } from "node:tty";
import { messageOf } from "@pi2/client";
import type { Session } from "@pi2/sdk";
import { alertSequence } from "@pi2/tui";
import { isInForeground } from "../terminal.ts";
import { type AskOptions, LineInput } from "./line-input.ts";

const HINT = "› Type to steer it. Ctrl-C stops it, and closing the terminal does not.";
/** Whoever waits for a shorter goal is still looking. */
const ALERT_AFTER_MS = 10_000;

/** The keyboard of a goal in the foreground. It draws the draft itself, since the goal's output would wipe an echo. */
export class GoalInput extends LineInput {
  readonly #isDumb = process.env.TERM === "dumb";
  #reading?: { stream: ReadStream; lines: Interface };
  #answer?: (line?: string) => void;
  #session?: Session;
  #closed = false;

  ask(question: string, { signal }: AskOptions = {}): Promise<string | undefined> {
    this.output.note(question);
    return new Promise<string | undefined>((resolve) => {
      this.#answer = resolve;
      signal?.addEventListener("abort", () => resolve(undefined));
      if (!this.#open()) resolve(undefined);
    }).finally(() => {
      this.#answer = undefined;
      if (this.#session) this.#draw();
      else this.#stopReading();
    });
  }

  /** Sends each line that is typed during the goal to its model, and rings at the end. */
  steer(session: Session): void {
    const began = performance.now();
    process.on("SIGCONT", () => this.#session && this.#open());
    session.on((event) => {
      if (event.type === "goal_start") {
        this.#session = session;
        this.#open();
      }
      if (event.type !== "goal_end") return;
      this.close();
      const rings = performance.now() - began >= ALERT_AFTER_MS && !/^off$/i.test(process.env.PI_NOTIFY ?? "");
      if (rings) process.stderr.write(alertSequence(`pi2 goal: ${event.outcome}`, process.env));
    });
  }

  close(): void {
    this.#closed = true;
    const unsent = this.#reading?.lines.line?.trim();
    this.#stopReading();
    if (unsent) this.output.note(`Not sent: ${unsent}`, "yellow");
  }

  #open(): boolean {
    if (this.#reading) return true;
    if (this.#closed || !isInForeground()) return false;
    // A stream of our own can be closed, so that the goal may go on in the background after Ctrl-Z.
    const stream = new ReadStream(0).on("error", () => {});
    // With a terminal but no output, readline edits the line and echoes nothing.
    const lines = createInterface({ input: stream, terminal: !this.#isDumb, historySize: 0 });
    const passOn = (signal: NodeJS.Signals) => () => {
      this.#stopReading();
      setTimeout(() => process.kill(0, signal));
    };
    lines.on("SIGINT", passOn("SIGINT")).on("SIGTSTP", passOn("SIGTSTP"));
    lines.on("error", () => {}).on("line", (line) => this.#take(line.trim()));
    lines.on("close", () => this.#reading?.lines === lines && this.#stopReading());
    stream.on("keypress", () => this.#draw());
    this.#reading = { stream, lines };
    this.#draw();
    return true;
  }

  #stopReading(): void {
    const reading = this.#reading;
    this.#reading = undefined;
    reading?.lines.close();
    reading?.stream.destroy();
    this.#answer?.();
    this.#draw();
  }

  #take(line: string): void {
    if (!this.#isDumb && (line || this.#answer)) this.output.note(`› ${line}`);
    if (this.#answer) this.#answer(line);
    else if (line)
      this.#session?.execute({ type: "steer", text: line }).then(
        () => this.output.note("The model reads that before its next step.", "dim"),
        (error) => this.output.problem(messageOf(error)),
      );
  }

  #draw(): void {
    if (this.#isDumb) return;
    const draft = this.#reading?.lines.line;
    const room = (process.stderr.columns || 80) - 4;
    const shown = draft || this.#answer ? `› ${draft?.slice(-room)}▏` : HINT;
    this.output.showDraft(this.#reading ? shown : "");
  }
}
