import type { LlamaModel, Token } from "node-llama-cpp";

/** GGUF's token types. */
const CONTROL = 3;
const USER_DEFINED = 4;
const BYTE = 6;

/** A noncharacter. It marks a place in a prompt that no token may span. */
const SEAM = "\ufdd0";
const MARKER_SHAPE = /<[^<>\s]{1,60}>|\[[^[\]<>\s]{1,60}\]/g;

/** Byte-level vocabularies spell these bytes with the characters from U+0100 on, and the others as themselves. */
const RESPELLED = Array.from({ length: 256 }, (_, byte) => byte).filter(
  (byte) => byte <= 0x20 || (byte >= 0x7f && byte <= 0xa0) || byte === 0xad,
);

/** Turns text into a model's tokens, and back. */
export class Vocabulary {
  readonly bos: string;
  readonly eos: string;
  readonly #model: LlamaModel;
  readonly #markers: Set<string>;

  constructor(model: LlamaModel) {
    const { tokens, token_type: types } = model.fileInfo.metadata.tokenizer.ggml;
    this.#model = model;
    // The engine takes some tokens for an ending by their name alone, such as `</s>` in Qwen's vocabulary.
    const ends = (token: string, id: number) => token.startsWith("<") && model.isEogToken(id as Token);
    this.#markers = new Set(tokens.filter((token, id) => isMarker(types[id]) || ends(token, id)));
    this.bos = model.tokens.bosString ?? "";
    this.eos = model.tokens.eosString ?? "";
  }

  /** Keeps a marker such as `<|im_end|>` in a file or a message from being read as the marker itself. */
  quote(text: string): string {
    return text.replace(MARKER_SHAPE, (found) => (this.#markers.has(found) ? found[0] + SEAM + found.slice(1) : found));
  }

  tokenize(prompt: string): Token[] {
    const { bos, shouldPrependBosToken } = this.#model.tokens;
    const split = (text: string) => this.#model.tokenize(text, true);
    // SentencePiece puts a space before whatever it is given. After a seam, a line break takes it and is dropped.
    const lead = split("\n").length;
    const tokens = prompt
      .split(SEAM)
      .flatMap((piece, index) => (index ? split(`\n${piece}`).slice(lead) : split(piece)));
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  }

  /** The engine's own detokenizer tidies the spaces before punctuation for some models, which ruins code. */
  bytesOf(token: Token): Uint8Array {
    const { model: kind, tokens, token_type: types } = this.#model.fileInfo.metadata.tokenizer.ggml;
    const spelling = tokens[token] ?? "";
    if (isMarker(types[token])) return Buffer.from(spelling);
    if (types[token] === BYTE) return Buffer.from(spelling.slice("<0x".length, -1), "hex");
    if (kind !== "gpt2") return Buffer.from(spelling.replaceAll("▁", " "));
    return Uint8Array.from(spelling, (letter) => RESPELLED[letter.charCodeAt(0) - 0x100] ?? letter.charCodeAt(0));
  }
}

function isMarker(type: number | undefined): boolean {
  return type === CONTROL || type === USER_DEFINED;
}
