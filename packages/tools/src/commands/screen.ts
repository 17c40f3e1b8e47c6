import xterm, { type Terminal } from "@xterm/headless";
import type { Child } from "../processes/processes.ts";
import type { Redactor } from "../text/redactor.ts";
import { COLUMNS, ROWS } from "./terminal.ts";

const SCROLLBACK = 2000;
const THROTTLE_MS = 2;
const REMINDER_LINES = 10;

/** What a person would see of a command on a terminal. */
export class Screen {
  readonly #terminal: Terminal;
  readonly #redactor: Redactor;
  /** The rows that were in view at the last `take`. */
  #taken: string[] = [];
  #lastText = "";

  /** Calls `onChange` when more output has been drawn. */
  constructor(child: Child, redactor: Redactor, onChange: () => void) {
    this.#redactor = redactor;
    const options = { cols: COLUMNS, rows: ROWS, scrollback: SCROLLBACK, allowProposedApi: true };
    this.#terminal = new xterm.Terminal({ ...options, logLevel: "off" });
    // Programs ask where the cursor is, and wait for the answer.
    this.#terminal.onData((reply) => child.send(reply));
    for (const stream of child.output) {
      stream.on("data", (chunk: Buffer) => {
        stream.pause();
        this.#terminal.write(chunk, () => {
          onChange();
          setTimeout(() => stream.resume(), THROTTLE_MS).unref();
        });
      });
    }
  }

  /** A program that takes the whole screen, such as an editor. */
  get isFull(): boolean {
    return this.#terminal.buffer.active.type === "alternate";
  }

  get beforeCursor(): string {
    const buffer = this.#terminal.buffer.active;
    return buffer.getLine(buffer.baseY + buffer.cursorY)?.translateToString(false, 0, buffer.cursorX) ?? "";
  }

  /** The end of what `take` last gave. */
  get reminder(): string {
    return this.isFull ? this.#lastText : this.#lastText.split("\n").slice(-REMINDER_LINES).join("\n");
  }

  /** From the first line that has changed since the last call, or all of a full screen. Empty if none has. */
  async take(): Promise<string> {
    await new Promise<void>((resolve) => this.#terminal.write("", resolve));
    const buffer = this.#terminal.buffer.active;
    const lines = Array.from({ length: buffer.length }, (_, y) => buffer.getLine(y));
    const rows = lines.map((line) => line?.translateToString(true) ?? "");
    const continues = (y: number) => lines[y]?.isWrapped === true;
    let first = rows.findIndex((row, y) => row !== (this.#taken[y] ?? ""));
    if (first === -1) return "";
    if (this.isFull) first = 0;
    // Only whole lines are shown, since a part of a secret would not be masked.
    while (first > 0 && continues(first)) first--;
    while (continues(first)) first++;
    const text = rows.slice(first).map((row, index) => (continues(first + index) ? row : `\n${row}`));
    const lost = rows.length === ROWS + SCROLLBACK ? "[Earlier lines have scrolled away.]\n" : "";

    this.#taken = rows.slice(-ROWS);
    // This drops the rows above those in view, which can no longer change.
    for (const scrollback of [0, SCROLLBACK]) this.#terminal.options.scrollback = scrollback;
    const plain = text.join("").replace(/(?<! ) +$/gm, "");
    this.#lastText = this.#redactor.redact(plain).replace(/^\n+/, "").trimEnd();
    return lost + this.#lastText;
  }
}
