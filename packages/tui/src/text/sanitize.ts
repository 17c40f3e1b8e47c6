const TAB = "    ";
/** Controls, the marks that reorder text, the other line breaks, and half a surrogate pair. */
const UNSAFE = /\r\n|[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069\u2028\u2029]|\p{Cs}/gu;

/**
 * Makes text safe to write to a terminal. A control is shown as its picture, so that nothing is hidden from someone
 * who approves a command, and a sequence that was cut in two is as harmless as a whole one.
 */
export function sanitize(text: string): string {
  return text.replace(UNSAFE, (found) => {
    if (found === "\r\n") return "\n";
    if (found === "\t") return TAB;
    if (found === "\x7f") return "␡";
    return found < " " ? String.fromCharCode(0x2400 + found.charCodeAt(0)) : "\ufffd";
  });
}
