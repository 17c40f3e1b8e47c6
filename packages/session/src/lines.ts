import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Source } from "./storage.ts";

const CHUNK_BYTES = 1024 * 1024;
export const NEWLINE = 0x0a;

/** A line is `chunk[start, end)`, and begins at `offset` in the source. The chunk is reused afterwards. */
type Visit = (chunk: Buffer, start: number, end: number, offset: number) => void;

/** Visits every line from `position` on, decoding nothing and holding little more than the longest line. */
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
    if (start === 0) buffer = Buffer.allocUnsafe(buffer.length * 2);
    at += start;
    await letOthersRun();
  }
}

/** The position of the last `needle` that ends at or before `before`, or -1. Reads only as far back as it must. */
export function findLast(source: Source, needle: string, before = source.size): number {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  for (let end = before; ; ) {
    const start = Math.max(0, end - buffer.length);
    const found = source.read(buffer.subarray(0, end - start), start).lastIndexOf(needle);
    if (found >= 0) return start + found;
    if (start === 0) return -1;
    end = start + needle.length - 1;
  }
}

export function textAt(source: Source, offset: number, length: number): string {
  return source.read(Buffer.allocUnsafe(length), offset).toString();
}
