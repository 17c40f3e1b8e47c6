// A file name need not be UTF-8. The high bytes of one that is not are held as lone surrogates, which survive JSON.
import { isUtf8 } from "node:buffer";

const SHIFT = 0xdc00;

/** Splits git's `-z` output. */
export function namesIn(output: Buffer): string[] {
  if (isUtf8(output)) return output.toString().split("\0").slice(0, -1);
  const names = output.toString("latin1").split("\0").slice(0, -1);
  return names.map((name) => {
    const bytes = Buffer.from(name, "latin1");
    if (isUtf8(bytes)) return bytes.toString();
    // Part by part, so that a folder has the same name whichever file it leads to.
    return name.split("/").map(nameOf).join("/");
  });
}

/** One name, given with a character for each byte. */
export function nameOf(latin1: string): string {
  if (!/[\x80-\xff]/.test(latin1)) return latin1;
  const bytes = Buffer.from(latin1, "latin1");
  if (isUtf8(bytes)) return bytes.toString();
  return latin1.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(SHIFT + byte.charCodeAt(0)));
}

/** What the file system and git know `name` by. */
export function raw(name: string): string | Buffer {
  if (name.isWellFormed()) return name;
  const pieces = name.split(/(\p{Surrogate})/u);
  return Buffer.concat(
    pieces.map((piece, at) => (at % 2 ? Buffer.of(piece.charCodeAt(0) - SHIFT) : Buffer.from(piece))),
  );
}
