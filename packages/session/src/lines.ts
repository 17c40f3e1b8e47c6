import { setImmediate as letOthersRun } from "node:timers/promises";
import { MAX_LINE_BYTES, PREFIX_BYTES } from "./format.ts";
import type { Source } from "./storage.ts";

const CHUNK_BYTES = 256 * 1024;
const SHORT_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** A line is `chunk[start, end)`, and begins at `offset` in the source. The chunk is reused afterwards. */
type Visit = (chunk: Buffer, start: number, end: number, offset: number) => void;

/**
 * Visits every line from `position` on, decoding nothing and holding little more than the longest line. Of one that is
 * over the limit only the start is visited, so it reads as a line that was cut short.
 */
export async function scanLines(source: Source, position: number, visit: Visit): Promise<void> {
  const { size } = source;
  let buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position + 1));
  for (let at = position; at < size; ) {
    const chunk = source.read(buffer, at);
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      visit(chunk, start, end, at + start);
      start = end + 1;
    }
    if (chunk.length < buffer.length)
      return start < chunk.length ? visit(chunk, start, chunk.length, at + start) : undefined;
    if (start === 0) {
      const end = lineEnd(source, at + chunk.length, buffer);
      if (end - at < MAX_LINE_BYTES) buffer = Buffer.allocUnsafe(end - at + 1);
      else {
        visit(source.read(buffer, at), 0, PREFIX_BYTES, at);
        start = end + 1 - at;
      }
    }
    at += start;
    await letOthersRun();
  }
}

/** The position of the first line break from `position` on, or else of the end. */
function lineEnd(source: Source, position: number, buffer: Buffer): number {
  for (let at = position; at < source.size; at += buffer.length) {
    const found = source.read(buffer, at).indexOf(NEWLINE);
    if (found >= 0) return at + found;
  }
  return source.size;
}

/** The position of the last `needle` that ends at or before `before`, or -1. Reads only as far back as it must. */
export function findLast(source: Source, needle: string, before = source.size): number {
  const buffer = Buffer.allocUnsafe(SHORT_BYTES);
  for (let end = before; ; ) {
    const start = Math.max(0, end - buffer.length);
    const found = source.read(buffer.subarray(0, end - start), start).lastIndexOf(needle);
    if (found >= 0) return start + found;
    if (start === 0) return -1;
    end = start + needle.length - 1;
  }
}

/** Most lines fit, and a buffer for each would cost as much as reading it. */
let shared: Buffer | undefined;

export function textAt(source: Source, offset: number, length: number): string {
  shared ??= Buffer.allocUnsafe(SHORT_BYTES);
  return source.read(length > SHORT_BYTES ? Buffer.allocUnsafe(length) : shared.subarray(0, length), offset).toString();
}
