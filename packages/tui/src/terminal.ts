import type { ReadStream, WriteStream } from "node:tty";
import type { Size } from "./canvas.ts";
import { progressSequence } from "./capabilities.ts";
import { type Input, KeyDecoder } from "./input/key-decoder.ts";

export interface TerminalOptions {
  input: ReadStream;
  output: WriteStream;
  onInput(input: Input): void;
  /** What was on the screen is gone, or no longer fits. */
  onReset(): void;
  /** The answer to `BACKGROUND_QUERY`. */
  onBackground(colour: string): void;
}

/** Each with the sequence that sets it, and the one that takes it back. */
const MODES = {
  alternateScreen: ["\x1b[?1049h", "\x1b[m\x1b[?25h\x1b[?1049l"],
  noAutoWrap: ["\x1b[?7l", "\x1b[?7h"],
  bracketedPaste: ["\x1b[?2004h", "\x1b[?2004l"],
  kittyKeys: ["\x1b[>5u", "\x1b[<u"],
  modifyOtherKeys: ["\x1b[>4;2m", "\x1b[>4m"],
  mouse: ["\x1b[?1000h\x1b[?1006h", "\x1b[?1006l\x1b[?1000l"],
  progress: [progressSequence(true), progressSequence(false)],
} as const;

type Mode = keyof typeof MODES;

/** How long the rest of a key or a paste may take. */
const SEQUENCE_TIMEOUT_MS = { key: 40, paste: 5000 };
const FATAL_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Puts a terminal in its full-screen modes, and restores it however the process ends or is suspended. */
export class Terminal {
  readonly #options: TerminalOptions;
  readonly #write: (text: string) => void;
  readonly #decoder = new KeyDecoder((colour) => this.#options.onBackground(colour));
  readonly #modes = new Set(Object.keys(MODES).filter((mode) => mode !== "progress") as Mode[]);
  #patience?: NodeJS.Timeout;
  #active = false;

  constructor(options: TerminalOptions) {
    this.#options = options;
    this.#write = options.output.write.bind(options.output);
    // These fail once the terminal has gone, which SIGHUP reports.
    for (const stream of [options.input, options.output]) stream.on("error", () => {});
  }

  get active(): boolean {
    return this.#active;
  }

  get size(): Size {
    const { columns, rows } = this.#options.output;
    return { width: columns || 80, height: rows || 24 };
  }

  write(text: string): void {
    this.#write(text);
  }

  enter(): void {
    if (this.#active) return;
    this.#active = true;
    this.#options.input.setRawMode(true).setEncoding("utf8").resume();
    this.#listen("on");
    this.write([...this.#modes].map((mode) => MODES[mode][0]).join(""));
    this.#options.onReset();
  }

  leave = (): void => {
    if (!this.#active) return;
    this.#active = false;
    clearTimeout(this.#patience);
    this.write(
      [...this.#modes]
        .map((mode) => MODES[mode][1])
        .reverse()
        .join(""),
    );
    this.#listen("off");
    this.#options.input.setRawMode(false).pause();
  };

  has(mode: Mode): boolean {
    return this.#modes.has(mode);
  }

  set(mode: "mouse" | "progress", on: boolean): void {
    if (this.#active && on !== this.#modes.has(mode)) this.write(MODES[mode][on ? 0 : 1]);
    this.#modes[on ? "add" : "delete"](mode);
  }

  /** Stops the job as Ctrl-Z would without raw mode. The call returns once the shell has continued it. */
  suspend(pid = 0): void {
    this.leave();
    process.kill(pid, "SIGTSTP");
    this.enter();
  }

  #listen(change: "on" | "off"): void {
    this.#options.input[change]("data", this.#read);
    this.#options.output[change]("resize", this.#options.onReset);
    process[change]("exit", this.leave)[change]("SIGTSTP", this.#stop);
    for (const signal of FATAL_SIGNALS) process[change](signal, this.#die);
  }

  #stop = () => this.suspend(process.pid);

  /** With another listener, that one decides whether the process ends. */
  #die = (signal: NodeJS.Signals) => {
    if (process.listenerCount(signal) > 1) return;
    this.leave();
    process.kill(process.pid, signal);
  };

  #read = (chunk: string) => {
    clearTimeout(this.#patience);
    this.#deliver(this.#decoder.push(chunk));
    const { waiting } = this.#decoder;
    if (!waiting) return;
    const timer = setTimeout(() => {
      // After a stall, timers run before reads. The immediate lets the rest of a sequence come through first.
      setImmediate(() => this.#patience === timer && this.#deliver(this.#decoder.flush()));
    }, SEQUENCE_TIMEOUT_MS[waiting]);
    this.#patience = timer;
  };

  #deliver(inputs: Input[]): void {
    for (const input of inputs) this.#options.onInput(input);
  }
}
