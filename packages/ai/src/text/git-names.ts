// The names of files in a patch that git wrote.

const ESCAPES: Record<string, string | undefined> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** git quotes an unusual name as C would, with each byte that is not ASCII in octal. */
export function unquotedPath(name: string): string {
  if (!/^".*"$/s.test(name)) return name;
  const bytes = (octal: string) => Uint8Array.from(octal.match(/\d+/g) ?? [], (byte) => Number.parseInt(byte, 8));
  return name
    .slice(1, -1)
    .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal: string | undefined, letter: string) =>
      octal ? new TextDecoder().decode(bytes(octal)) : (ESCAPES[letter] ?? letter),
    );
}

/** The path of the file whose part of a patch this is. Empty unless it starts with `diff --git`. */
export function pathOfPatch(part: string): string {
  const renamed = /\n(?:rename|copy) to ([^\n]*)/.exec(part)?.[1];
  if (renamed) return unquotedPath(renamed);
  // The first line then has the name twice, so its second half is the name whatever that holds.
  const names = /^diff --git ([^\n]*)/.exec(part)?.[1] ?? "";
  return unquotedPath(names.slice(Math.ceil(names.length / 2))).replace(/^b\//, "");
}
