export interface Style {
  /** One of xterm's 256 colours. */
  fg?: number;
  /** A background, as 0xRRGGBB. It needs a terminal with 24-bit colour. */
  bg?: number;
  bold?: boolean;
  dim?: boolean;
  italic?: boolean;
  underline?: boolean;
  inverse?: boolean;
}

/** The text is never taken for markup or escape sequences, wherever it came from. */
export type Span = readonly [text: string, style?: Style];
export type Row = readonly Span[];

/** Mid-tones on the terminal's own background, so that one theme reads on both white and black. */
export const THEME = {
  accent: { fg: 31 },
  good: { fg: 29 },
  bad: { fg: 167 },
  warn: { fg: 166 },
  strong: { bold: true },
  quiet: { dim: true },
  heading: { fg: 31, bold: true },
  selected: { fg: 31, bold: true },
  code: { fg: 30 },
  link: { fg: 32, underline: true },
  keyword: { fg: 133 },
  string: { fg: 64 },
  number: { fg: 130 },
  name: { fg: 32 },
  comment: { fg: 244, italic: true },
} as const satisfies Record<string, Style>;
