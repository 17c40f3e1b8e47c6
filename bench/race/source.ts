// The text that the agents read and write.

export const LINE_BYTES = 80;

export const times = <T>(length: number, make: (n: number) => T) => Array.from({ length }, (_, n) => make(n));

/** Code in which each line is unlike any other, since some agents leave out what they have sent before. */
export const source = (tag: string, bytes: number) =>
  times(
    bytes / LINE_BYTES,
    (n) => `${`export const ${tag}_${n} = "a line of source code"; `.padEnd(LINE_BYTES - 1, "/ ")}\n`,
  ).join("");
