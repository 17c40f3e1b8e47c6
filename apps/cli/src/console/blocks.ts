import { afterWait, counted, duration } from "@pi2/client";
import { type Block, block, clip, hangingIndent, type Row, rowWidth, type Style, THEME, wrap } from "@pi2/tui";

/** Shared by all the blocks of a transcript. */
export interface ViewState {
  expanded: boolean;
  /** Paths are written from this folder. */
  readonly cwd: string;
}

const PROMPT_ROWS = 12;
const THINKING_ROWS = 4;
/** The most that a streaming block lays out in a frame. */
export const LIVE_CHARS = 20_000;
const ATTACHMENT = /\n<attached path="(.*)">\n([\s\S]*?)\n<\/attached>(?=\n+<attached |\n*$)/g;
/** How the model is told of a file that it does not get, such as an image that it cannot see. */
const WITHHELD = /^\[.*\. Not shown: ([^.]*(?:\.\d[^.]*)?)/;

export const moreRow = (count: number, noun = "more line"): Row => [
  [`… ${counted(count, noun)} (Ctrl-O)`, THEME.quiet],
];

export function note(text: string, style?: Style): Block {
  return block((width) => text.split(/\r?\n/).flatMap((line) => underLastColumn(line, style, width)));
}

/** Wraps a row of a table under its last column. */
function underLastColumn(line: string, style: Style | undefined, width: number): Row[] {
  const gap = line.trimEnd().lastIndexOf("  ");
  const lead = wrap([[line.slice(0, gap + 2), style]], Number.POSITIVE_INFINITY)[0] ?? [];
  const room = width - rowWidth(lead);
  if (gap < 0 || room < width / 3) return wrap([[line, style]], width);
  return hangingIndent(wrap([[line.slice(gap + 2), style]], room), lead);
}

/** A message from pi2 to the model. It is one line until the transcript is expanded. */
export function foldedNote(text: string, viewState: ViewState): Block {
  const brief: Row = [[text.trim().replace(/\n+/g, " · "), THEME.quiet]];
  const rows = (width: number) =>
    viewState.expanded ? wrap([[text, THEME.quiet]], width) : [clip(brief, width, "… (Ctrl-O)")];
  return block(
    (width) => hangingIndent(rows(width - 2), [["» ", THEME.quiet]]),
    () => viewState.expanded,
  );
}

/** What the user said. Of an attached file, only the name is shown. */
export function userMessage(text: string, viewState: ViewState): Block {
  const typed = text.replace(ATTACHMENT, "").trimEnd();
  const files = [...text.matchAll(ATTACHMENT)].map(([, path, content = ""]): Row => {
    const why = WITHHELD.exec(content)?.[1];
    return [why ? [`not attached, since ${why}: ${path}`, THEME.warn] : [`attached ${path}`, THEME.quiet]];
  });
  return block(
    (width) => {
      const start = typed
        .slice(0, PROMPT_ROWS * width)
        .split("\n", PROMPT_ROWS)
        .join("\n");
      const shown = viewState.expanded ? typed : start;
      const lines = typed.slice(shown.length).split("\n").length - 1;
      const more = lines > 0 ? moreRow(lines) : moreRow(typed.length - shown.length, "more character");
      const rows = [
        ...wrap([[shown, THEME.strong]], width - 2),
        ...(shown === typed ? [] : [more]),
        ...files.flatMap((file) => wrap(file, width - 2)),
      ];
      return hangingIndent(rows, [["› ", THEME.heading]]);
    },
    () => viewState.expanded,
  );
}

/** Shows its last rows while it arrives, and then folds into one. */
export class Thinking implements Block {
  #text = "";
  #ms?: number;
  readonly #began = performance.now();
  readonly rows: Block["rows"];

  constructor(viewState: ViewState) {
    const layOut = (width: number): Row[] => {
      const live = this.#ms === undefined;
      const title = live ? "Thinking" : `Thought${this.#ms && this.#ms >= 1000 ? ` for ${duration(this.#ms)}` : ""}`;
      if (!live && !viewState.expanded) return [[[`∴ ${title} (Ctrl-O)`, THEME.quiet]]];
      const text = live ? this.#text.slice(viewState.expanded ? -LIVE_CHARS : -THINKING_ROWS * 4 * width) : this.#text;
      const rows = wrap([[text.trim(), { dim: true, italic: true }]], width - 2);
      return [
        [[`∴ ${title}`, THEME.quiet]],
        ...hangingIndent(viewState.expanded ? rows : rows.slice(-THINKING_ROWS), [["  "]]),
      ];
    };
    this.rows = block(layOut, () => `${this.#text.length} ${this.#ms} ${viewState.expanded}`).rows;
  }

  append(text: string): void {
    this.#text += text;
  }

  end(): void {
    this.#ms ??= performance.now() - this.#began;
  }
}

/** The countdown to a retry. The next attempt reuses it. */
export class Retry implements Block {
  cause = "";
  attempt = 0;
  due = 0;

  rows(width: number): Row[] {
    const left = this.due - Date.now();
    const wait = left < 120_000 ? `in ${Math.ceil(left / 1000)}s` : afterWait(left);
    const state: Row = [[` · retry ${this.attempt}${left > 0 ? ` ${wait}` : ""}`, THEME.warn]];
    return [[...clip([[`↻ ${this.cause}`, THEME.warn]], width - rowWidth(state)), ...state]];
  }
}
