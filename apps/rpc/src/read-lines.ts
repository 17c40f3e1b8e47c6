import { TOO_DEEP } from "@pi2/sdk/protocol";

export const MEGABYTE = 1024 * 1024;
export const MAX_LINE_BYTES = 32 * MEGABYTE;

/** Stands for a line that was over the limit. */
export const TOO_LONG = Symbol("too long");
export const TOO_LONG_MESSAGE = `A line is over ${MAX_LINE_BYTES / MEGABYTE} MB, so it was skipped. Save long text to a file, and name the file.`;
export const TOO_DEEP_MESSAGE = `A line ${TOO_DEEP}, so it was skipped.`;

const NEWLINE = 0x0a;

/** The lines that are not blank. Only a newline ends one. One that is too long is reported at once, and not kept. */
export async function* readLines(
  input: AsyncIterable<Uint8Array>,
  maxBytes = MAX_LINE_BYTES,
): AsyncGenerator<string | typeof TOO_LONG> {
  const decoder = new TextDecoder();
  const pieces: Uint8Array[] = [];
  let size = 0;

  function* add(piece: Uint8Array): Generator<typeof TOO_LONG> {
    if (size > maxBytes) return;
    size += piece.length;
    pieces.push(piece);
    if (size <= maxBytes) return;
    pieces.length = 0;
    yield TOO_LONG;
  }

  function* finish(): Generator<string> {
    const line = decoder.decode(Buffer.concat(pieces.splice(0))).trim();
    size = 0;
    if (line) yield line;
  }

  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      yield* add(chunk.subarray(start, end));
      yield* finish();
      start = end + 1;
    }
    yield* add(chunk.subarray(start));
  }
  yield* finish();
}
