import { Lexer, type Token, type TokensList } from "marked";

const MAX_DEPTH = 20;
/** Each level of nesting reads its text again, and so does the inline pass. */
const MAX_READINGS = 3 * MAX_DEPTH;

/**
 * Throws a RangeError where marked would overflow the stack, or take exponential time, as it does on quotes that get
 * shallower line by line.
 */
export class BoundedLexer extends Lexer {
  #depth = 0;
  #allowance = 0;

  override lex(source: string): TokensList {
    this.#allowance = MAX_READINGS * (source.length + 1);
    return super.lex(source);
  }

  override blockTokens(source: string, tokens?: Token[], lastParagraphClipped?: boolean): TokensList {
    return this.#within(source, () => super.blockTokens(source, tokens, lastParagraphClipped) as TokensList);
  }

  override inlineTokens(source: string, tokens?: Token[]): Token[] {
    return this.#within(source, () => super.inlineTokens(source, tokens));
  }

  #within<Tokens>(source: string, read: () => Tokens): Tokens {
    this.#allowance -= source.length + 1;
    if (this.#depth > MAX_DEPTH || this.#allowance < 0) throw new RangeError("The Markdown nests too deeply.");
    this.#depth++;
    const tokens = read();
    this.#depth--;
    return tokens;
  }
}
