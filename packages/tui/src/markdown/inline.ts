import type { MarkedToken, Token } from "marked";
import { type Span, type Style, THEME } from "../style.ts";
import { rowText } from "../text/rows.ts";

const ENTITIES: Record<string, string | undefined> = {
  amp: "&",
  lt: "<",
  gt: ">",
  quot: '"',
  "#39": "'",
  nbsp: "\u00a0",
};

export function inline(tokens: readonly Token[] = [], style?: Style): Span[] {
  return (tokens as MarkedToken[]).flatMap((token): Span[] => {
    switch (token.type) {
      case "strong":
        return inline(token.tokens, { ...style, bold: true });
      case "em":
        return inline(token.tokens, { ...style, italic: true });
      case "codespan":
        return [[token.text, { ...style, ...THEME.code }]];
      case "link":
      case "image": {
        // The address is always shown, so that a link cannot pass for another.
        const label = inline(token.tokens, { ...style, ...THEME.link });
        return token.href.endsWith(rowText(label)) &&
          /^(mailto:|http:\/\/)?$/.test(token.href.replace(rowText(label), ""))
          ? label
          : [...label, [` (${token.href})`, THEME.quiet]];
      }
      case "br":
        return [["\n"]];
      case "escape":
        return [[token.text, style]];
      case "text":
        if (token.tokens) return inline(token.tokens, style);
        return [[token.text.replace(/&(#39|[a-z]{2,4});/g, (whole, name: string) => ENTITIES[name] ?? whole), style]];
      default:
        return [[/^<br ?\/?>$/i.test(token.raw) ? "\n" : token.raw, style]];
    }
  });
}
