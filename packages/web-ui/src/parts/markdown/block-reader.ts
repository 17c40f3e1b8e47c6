import { Lexer, type Links, Marked, type Token } from "marked";
import cjkFriendly from "marked-cjk-friendly";

/** Some Markdown takes quadratic time, emphasis above all, so a paragraph past these is shown as it was written. */
const MAX_INLINE_CHARS = 20_000;
const MAX_EMPHASIS_MARKS = 600;
/** What follows a list and a blank line may yet turn out to be its next item. */
const OPEN_BLOCKS = 3;
export const SLICE_CHARS = 8000;

/** CommonMark reads `**重要：**请` as plain asterisks, since no space follows the punctuation. */
const OPTIONS = new Marked(cjkFriendly()).defaults;

class BoundedLexer extends Lexer {
  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    const fits = text.length <= MAX_INLINE_CHARS && text.split(/[*_~]+/).length <= MAX_EMPHASIS_MARKS;
    if (fits) return super.inlineTokens(text, tokens);
    tokens.push({ type: "html", raw: text });
    return tokens;
  }
}

function lex(text: string, links: Links): Token[] {
  const lexer = new BoundedLexer({ ...OPTIONS });
  lexer.tokens.links = Object.assign(Object.create(null), links);
  try {
    return lexer.lex(text);
  } catch {
    // Nested deeper than the stack.
    return [{ type: "html", block: true, raw: text }];
  }
}

/** The links that a text defines, which it may use earlier. */
export function linksIn(text: string): Links {
  const lexer = new Lexer();
  for (const line of text.match(/^ {0,3}\[[^\]\n]{1,999}\]:.{1,2000}$/gm) ?? []) lexer.blockTokens(line);
  return lexer.tokens.links;
}

const sourceOf = (blocks: Token[]) => blocks.map(({ raw }) => raw).join("");

/** Parses Markdown a slice at a time. Only the last blocks are parsed again, so a step's cost does not grow with the text. */
export class BlockReader {
  unread = "";
  readonly #links: Links;
  #open = "";

  constructor(links: Links = {}) {
    this.#links = links;
  }

  /** Both replace the `open` blocks of the step before. The `closed` ones are final. */
  step(): { closed: Token[]; open: Token[] } {
    // Only code stays open at such a length. It is cheap to parse, so it is read to its end.
    const length = SLICE_CHARS + (this.#open.length > 2 * SLICE_CHARS ? this.unread.search(/```|~~~|$/) : 0);
    this.#open = (this.#open + this.unread.slice(0, length)).replaceAll("\r\n", "\n");
    this.unread = this.unread.slice(length);

    const blocks = lex(this.#open, this.#links);
    const last = blocks.findLast(({ type }) => type !== "space");
    const parted = last && this.#part(last);
    if (parted) return parted;
    const alone = last && last.raw.length > SLICE_CHARS;
    const open = blocks.slice(alone ? blocks.lastIndexOf(last) : -OPEN_BLOCKS);
    const source = sourceOf(open);
    // The lexer does not always hand back what it was given.
    if (!this.#open.endsWith(source)) return { closed: [], open: blocks };
    this.#open = source;
    return { closed: blocks.slice(0, -open.length), open };
  }

  /** A list, table or the like that outgrows a slice goes on as a second one, from its last line that is not indented. */
  #part({ type, raw }: Token): ReturnType<BlockReader["step"]> | undefined {
    if (type === "code" || raw.length <= SLICE_CHARS) return undefined;
    const at = [...this.#open.matchAll(/\n(?=\S)/g)].at(-1)?.index ?? 0;
    if (at <= this.#open.length - raw.length) return undefined;
    const closed = lex(this.#open.slice(0, at), this.#links);
    const header = type === "table" ? raw.split("\n", 2) : [];
    this.#open = [...header, this.#open.slice(at + 1)].join("\n");
    return { closed, open: lex(this.#open, this.#links) };
  }
}
