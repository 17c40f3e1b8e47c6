// Sequences as ECMA-48 defines them, but of bounded length, so that one that never ends loses only its opening.
const MAX_BODY = 4096;
const CSI = String.raw`(?:\x1b\[|\x9b)[ -?]{0,256}`;
/** OSC, DCS, SOS, PM and APC. */
const STRING = String.raw`(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\n\x18\x1a\x1b\x80-\x9f]{0,${MAX_BODY}}`;
const SHORT = String.raw`\x1b[ -/]{0,8}`;
const CONTROL = String.raw`[\0-\x08\x0b-\x1f\x7f-\x9f]`;

const ANY_CONTROL = new RegExp(CONTROL);
const COMPLETE = new RegExp(String.raw`${CSI}[@-~]|${STRING}(?:[\x07\x9c]|\x1b\\)|${SHORT}[0-~]|${CONTROL}`, "g");
const UNFINISHED = new RegExp(String.raw`(?:${CSI}|${STRING}\x1b?|${SHORT})$`);

/** Removes escape sequences, and every control character but newline and tab. */
export function stripEscapes(text: string): string {
  return text.replace(COMPLETE, "");
}

/** `stripEscapes` for text that arrives in pieces. The result does not depend on where they are cut. */
export class EscapeFilter {
  #held = "";

  push(chunk: string): string {
    const text = this.#held + chunk;
    if (!ANY_CONTROL.test(text)) return text;
    this.#held = UNFINISHED.exec(text.slice(-MAX_BODY - 3))?.[0] ?? "";
    return stripEscapes(text.slice(0, text.length - this.#held.length));
  }

  end(): string {
    const rest = stripEscapes(this.#held);
    this.#held = "";
    return rest;
  }
}
