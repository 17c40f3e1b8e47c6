// biome-ignore-all lint/suspicious/noControlCharactersInRegex: keys are made of them.
import { BY_BUTTON, BY_CODE, BY_FINAL, BY_NUMBER, KEYPAD_TEXT } from "./key-names.ts";

export type Input =
  /** Such as `enter`, `ctrl+a`, `alt+shift+left` or `wheelup`. */
  | { type: "key"; key: string }
  | { type: "text"; text: string }
  /** With LF endings. */
  | { type: "paste"; text: string }
  /** A paste that was dropped, since the draft would have been over 8,000,000 characters with it. */
  | { type: "overflow" };

export const MAX_DRAFT_CHARS = 8_000_000;
const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
const [SHIFT, ALT, CTRL] = [1, 2, 4];

const TEXT = /[^\0-\x1f\x7f]+/y;
/** An old mouse report, the Linux console's function keys, CSI, and SS3. Some terminals put ESC first for Alt. */
const SEQUENCE = /\x1b\[M([\s\S])[\s\S]{2}|\x1b\[\[[A-E]|(\x1b)?\x1b(?:\[(?![M[])([0-?]{0,64})|O(\d?))([$@-~])/y;
/** The answer to `BACKGROUND_QUERY`. */
const BACKGROUND = /\x1b\]11;([ -~]{0,64})(?:\x07|\x1b\\)/y;
const UNFINISHED = /\x1b(?:\](?:1|11|11;[ -~]{0,64}\x1b?)?|\[M[\s\S]{0,2}|\[\[|\x1b?(?:\[[0-?]{0,64}|O\d?)?)$/y;

/** Turns what a terminal sends into keys, text and pastes. Where the chunks are cut makes no difference. */
export class KeyDecoder {
  #held = "";
  #paste?: string;
  readonly #onBackground: (colour: string) => void;

  /** `onBackground` gets the terminal's answer on its background, such as `rgb:ffff/ffff/ffff`. */
  constructor(onBackground: (colour: string) => void = () => {}) {
    this.#onBackground = onBackground;
  }

  /** What it waits for the rest of. If that does not come, call `flush`. */
  get waiting(): "key" | "paste" | undefined {
    return this.#paste !== undefined ? "paste" : this.#held ? "key" : undefined;
  }

  push(chunk: string): Input[] {
    const text = this.#held + chunk;
    const inputs: Input[] = [];
    let at = 0;
    const match = (pattern: RegExp) => {
      pattern.lastIndex = at;
      const found = pattern.exec(text);
      if (found) at = pattern.lastIndex;
      return found;
    };
    this.#held = "";

    while (at < text.length) {
      if (this.#paste !== undefined) {
        const end = text.indexOf(PASTE_END, at);
        const sure = end >= 0 ? end : Math.max(at, text.length - PASTE_END.length);
        if (this.#paste.length <= MAX_DRAFT_CHARS) this.#paste += text.slice(at, sure);
        if (end >= 0) inputs.push(this.#endPaste());
        else this.#held = text.slice(sure);
        at = end >= 0 ? end + PASTE_END.length : text.length;
        continue;
      }
      const background = match(BACKGROUND);
      if (background) {
        this.#onBackground(background[1] ?? "");
        continue;
      }
      const typed = match(TEXT);
      const sequence = typed ? null : match(SEQUENCE);
      if (typed) inputs.push({ type: "text", text: typed[0] });
      else if (sequence?.[0].endsWith(PASTE_START)) this.#paste = "";
      else if (sequence) inputs.push(...fromSequence(sequence));
      else this.#held = match(UNFINISHED)?.[0] ?? "";
      if (typed || sequence || this.#held) continue;

      const alt = text[at] === "\x1b" && text[at + 1] !== "\x1b";
      const code = text.codePointAt(alt ? ++at : at) ?? 0;
      at += code > 0xffff ? 2 : 1;
      inputs.push(...fromByte(code, alt ? ALT : 0));
    }
    return inputs;
  }

  /** Decodes the buffered input as complete: a lone ESC, for example, as the Escape key. */
  flush(): Input[] {
    const held = this.#held;
    this.#held = "";
    if (this.#paste !== undefined) {
      this.#paste += held;
      return [this.#endPaste()];
    }
    if (/^\x1b[[\]O]$/.test(held)) return fromByte(held.charCodeAt(1), ALT);
    return /^\x1b*$/.test(held) ? [...held].flatMap(() => key("escape", 0)) : [];
  }

  #endPaste(): Input {
    const text = this.#paste ?? "";
    this.#paste = undefined;
    return text.length > MAX_DRAFT_CHARS ? { type: "overflow" } : { type: "paste", text: text.replace(/\r\n?/g, "\n") };
  }
}

function fromSequence([, button, alt, parameters, ss3, final = ""]: RegExpExecArray): Input[] {
  const wheel = (code: number) => key(BY_BUTTON[code & ~0b11100], 0);
  if (button) return wheel(button.charCodeAt(0) - 32);
  if (parameters?.startsWith("<")) return final === "M" ? wheel(Number.parseInt(parameters.slice(1), 10)) : [];
  // A terminal's reply to a query, not a key.
  if (/^[=>?]/.test(parameters ?? "")) return [];
  const [first = "", second = ss3, third] = (parameters ?? "").split(";");
  const modifiers = ((Number.parseInt(second ?? "", 10) || 1) - 1) | (alt ? ALT : 0);
  if (final === "u") {
    // With Ctrl, a key of another alphabet counts as the one in its place on a US keyboard.
    const [code = 0, , base] = first.split(":").map(Number);
    return fromCode(base && code > 127 && modifiers & CTRL ? base : code, modifiers);
  }
  if (final === "~") return first === "27" ? fromCode(Number(third), modifiers) : key(BY_NUMBER[first], modifiers);
  return key(BY_FINAL[final], modifiers);
}

function fromByte(code: number, modifiers: number): Input[] {
  if (code >= 32 || code in BY_CODE) return fromCode(code, modifiers);
  return fromCode(code === 0 ? 32 : code + (code <= 26 ? 96 : 64), modifiers | CTRL);
}

function fromCode(code: number, modifiers: number): Input[] {
  if (code in BY_CODE) return key(BY_CODE[code], modifiers);
  const onKeypad = KEYPAD_TEXT[code];
  if (onKeypad) return fromCode(onKeypad.charCodeAt(0), modifiers);
  // From U+D800 come the surrogates, and then the private codes that kitty gives to other keys.
  if (!(code >= 32 && code <= 0x10ffff) || (code >= 0xd800 && code <= 0xf8ff)) return [];
  const text = String.fromCodePoint(code);
  if (!(modifiers & (ALT | CTRL))) return modifiers & 0b111000 ? [] : [{ type: "text", text }];
  const lower = text.toLowerCase();
  return key(text === " " ? "space" : lower, modifiers | (lower === text ? 0 : SHIFT));
}

function key(name: string | undefined, modifiers: number): Input[] {
  const prefix = `${modifiers & CTRL ? "ctrl+" : ""}${modifiers & ALT ? "alt+" : ""}${modifiers & SHIFT ? "shift+" : ""}`;
  return name ? [{ type: "key", key: name.includes("+") ? name : prefix + name }] : [];
}
