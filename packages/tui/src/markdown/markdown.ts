import type { MarkedToken, Token, Tokens } from "marked";
import type { Block } from "../scrollback.ts";
import { type Row, THEME } from "../style.ts";
import { hangingIndent, wrap } from "../text/rows.ts";
import { BoundedLexer } from "./bounded-lexer.ts";
import type { Highlighter } from "./highlight.ts";
import { inline } from "./inline.ts";
import { type Segment, Segmenter } from "./segments.ts";
import { table } from "./table.ts";

const QUOTE: Row = [["│ ", THEME.quiet]];
/** With less room than this, what is nested is shown as it was written. */
const MIN_WIDTH = 8;

/** Markdown that may still be arriving. Only its open segment is laid out again as it grows. */
export class Markdown implements Block {
  readonly #segments = new Segmenter();
  readonly #highlighter?: Highlighter;
  #rows: Row[] = [];
  #laidOut = { width: 0, coloured: false, segments: 0, rows: 0 };
  #grown = true;

  constructor(text = "", highlighter?: Highlighter) {
    this.#highlighter = highlighter;
    this.append(text);
  }

  append(text: string): void {
    this.#segments.push(text);
    this.#grown = true;
  }

  rows(width: number): readonly Row[] {
    const coloured = this.#highlighter?.ready ?? false;
    if (width !== this.#laidOut.width || coloured !== this.#laidOut.coloured)
      this.#laidOut = { width, coloured, segments: 0, rows: 0 };
    else if (!this.#grown) return this.#rows;
    const { closed, open } = this.#segments;
    this.#rows.length = this.#laidOut.rows;
    for (const segment of closed.slice(this.#laidOut.segments)) this.#add(segment, width);
    Object.assign(this.#laidOut, { segments: closed.length, rows: this.#rows.length });
    this.#add(open, width);
    while (this.#rows.length > this.#laidOut.rows && this.#rows.at(-1)?.length === 0) this.#rows.pop();
    this.#grown = false;
    return this.#rows;
  }

  #add({ text, carried }: Segment, width: number): void {
    let rows: Row[];
    try {
      rows = this.#blocks(new BoundedLexer().lex(carried + text), width);
    } catch {
      // What nests too deeply is shown as it was written.
      rows = wrap([[text]], width);
    }
    for (const row of rows) if (row.length > 0 || this.#rows.at(-1)?.length) this.#rows.push(row);
  }

  #blocks(tokens: readonly Token[], width: number): Row[] {
    return (tokens as MarkedToken[]).flatMap((token) => {
      const rows =
        width < MIN_WIDTH && token.type !== "space" ? wrap([[token.raw.trimEnd()]], width) : this.#block(token, width);
      return token.type !== "space" && /\n *\n$/.test(token.raw) ? [...rows, []] : rows;
    });
  }

  #block(token: MarkedToken, width: number): Row[] {
    switch (token.type) {
      case "space":
        return /\n *\n/.test(token.raw) ? [[]] : [];
      case "heading":
        return wrap(inline(token.tokens, token.depth < 3 ? THEME.heading : THEME.strong), width);
      case "paragraph":
      case "text":
        return wrap(token.tokens ? inline(token.tokens) : [[token.text]], width);
      case "code": {
        const code = this.#highlighter?.highlight(token.text, token.lang?.split(/[\s:]/)[0]) ?? [[token.text]];
        return hangingIndent(wrap(code, width - 2, { exact: true }), [["  "]]);
      }
      case "blockquote":
        return hangingIndent(this.#blocks(token.tokens, width - 2), QUOTE, QUOTE);
      case "list":
        return token.items.flatMap((_, index) => this.#item(token, index, width));
      case "table":
        return table(token, width);
      case "hr":
        return [[["─".repeat(width), THEME.quiet]]];
      case "checkbox":
        return [];
      default:
        return wrap([[token.raw.trimEnd()]], width);
    }
  }

  #item({ items, ordered, start, loose }: Tokens.List, index: number, width: number): Row[] {
    const { tokens = [], task, checked } = items[index] ?? {};
    const mark = `${ordered ? `${Number(start) + index}.` : "•"} ${task ? (checked ? "[x] " : "[ ] ") : ""}`;
    const rows = this.#blocks(tokens, width - mark.length);
    return [
      ...(loose && index > 0 ? [[]] : []),
      ...hangingIndent(rows.length > 0 ? rows : [[]], [[mark, THEME.accent]]),
    ];
  }
}
