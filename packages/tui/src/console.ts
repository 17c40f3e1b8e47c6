import type { ReadStream, WriteStream } from "node:tty";
import { Canvas } from "./canvas.ts";
import {
  alertSequence,
  BACKGROUND_QUERY,
  copySequence,
  type Environment,
  hasTrueColour,
  parseColour,
} from "./capabilities.ts";
import { Editor } from "./input/editor.ts";
import { History } from "./input/history.ts";
import { type Input, MAX_DRAFT_CHARS } from "./input/key-decoder.ts";
import { DISGUISED_KEYS } from "./input/key-names.ts";
import { type Chrome, layOut } from "./layout.ts";
import { Highlighter } from "./markdown/highlight.ts";
import { Scrollback } from "./scrollback.ts";
import { Terminal } from "./terminal.ts";
import { toAnsi } from "./text/ansi.ts";
import { ChoiceBox, type Question, STILL_MS } from "./widgets/choice-box.ts";
import type { Panel } from "./widgets/panel.ts";
import { Picker } from "./widgets/picker.ts";

export interface ConsoleOptions {
  input: ReadStream;
  output: WriteStream;
  /** For `NO_COLOR`, and to tell which terminal it is. */
  env: Environment;
  /** Gets the keys that no question took, before the editor does. Returns true for one that it has dealt with. */
  onInput(input: Input): boolean;
  /** Asked at each frame. */
  chrome?(width: number): Chrome;
}

const [SUSPEND, REDRAW] = ["ctrl+z", "ctrl+l"];
/** What `onInput` never gets: the console's own keys, and those that a terminal may send as another key. */
export const RESERVED_KEYS = [SUSPEND, REDRAW, ...DISGUISED_KEYS];

const FRAME_MS = 33;
/** For what changes all the time, such as streaming text. */
const STREAM_FRAME_MS = 50;
/** The user may switch between a light and a dark theme, so the background is asked for again after this long. */
const BACKGROUND_MS = 5000;
const WHEEL_ROWS = 3;
const PANEL_ROWS = 14;
/** More than most terminals keep. */
const MAX_ROWS_LEFT = 10_000;

interface Open<Widget> {
  widget: Widget;
  close(answer?: unknown): void;
}

/** A transcript over an input box, on the alternate screen. It draws only when something has changed. */
export class Console {
  readonly scrollback = new Scrollback();
  readonly editor = new Editor();
  /** @internal */
  readonly history = new History();
  readonly highlighter = new Highlighter(
    () => this.refresh(),
    () => this.#askForBackground(),
  );
  readonly #options: ConsoleOptions;
  readonly #terminal: Terminal;
  readonly #canvas: Canvas;
  #panel?: Open<Panel<unknown>>;
  #box?: Open<ChoiceBox<unknown>>;
  #questions: Promise<unknown> = Promise.resolve();
  #frame?: { timer: NodeJS.Timeout; gapMs: number };
  #stillness?: NodeJS.Timeout;
  #drawnAt = Number.NEGATIVE_INFINITY;
  #typedAt = Number.NEGATIVE_INFINITY;
  #askedAt = Number.NEGATIVE_INFINITY;
  #closed = false;

  constructor(options: ConsoleOptions) {
    this.#options = options;
    this.#canvas = new Canvas({ colour: !options.env.NO_COLOR });
    this.#terminal = new Terminal({
      ...options,
      onInput: (input) => this.handle(input),
      onReset: () => this.#redraw(),
      onBackground: (colour) => {
        this.highlighter.background = parseColour(colour);
        this.refresh();
      },
    });
  }

  get width(): number {
    return this.#terminal.size.width;
  }

  get height(): number {
    return this.#terminal.size.height;
  }

  open(): void {
    if (!this.#closed) this.#terminal.enter();
  }

  /** Gives the terminal back, and prints the transcript into its own scrollback. Open questions are declined. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#panel?.close();
    this.#box?.close();
    for (const timer of [this.#frame?.timer, this.#stillness]) clearTimeout(timer);
    this.#terminal.leave();
    const colour = !this.#options.env.NO_COLOR;
    const rows = this.scrollback.tail(this.width, MAX_ROWS_LEFT);
    this.#terminal.write(rows.map((row) => `${toAnsi(row, { colour })}\n`).join(""));
  }

  /** Asks for a frame. All that changes until it is due is drawn at once. */
  refresh(): void {
    this.#drawAfter(FRAME_MS);
  }

  /** @internal The same at a lower rate, for a change that the next will soon follow. */
  refreshStream(): void {
    this.#drawAfter(STREAM_FRAME_MS);
  }

  /** @internal Draws the frame that is due, if any, without waiting. */
  flush(): void {
    if (this.#frame) this.#draw();
  }

  /** Shows a picker or a field. Resolves to nothing if it is declined. Questions wait their turn. */
  ask<Answer>(panel: Panel<Answer>, signal?: AbortSignal): Promise<Answer | undefined> {
    return this.#inTurn(signal, (close) => {
      this.#panel = close && { widget: panel, close };
    });
  }

  /** Shows a question under the transcript, while typing can go on. */
  choose<Answer>(question: Question<Answer>, signal?: AbortSignal): Promise<Answer | undefined> {
    return this.#inTurn(signal, (close) => {
      this.#box = close && {
        widget: new ChoiceBox(question, performance.now(), () => this.highlighter.version),
        close,
      };
      this.scrollback.pinned = this.#box?.widget;
      this.#awaitStillness();
    });
  }

  /**
   * Resolves once no text is being typed, so that a panel which comes unasked does not take the rest of it.
   * @internal
   */
  async pauseInTyping(): Promise<void> {
    while (performance.now() < this.#typedAt + STILL_MS) await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
  }

  /** Hands the terminal to another program while `work` runs. */
  async lend<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#terminal.leave();
    return work().finally(() => this.open());
  }

  /** Without the mouse, the terminal selects text as usual, and the wheel does not scroll. */
  get mouse(): boolean {
    return this.#terminal.has("mouse");
  }

  set mouse(on: boolean) {
    this.#terminal.set("mouse", on);
  }

  /** @internal The terminal's own sign of work. See `showsProgress`. */
  setProgress(on: boolean): void {
    this.#terminal.set("progress", on);
  }

  alert(message: string): void {
    this.#terminal.write(alertSequence(message, this.#options.env));
  }

  copy(text: string): void {
    this.#terminal.write(copySequence(text));
  }

  #inTurn<Answer>(signal: AbortSignal | undefined, show: (close?: Open<unknown>["close"]) => void) {
    const answer = this.#questions.then(
      () =>
        new Promise<Answer | undefined>((resolve) => {
          if (signal?.aborted || this.#closed) return resolve(undefined);
          const withdraw = () => close();
          const close = (answer?: unknown) => {
            signal?.removeEventListener("abort", withdraw);
            show();
            this.refresh();
            resolve(answer as Answer | undefined);
          };
          signal?.addEventListener("abort", withdraw);
          show(close);
          this.refresh();
        }),
    );
    this.#questions = answer;
    return answer;
  }

  /** @internal As if it had been typed. */
  handle(given: Input): void {
    const fits = !("text" in given) || this.editor.length + given.text.length <= MAX_DRAFT_CHARS;
    const input: Input = fits ? given : { type: "overflow" };
    const key = input.type === "key" ? input.key : "";
    if (input.type === "text") this.#typedAt = performance.now();
    else if (key === "enter") this.#typedAt = Number.NEGATIVE_INFINITY;
    // A list scrolls itself. Behind a field, the transcript may hold what the answer needs.
    const scrolls = /^(page|wheel)(up|down)$/.test(key) && !(this.#panel?.widget instanceof Picker);
    if (key === SUSPEND) this.#terminal.suspend();
    else if (key === REDRAW) this.#redraw();
    else if (scrolls) this.#scroll(key);
    else if (this.#panel) this.#toPanel(this.#panel, input, key);
    else if (!this.#toBox(input, key) && !this.#options.onInput(input) && !this.editor.handle(input))
      this.#otherwise(key);
    this.refresh();
  }

  #scroll(key: string): void {
    const direction = key.endsWith("up") ? -1 : 1;
    if (key.startsWith("page")) this.scrollback.page(direction);
    else this.scrollback.scroll(direction * WHEEL_ROWS);
  }

  #toPanel({ widget, close }: Open<Panel<unknown>>, input: Input, key: string): void {
    const result = key === "escape" || key === "ctrl+c" ? { answer: undefined } : widget.handle(input);
    if (result) close(result.answer);
  }

  #toBox(input: Input, key: string): boolean {
    if (!this.#box) return false;
    const { widget } = this.#box;
    this.#updateBox();
    if (key === "down" && !widget.takesArrows && this.#downInDraft(input)) {
      widget.turnAway(performance.now());
      this.#awaitStillness();
      return true;
    }
    // A key that would answer a question which is off the screen first scrolls it into view.
    const hidden = !this.scrollback.showsPinned;
    if (hidden && (key === "down" || key === "enter")) this.scrollback.follow();
    if (hidden && key === "down") return true;
    const result = key === "escape" ? { answer: undefined } : widget.handle(input, performance.now());
    if (typeof result === "object") this.#answerBox(result.answer);
    this.#awaitStillness();
    return result !== false;
  }

  #answerBox(answer: unknown): void {
    if (this.#box?.widget.isNamed) this.editor.value = "";
    this.#box?.close(answer);
  }

  /** ↓ leads into a question only where it means nothing to the draft, its preview or the history. */
  #downInDraft(input: Input): boolean {
    if (this.#options.onInput(input) || this.editor.moveRow(1)) return true;
    const { browsing } = this.history;
    if (browsing) this.#otherwise("down");
    return browsing;
  }

  #updateBox(): void {
    this.#box?.widget.update(performance.now(), { draft: this.editor.text, inView: this.scrollback.showsPinned });
  }

  /** After a pause in typing, the choice box accepts keys, or takes a typed letter as its answer. */
  #awaitStillness(): void {
    clearTimeout(this.#stillness);
    if (!this.#box) return;
    this.#stillness = setTimeout(() => {
      this.#updateBox();
      const settled = this.#box?.widget.settled(performance.now());
      if (settled) this.#answerBox(settled.answer);
      this.refresh();
    }, STILL_MS + FRAME_MS);
  }

  /** Handles a key that nothing else has taken. */
  #otherwise(key: string): void {
    const show = (text: string | undefined) => {
      if (text !== undefined) this.editor.value = text;
    };
    const step = key === "up" || key === "ctrl+p" ? -1 : key === "down" || key === "ctrl+n" ? 1 : undefined;
    if (step && !this.editor.moveRow(step)) show(this.history.step(step, this.editor.value));
    if (key === "ctrl+c") this.#box?.close();
    if (key !== "ctrl+r") return;
    const options = this.history.entries.map((value) => ({ label: value, value })).reverse();
    void this.ask(new Picker("History", options)).then(show);
  }

  #askForBackground(): void {
    if (!this.#terminal.active || !hasTrueColour(this.#options.env)) return;
    if (performance.now() < this.#askedAt + BACKGROUND_MS) return;
    this.#askedAt = performance.now();
    this.#terminal.write(BACKGROUND_QUERY);
  }

  #redraw(): void {
    if (this.highlighter.background !== undefined) this.#askForBackground();
    this.#canvas.forget();
    this.#draw();
  }

  #drawAfter(gapMs: number): void {
    // Taking the terminal draws a frame by itself.
    if (!this.#terminal.active || (this.#frame && this.#frame.gapMs <= gapMs)) return;
    clearTimeout(this.#frame?.timer);
    const timer = setTimeout(() => this.#draw(), Math.max(0, this.#drawnAt + gapMs - performance.now()));
    this.#frame = { timer, gapMs };
  }

  #draw(): void {
    clearTimeout(this.#frame?.timer);
    this.#frame = undefined;
    if (!this.#terminal.active) return;
    const { size } = this.#terminal;
    const panel = this.#panel?.widget;
    this.#updateBox();
    const chrome = { ...this.#options.chrome?.(size.width) };
    if (panel)
      Object.assign(chrome, {
        placeholder: "",
        preview: panel.rows(size.width, Math.min(PANEL_ROWS, size.height - 5)),
      });
    const changes = this.#canvas.paint(layOut(size, this.scrollback, panel?.editor ?? this.editor, chrome), size);
    // As one update where the terminal can, and with the cursor hidden where it cannot.
    this.#terminal.write(`\x1b[?2026h\x1b[?25l${changes}\x1b[?25h\x1b[?2026l`);
    this.#drawnAt = performance.now();
  }
}
