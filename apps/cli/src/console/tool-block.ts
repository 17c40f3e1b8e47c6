import { PartialInput } from "@pi2/ai/partial-input";
import { type CallTitle, callSubject, callTitle, duration, type EventOf, summariseResult } from "@pi2/client";
import type { ToolView } from "@pi2/sdk";
import {
  type Block,
  block,
  clip,
  diffRows,
  type Highlighter,
  hangingIndent,
  type Row,
  rowWidth,
  type Span,
  THEME,
  wrap,
} from "@pi2/tui";
import { LIVE_CHARS, moreRow, type ViewState } from "./blocks.ts";
import { viewRows } from "./views.ts";

type End = EventOf<"tool_end">;

/** How many rows each kind of body has until the transcript is expanded. */
const FOLDED = { title: 3, streaming: 8, output: 5, diff: 24, newFile: 10, error: 4, view: 12 };

/** What the model is told beside a command's output, and the title says already. */
const STATE_LINES =
  /^(\[(Exit code \d+\.|No (new )?output\.|job \d+ .*|Not finished after .*)\]|Started job \d+\. .*)$\n?/gm;

export const MARKS = {
  running: ["○ ", THEME.accent],
  job: ["● ", THEME.accent],
  done: ["✓ ", THEME.good],
  failed: ["✗ ", THEME.bad],
} satisfies Record<string, Span>;

/** A call from its first streamed argument to its result. Its body goes by the shape of both, so it fits any tool. */
export class ToolBlock implements Block {
  readonly rows: Block["rows"];
  /** The block before it, if that is a call too. */
  previous?: { hasBody: boolean };
  /** When it began to run. Unset while it waits for approval. */
  began?: number;
  refusal?: string;
  /** Whether an open question shows its command, so that the title need not. */
  isQuoted?: () => boolean;
  readonly name: string;
  readonly #viewState: ViewState;
  readonly #highlighter: Highlighter;
  #input: Record<string, unknown> = {};
  #title?: CallTitle;
  #partial?: PartialInput;
  #view?: ToolView;
  #output = "";
  #end?: End;
  #changes = 0;

  constructor(name: string, viewState: ViewState, highlighter: Highlighter) {
    this.name = name;
    this.#viewState = viewState;
    this.#highlighter = highlighter;
    this.rows = block(
      (width) => [...this.#titleRows(width), ...hangingIndent(this.#body(width - 2), [["  "]])],
      () => this.version,
    ).rows;
  }

  /** It changes whenever the rows do. */
  get version(): string {
    const looks = `${this.#viewState.expanded} ${this.#highlighter.version}`;
    return `${this.#changes} ${this.#runningFor()} ${looks} ${this.isQuoted?.()}`;
  }

  get title(): CallTitle {
    return this.#title ?? callTitle({ name: this.name, input: this.#input, view: this.#view }, this.#viewState.cwd);
  }

  get ended(): boolean {
    return this.#end !== undefined;
  }

  /** Calls of one line each stand close together. */
  get tight(): boolean {
    return this.previous !== undefined && !this.#viewState.expanded && !this.previous.hasBody;
  }

  get command(): string | undefined {
    return typeof this.#input.command === "string" ? this.#input.command : undefined;
  }

  stream(json: string): void {
    this.#partial ??= new PartialInput();
    this.#input = this.#partial.push(json);
    this.#changes++;
  }

  start(input: Record<string, unknown>, view?: ToolView): void {
    [this.#input, this.#view, this.began] = [input, view, performance.now()];
    this.#changes++;
  }

  update(text: string): void {
    this.#output = (this.#output + text).slice(-LIVE_CHARS);
    this.#changes++;
  }

  end(end: End): void {
    [this.#end, this.#view, this.#output] = [end, end.view ?? this.#view, ""];
    if (end.details && this.#isCommand) this.#end = { ...end, content: end.content.replace(STATE_LINES, "").trimEnd() };
    this.#title = this.title;
    // Drop the input, which may hold a whole file.
    this.#input = { command: this.#input.command };
    this.#changes++;
  }

  get #isCommand(): boolean {
    const details = this.#end?.details;
    return details ? "exitCode" in details || "job" in details : Boolean(this.#input.command && !this.title.path);
  }

  get #diff(): string | undefined {
    const diff = this.#end?.details?.diff;
    return typeof diff === "string" && diff ? diff : undefined;
  }

  get hasBody(): boolean {
    const end = this.#end;
    return Boolean(
      end ? end.is_error || this.#diff || this.#view?.body || (this.#isCommand && end.content) : this.#output,
    );
  }

  #runningFor(): string {
    const ms = this.#end || this.began === undefined ? 0 : performance.now() - this.began;
    return ms >= 1000 ? duration(ms - (ms % 1000)) : "";
  }

  #titleRows(width: number): Row[] {
    const end = this.#end;
    const state = !end ? "running" : end.is_error ? "failed" : end.details?.running ? "job" : "done";
    const mark: Row = [MARKS[state]];
    const { action, subject } = this.title;
    if (this.isQuoted?.()) return [[...mark, [action, THEME.strong]]];
    const title: Row = [[action, THEME.strong], [subject && ` ${subject.slice(0, LIVE_CHARS)}`]];
    const summary = this.#summary();
    const after: Row = summary ? [[` · ${summary}`, THEME.quiet]] : [];
    if (!this.#isCommand && !this.#viewState.expanded)
      return [[...mark, ...clip(title, width - 2 - rowWidth(after)), ...after]];
    const rows = wrap([...title, ...after], width - 2);
    const cut = rows.length > FOLDED.title && !this.#viewState.expanded;
    return hangingIndent(cut ? [...rows.slice(0, FOLDED.title - 1), [["…", THEME.quiet], ...after]] : rows, mark);
  }

  #summary(): string {
    const end = this.#end;
    if (!end) return this.#runningFor();
    if (this.refusal) return "refused";
    const { outcome, time } = summariseResult(end, this.#isCommand);
    return [outcome, time].filter(Boolean).join(" · ");
  }

  #body(width: number): readonly Row[] {
    const [end, view] = [this.#end, this.#view];
    if (this.refusal) return this.#head(wrap([[this.refusal, THEME.warn]], width), FOLDED.error);
    if (view?.body && !this.#output) return this.#head(viewRows(view, this.#highlighter, width), FOLDED.view);
    if (!end) return this.#partial ? this.#streamed(width) : this.#tail(this.#output, width);
    if (this.#diff) {
      // A removed line that is in view may have its counterpart some way below.
      const coloured = this.#viewState.expanded ? undefined : 4 * FOLDED.diff;
      const rows = diffRows(this.#diff, width, { highlighter: this.#highlighter, path: this.title.path, coloured });
      return this.#head(rows, this.#diff.startsWith("@@ -0,0") ? FOLDED.newFile : FOLDED.diff);
    }
    if (this.#isCommand && (end.details || !end.is_error)) return this.#tail(end.content, width);
    if (end.is_error) return this.#head(wrap([[end.content.trimEnd(), THEME.bad]], width), FOLDED.error);
    return this.#viewState.expanded ? this.#tail(end.content, width) : [];
  }

  /** The end of the text that is arriving, such as a file's content. */
  #streamed(width: number): Row[] {
    const text = Object.values(this.#input).findLast((value) => typeof value === "string");
    if (!text || text === callSubject(this.#input)) return [];
    const tail = text
      .slice(-FOLDED.streaming * width)
      .trimEnd()
      .split("\n")
      .slice(-FOLDED.streaming)
      .join("\n");
    const code = this.#highlighter.highlight(tail, /\.(\w+)$/.exec(String(this.#input.path))?.[1]);
    return wrap(code, width, { exact: true }).slice(-FOLDED.streaming);
  }

  #head(rows: readonly Row[], most: number): readonly Row[] {
    return this.#viewState.expanded || rows.length <= most + 1
      ? rows
      : [...rows.slice(0, most), moreRow(rows.length - most)];
  }

  #tail(text: string, width: number): Row[] {
    const lines = text.trim() ? text.trimEnd().split("\n") : [];
    const folded = !this.#viewState.expanded && lines.length > FOLDED.output + 1;
    const rows = (folded ? lines.slice(-FOLDED.output) : lines).map((line): Row => [[line, THEME.quiet]]);
    if (this.#viewState.expanded) return rows.flatMap((row) => wrap(row, width, { exact: true }));
    // While it runs, only the end of the output is held, so the rest cannot be counted.
    const more = folded && this.#end ? [moreRow(lines.length - FOLDED.output, "earlier line")] : [];
    return [...more, ...rows.map((row) => clip(row, width))];
  }
}
