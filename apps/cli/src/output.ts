import { styleText } from "node:util";
import { stripEscapes } from "@pi2/sdk";

type Style = "dim" | "red" | "yellow";

/** Stdout and stderr. What is written in one tick goes out in one write, and in order across the two. */
export class Output {
  /** Called when nobody reads a stream any more. */
  onClosed = (_error: NodeJS.ErrnoException, _stream: NodeJS.WriteStream) => {};
  /** Set by whatever holds the terminal, and must give it back before a problem can be read. */
  beforeProblem?: () => void;
  /** The text of the latest `note`. */
  lastNote = "";
  readonly #flushed = new Map<NodeJS.WriteStream, Promise<unknown>>();
  #stream?: NodeJS.WriteStream;
  #pending = "";
  #muted = false;
  /** Gets a copy of all output. Until it is open, the copy waits in a list. */
  #log?: string[] | ((text: string) => void);
  #pinned: string[] = [];
  #draft = "";
  /** How many pinned lines are on the screen. */
  #drawn = 0;
  #midLine = false;

  out(text: string): void {
    this.#write(process.stdout, text);
  }

  /** A line on stderr. It may quote a model or a tool, so it can carry no escape sequence but our own. */
  note(text: string, style?: Style, end = "\n"): void {
    const plain = stripEscapes(text);
    this.lastNote = plain;
    const coloured = style && process.stderr.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
    this.#write(process.stderr, `${coloured ? styleText(style, plain, { validateStream: false }) : plain}${end}`);
  }

  problem(message: string): void {
    this.beforeProblem?.();
    this.note(`pi2: ${message}`, "red");
  }

  /** Keeps these lines below all other output, on a terminal. */
  pin(lines: string[]): void {
    if (!process.stderr.isTTY || process.env.TERM === "dumb" || this.#log) return;
    this.#pinned = lines.slice(0, Math.max(1, (process.stderr.rows || 24) - 3)).map(stripEscapes);
    this.#redraw();
  }

  /** Shows a line that is being typed, below the pinned ones. */
  showDraft(text: string): void {
    this.#draft = this.#log ? "" : stripEscapes(text);
    this.#redraw();
  }

  #redraw(): void {
    this.#flush();
    this.#erase();
    this.#draw();
  }

  /** Keeps a copy of the output from now on, for `logTo`. */
  holdForLog(): void {
    [this.#pinned, this.#draft] = [[], ""];
    this.#log ??= [];
  }

  logTo(write: (text: string) => void): void {
    if (Array.isArray(this.#log)) write(this.#log.join(""));
    this.#log = write;
  }

  /** Only the log gets what comes from now on. */
  mute(): void {
    this.#muted = true;
  }

  /** Resolves once every byte has been taken, however slow the reader is, or the reader has gone. */
  async drained(): Promise<void> {
    this.#flush();
    await Promise.all(this.#flushed.values());
  }

  #write(stream: NodeJS.WriteStream, text: string): void {
    if (stream !== this.#stream) this.#flush();
    if (!this.#pending) setImmediate(() => this.#flush());
    this.#stream = stream;
    this.#pending += text;
  }

  #flush(): void {
    const [stream, text] = [this.#stream, this.#pending];
    this.#pending = "";
    if (!stream || !text) return;
    const isCopied = this.#copy(text);
    if (this.#muted) return;
    if (!this.#flushed.has(stream)) stream.on("error", () => {});
    this.#erase();
    const written = new Promise<void>((resolve) =>
      stream.write(text, (error) => {
        if (error) this.onClosed(error, stream);
        if (error && !isCopied) this.#copy(text);
        resolve();
      }),
    );
    this.#flushed.set(stream, written);
    if (stream.isTTY) this.#midLine = !text.endsWith("\n");
    this.#draw();
  }

  #copy(text: string): boolean {
    if (Array.isArray(this.#log)) this.#log.push(text);
    else this.#log?.(text);
    return this.#log !== undefined;
  }

  #erase(): void {
    if (this.#drawn > 0) process.stderr.write(`\x1b[${this.#drawn}A\r\x1b[J`);
    this.#drawn = 0;
  }

  /** With wrapping off, so that each line takes one row whatever is in it. */
  #draw(): void {
    const lines = this.#draft ? [...this.#pinned, this.#draft] : this.#pinned;
    if (lines.length === 0 || this.#midLine || this.#muted) return;
    process.stderr.write(`\x1b[?7l${lines.join("\n")}\n\x1b[?7h`);
    this.#drawn = lines.length;
  }
}
