// Markdown to Slack's formatting. Slack pings and links only between < and >, and the only ones written are web links.
import { table as columns } from "@pi2/client";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";

/** What one section of a message holds. */
export const PART_LENGTH = 3000;
const FENCE = "```";
const ZERO_WIDTH = "\u200b";
const LONGEST_LINK = 1000;
const WIDEST_COLUMN = 40;

interface Line {
  text: string;
  code?: boolean;
}

export interface FormatOptions {
  /** Without it an address is plain text, for the methods that cannot be told not to unfurl. */
  links?: boolean;
}

/** The text as messages of at most `PART_LENGTH` characters. A code block that is split is closed and opened again. */
export function format(markdown: string, { links = false }: FormatOptions = {}): string[] {
  const source = markdown.toWellFormed();
  let lines: Line[];
  try {
    lines = blocks(Lexer.lex(source), links);
  } catch {
    // It nests too deeply for the parser.
    lines = codeLines(source);
  }
  return pack(lines);
}

/** The start of the text, as one message with no links. */
export function formatShort(markdown: string): string {
  const [first = "…", ...more] = format(markdown.slice(0, 2 * PART_LENGTH));
  return more.length > 0 || markdown.length > 2 * PART_LENGTH ? `${first}\n…` : first;
}

function escapeText(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Slack has no way to escape a fence. */
const literal = (text: string) => escapeText(text).replace(/`{3,}/g, (run) => [...run].join(ZERO_WIDTH));
/** A bare @here pings only in a message that asks for that, and none of ours does. This is a second guard. */
const prose = (text: string) => literal(text).replace(/@(?=here|channel|everyone)/gi, `@${ZERO_WIDTH}`);
const textLines = (text: string): Line[] => text.split("\n").map((line) => ({ text: line }));
const codeLines = (text: string): Line[] => textLines(literal(text)).map((line) => ({ ...line, code: true }));

function blocks(tokens: Token[], links: boolean, apart = true): Line[] {
  return (tokens as MarkedToken[])
    .filter(({ type }) => type !== "space" && type !== "checkbox")
    .flatMap((token, index) => [...(apart && index > 0 ? [{ text: "" }] : []), ...block(token, links)]);
}

function block(token: MarkedToken, links: boolean): Line[] {
  switch (token.type) {
    case "code":
      return codeLines(token.text);
    case "table":
      return codeLines(table(token));
    case "hr":
      return [{ text: "──────────" }];
    case "heading":
      return textLines(styled("*", inline(token.tokens, links, "*")));
    case "paragraph":
    case "text":
      return textLines(inline(token.tokens ?? [token], links));
    case "blockquote":
      return prefixed(blocks(token.tokens, links), "> ", "> ");
    case "list":
      return token.items.flatMap(({ tokens, task, checked }, index) => {
        const bullet = task ? (checked ? "☑" : "☐") : token.ordered ? `${Number(token.start) + index}.` : "•";
        const lines = blocks(tokens, links, false);
        return prefixed(lines[0] && !lines[0].code ? lines : [{ text: "" }, ...lines], `${bullet} `, "    ");
      });
    default:
      return textLines(prose(token.raw.trimEnd()));
  }
}

const prefixed = (lines: Line[], first: string, rest: string) =>
  lines.map((line, index) => (line.code ? line : { text: (index === 0 ? first : rest) + line.text }));

/** Slack's styles end with the line. */
const styled = (mark: string, text: string) => text.replace(/^.+$/gm, (line) => mark + line + mark);

/** Slack styles no part of a word, and would show `a*b + c*d` or `__init__.py` with our marks in place of theirs. */
const isInWord = (before?: Token, after?: Token) =>
  /[\p{L}\p{N}]$/u.test(before?.raw.slice(-2) ?? "") || /^\.?[\p{L}\p{N}]/u.test(after?.raw ?? "");

/** `within` has the marks of the styles that are already on. */
function inline(tokens: Token[], links: boolean, within = ""): string {
  const style = (mark: string, inner: Token[]) =>
    within.includes(mark) ? inline(inner, links, within) : styled(mark, inline(inner, links, within + mark));
  const one = (token: MarkedToken, at: number): string => {
    if (/^(strong|em|del)$/.test(token.type) && isInWord(tokens[at - 1], tokens[at + 1])) return prose(token.raw);
    switch (token.type) {
      case "strong":
        return style("*", token.tokens);
      case "em":
        return style("_", token.tokens);
      case "del":
        return style("~", token.tokens);
      case "codespan":
        return token.text.includes("`") ? prose(token.text) : `\`${escapeText(token.text)}\``;
      case "link":
      case "image":
        return link(token, links);
      case "br":
        return "\n";
      case "checkbox":
        return "";
      case "escape":
        return prose(token.text);
      default:
        return prose(token.raw);
    }
  };
  return (tokens as MarkedToken[]).map(one).join("");
}

function link(token: Tokens.Link | Tokens.Image, links: boolean): string {
  const label = plain(token.tokens).replace(/\s+/g, " ") || token.href;
  const bare = token.href.endsWith(label);
  const posesAsAnother =
    /^(https?:\/\/|www\.)/i.test(label) &&
    token.href.replace(/^https?:\/\/(?=www)/i, "") !== label &&
    token.href !== label;
  const address = escapeText(token.href.replace(/[\s|`]/g, encodeURIComponent));
  const linked = label === token.href ? `<${address}>` : `<${address}|${prose(label)}>`;
  if (posesAsAnother) return prose(`${label} (${token.href})`);
  if (links && /^https?:\/\//i.test(address) && linked.length <= LONGEST_LINK) return linked;
  return prose(bare ? label : `${label} (${token.href})`);
}

function plain(tokens: Token[]): string {
  const one = (token: MarkedToken) => {
    if (token.type === "link" && !token.href.endsWith(token.text)) return `${plain(token.tokens)} (${token.href})`;
    return "tokens" in token && token.tokens ? plain(token.tokens) : "text" in token ? token.text : token.raw;
  };
  return (tokens as MarkedToken[]).map(one).join("");
}

/** Slack has no tables, so this lines one up for a code block. */
function table({ header, rows }: Tokens.Table): string {
  const [head = [], ...body] = [header, ...rows].map((cells) => cells.map(({ tokens }) => plain(tokens)));
  return columns([head, head.map((title) => "-".repeat(title.length)), ...body], WIDEST_COLUMN);
}

function pack(lines: Line[]): string[] {
  // It leaves room for two fences, and for the mark of a text that was cut.
  const room = PART_LENGTH - 2 * (FENCE.length + 1) - 4;
  const parts: string[] = [];
  let part = "";
  let inCode = false;
  const fence = (code: boolean) => {
    if (code !== inCode) part += `${FENCE}\n`;
    inCode = code;
  };
  const finish = () => {
    fence(false);
    if (part.trim()) parts.push(part.replace(/^\n+/, "").trimEnd());
    part = "";
  };
  for (const { text, code = false } of lines) {
    for (const piece of pieces(text, room)) {
      if (part.length + piece.length > room) finish();
      fence(code);
      part += `${piece}\n`;
    }
  }
  finish();
  return parts;
}

/** Cuts a long line, after a space if there is one, and never inside a link, an escape or a character. */
function pieces(line: string, room: number): string[] {
  if (line.length <= room) return [line];
  const cut = [""];
  for (const [unit] of line.matchAll(/<[^>]*>|&\w+;|[^\s<&]{1,80} ?|./gsu)) {
    const last = cut.pop() ?? "";
    cut.push(...(last.length + unit.length > room ? [last, unit] : [last + unit]));
  }
  return cut;
}
