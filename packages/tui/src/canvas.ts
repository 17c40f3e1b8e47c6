/// <reference path="./blessed.d.ts" />
import Screen from "blessed/lib/widgets/screen.js";
import type { Row, Style } from "./style.ts";
import { backgroundCode } from "./text/ansi.ts";
import { graphemes, graphemeWidth, isSimple } from "./text/graphemes.ts";
import { clip } from "./text/rows.ts";

export interface Size {
  width: number;
  height: number;
}

export interface Frame {
  rows: readonly Row[];
  cursor: { x: number; y: number };
}

const NO_COLOUR = 0x1ff;
const PLAIN = (NO_COLOUR << 9) | NO_COLOUR;
/** blessed knows neither italic nor dim, so they travel as its blink and invisible, and are renamed on the way out. */
const FLAGS = { bold: 1, underline: 2, italic: 4, inverse: 8, dim: 16 } as const;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds blessed's own sequences.
const FLAG_CODES = /\x1b\[(?:[14578];)*[58](?=m|;[\d;]*m)/g;
/** Nor does it know 24-bit colour, so a background travels as a number from here on. */
const FIRST_BACKGROUND = 16;
const MAX_BACKGROUNDS = 240;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds blessed's own sequences.
const BACKGROUND_CODES = /(\x1b\[(?:\d;)*)48;5;(\d+)/g;

const moveTo = (y: number, x: number) => `\x1b[${y + 1};${x + 1}H`;
const same = (a?: Row, b?: Row) => a === b || (!a?.length && !b?.length);

/** Works out, with blessed, what to write so that the terminal shows the next frame. */
export class Canvas {
  readonly #screen: Screen;
  readonly #colour: boolean;
  readonly #backgrounds: number[] = [];
  #painted: Frame["rows"] = [];
  #output = "";
  // In place of blessed's Program, which misreads today's terminfo files and takes over the input and the modes.
  readonly #program = {
    cols: 0,
    rows: 0,
    isAlt: true,
    cursorHidden: true,
    options: {},
    tput: { unicode: true, colors: 256, strings: {}, cup: moveTo, sc: () => "", rc: () => "" },
    setupTput() {},
    on() {},
    clear: () => this.#program._write("\x1b[m\x1b[2J"),
    _write: (text: string) => {
      this.#output += text;
    },
  };

  constructor({ colour }: { colour: boolean }) {
    this.#colour = colour;
    // Or it would install handlers that exit on signals and swallow errors.
    Screen._bound = true;
    this.#screen = new Screen({ program: this.#program });
  }

  /** Makes the next frame start from a cleared screen. */
  forget(): void {
    this.#program.cols = 0;
  }

  paint({ rows, cursor }: Frame, { width, height }: Size): string {
    if (width !== this.#program.cols || height !== this.#program.rows) {
      Object.assign(this.#program, { cols: width, rows: height });
      this.#screen.alloc();
      this.#painted = [];
    }
    this.#scrollTowards(rows);
    for (let y = 0; y < height; y++)
      if (!same(rows[y], this.#painted[y])) this.#fill(y, clip(rows[y] ?? [], width, ""));
    this.#painted = rows;
    this.#screen.draw(0, height - 1);
    const changes = this.#output
      .replace(FLAG_CODES, (codes) => codes.replace("5", "3").replace("8", "2"))
      .replace(
        BACKGROUND_CODES,
        (_, flags, code) => flags + backgroundCode(this.#backgrounds[code - FIRST_BACKGROUND]),
      );
    this.#output = "";
    return changes + moveTo(Math.max(0, Math.min(cursor.y, height - 1)), Math.max(0, Math.min(cursor.x, width - 1)));
  }

  /** Streaming text moves most rows up. The terminal can do that by itself, which leaves only the new rows to paint. */
  #scrollTowards(rows: Frame["rows"]): void {
    const painted = this.#painted;
    const first = rows.findIndex((row, y) => row.length > 0 && row !== painted[y]);
    const by = painted.indexOf(rows[first] ?? [], first) - first;
    if (first < 0 || by <= 0) return;
    let end = first;
    while (end + by < painted.length && same(rows[end], painted[end + by])) end++;
    // Some terminals save what scrolls off the top even on the alternate screen, but none saves a deleted line.
    this.#output += `\x1b[${first + 1};${end + by}r${moveTo(first, 0)}\x1b[${by}M\x1b[r`;
    for (const lines of [this.#screen.lines, this.#screen.olines]) {
      const deleted = lines.splice(first, by);
      for (const line of deleted)
        for (const cell of line) {
          cell[0] = PLAIN;
          cell[1] = " ";
        }
      lines.splice(end, 0, ...deleted);
    }
    this.#painted = painted.toSpliced(first, by).toSpliced(end, 0, ...Array.from({ length: by }, () => []));
  }

  #fill(y: number, row: Row): void {
    const [line, shown] = [this.#screen.lines[y], this.#screen.olines[y]];
    if (!line || !shown) return;
    let x = 0;
    let [doubtful, changed] = [false, false];
    const put = (attributes: number, text: string) => {
      const cell = line[x++];
      if (!cell) return;
      doubtful ||= text.length > 2 || cell[1].length > 2;
      changed ||= cell[0] !== attributes || cell[1] !== text;
      cell[0] = attributes;
      cell[1] = text;
    };

    for (const [text, style] of row) {
      const attributes = style ? this.#attributes(style) : PLAIN;
      if (isSimple(text)) for (const character of text) put(attributes, character);
      else
        for (const grapheme of graphemes(text)) {
          const width = graphemeWidth(grapheme);
          // Terminals disagree on how wide these are, so each is followed by a move to where we take it to end.
          if (width > 0)
            put(attributes, isSimple(grapheme) ? grapheme : `\x1b[${width}X${grapheme}\x1b[${x + width + 1}G`);
          for (let more = 1; more < width; more++) put(attributes, "");
        }
    }
    while (x < line.length) put(PLAIN, " ");
    // One that came out wider than we think has left marks on its neighbours.
    if (doubtful && changed) for (const cell of shown) cell[0] = -1;
    line.dirty = changed;
  }

  #attributes(style: Style): number {
    let flags = 0;
    for (const name in FLAGS) if (style[name as keyof typeof FLAGS]) flags |= FLAGS[name as keyof typeof FLAGS];
    if (!this.#colour) return (flags << 18) | PLAIN;
    return (flags << 18) | ((style.fg ?? NO_COLOUR) << 9) | this.#numberOf(style.bg);
  }

  #numberOf(background: number | undefined): number {
    if (background === undefined) return NO_COLOUR;
    const known = this.#backgrounds.indexOf(background);
    if (known >= 0) return FIRST_BACKGROUND + known;
    if (this.#backgrounds.length === MAX_BACKGROUNDS) return NO_COLOUR;
    return FIRST_BACKGROUND + this.#backgrounds.push(background) - 1;
  }
}
