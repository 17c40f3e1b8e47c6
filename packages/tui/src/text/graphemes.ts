import { eastAsianWidth } from "get-east-asian-width";

/** Latin, common punctuation, arrows, lines and braille: one code unit is one grapheme, and takes one cell. */
const SIMPLE = /^[\n -\u02ff\u2010-\u2027\u2030-\u205e\u2190-\u21ff\u23af\u2500-\u25fc\u2713\u2717\u2800-\u28ff]*$/;
/** Chinese and Japanese with their punctuation. They are wide, and need no segmenter either. */
const IDEOGRAPHS = /[\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uff01-\uff60]/;
const UNJOINED = new RegExp(`^[ -\\u02ff${IDEOGRAPHS.source.slice(1, -1)}]*$`);
/** Node 20's segmenter copies its whole input for every segment. */
const WINDOW = 256;
let segmenter: Intl.Segmenter | undefined;

function segment(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

export const isSimple = (text: string) => SIMPLE.test(text);

export function graphemes(text: string): string[] {
  if (isSimple(text) || UNJOINED.test(text)) return text.split("");
  const found: string[] = [];
  for (let at = 0; at < text.length; ) {
    const end = at + WINDOW + Number((text.codePointAt(at + WINDOW - 1) ?? 0) > 0xffff);
    const parts = Array.from(segment(text.slice(at, end)), (part) => part.segment);
    // The last may go on beyond the window.
    if (end < text.length && parts.length > 1) parts.pop();
    for (const part of parts) {
      found.push(part);
      at += part.length;
    }
  }
  return found;
}

/** Where the grapheme that holds `index` starts and ends. */
export function graphemeAt(text: string, index: number): [start: number, end: number] {
  if (index < 0 || index >= text.length) return index < 0 ? [0, 0] : [text.length, text.length];
  const found = isSimple(text) ? undefined : segment(text).containing(index);
  return found ? [found.index, found.index + found.segment.length] : [index, index + 1];
}

/** In cells. */
export function graphemeWidth(grapheme: string): number {
  if (isSimple(grapheme)) return grapheme.length;
  if (grapheme.length === 1 && IDEOGRAPHS.test(grapheme)) return 2;
  if (/^(\p{Emoji_Presentation}(?!\ufe0e)|\p{Emoji}[\ufe0f\p{Emoji_Modifier}])/u.test(grapheme)) return 2;
  let width = 0;
  for (const character of grapheme.replace(/[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/gu, ""))
    width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}

export function textWidth(text: string): number {
  return isSimple(text) ? text.length : graphemes(text).reduce((sum, each) => sum + graphemeWidth(each), 0);
}
