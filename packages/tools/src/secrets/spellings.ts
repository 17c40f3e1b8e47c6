// The other ways in which everyday programs print a secret.
import { orNothing } from "@pi2/ai/internal";

/** Escaped for JSON, a URL or a shell's quotes, or with such escapes undone. */
export function spellingsOf(value: string): string[] {
  if (/^[\w.-]*$/.test(value)) return [];
  const all = [
    JSON.stringify(value).slice(1, -1),
    orNothing(() => encodeURIComponent(value)),
    orNothing(() => decodeURIComponent(value)),
    value.replace(/["$\\`]/g, "\\$&"),
    value.replace(/\\(["'$\\`/])/g, "$1"),
    value.replaceAll("''", "'"),
    // What is left of a line that is not valid UTF-8, or was read as Latin-1.
    ...(/[^ -~]/.test(value) ? (value.match(/[ -~]{12,}/g) ?? []) : []),
  ];
  return [...new Set(all)].filter((text): text is string => text !== undefined && text !== value);
}

/** Base64 spells a text in one of three ways, by where it starts. The characters that it shares with its neighbours are left out. */
export function encodingsOf(value: string): { form: "base64" | "hex"; text: string }[] {
  const bytes = Buffer.from(value);
  const inBase64 = [0, 1, 2].flatMap((lead) => {
    const all = Buffer.concat([Buffer.alloc(lead), bytes]).toString("base64");
    const own = all.slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3));
    return [own, own.replaceAll("+", "-").replaceAll("/", "_")];
  });
  const hex = bytes.toString("hex");
  return [
    ...Array.from(new Set(inBase64), (text) => ({ form: "base64", text }) as const),
    ...Array.from(new Set([hex, hex.toUpperCase()]), (text) => ({ form: "hex", text }) as const),
  ];
}

/** As `base64`, `openssl` and `xxd -p` wrap their output. */
const WRAPPED = /\n(?<=([A-Za-z\d+/]{60,76})\n)(?:[A-Za-z\d+/]{60,76}\n){0,2000}[A-Za-z\d+/]+/g;

/** The stretches of `text` that may be one wrapped encoding, without their line breaks. `place` maps an index back. */
export function unwrapped(text: string): { joined: string; place(index: number): number }[] {
  return Array.from(text.matchAll(WRAPPED), ({ 0: rest, 1: first = "", index }) => {
    const lines = (first + rest).split("\n");
    const place = (at: number) => {
      let [row, left] = [0, at];
      for (; row < lines.length - 1 && left >= (lines[row]?.length ?? 0); row++) left -= lines[row]?.length ?? 0;
      return index - first.length + at + row;
    };
    return { joined: lines.join(""), place };
  });
}
