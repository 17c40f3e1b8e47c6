import { open } from "node:fs/promises";
import { FORMAT_VERSION, type Line, parseLine, SessionError } from "./format.ts";

export interface Contents {
  /** From the root of the tree to its newest entry. */
  branch: Line[];
  /** The numbers of the lines that could not be read. */
  damaged: number[];
}

const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

export async function readSession(path: string): Promise<Contents> {
  const nodes = new Map<string, Node>();
  const damaged: number[] = [];
  let newest: Node | undefined;
  let number = 0;

  for await (const text of linesOf(path)) {
    number++;
    // `trim` also takes a BOM and a carriage return, which an editor may have added.
    const trimmed = text.trim();
    if (!trimmed) continue;
    const line = parseLine(trimmed);
    if (!line) {
      damaged.push(number);
    } else if (line.type !== "session") {
      // When the parent's line is lost, the one before stands in, so that only that entry is missing.
      newest = { line, parent: line.parentId === null ? undefined : (nodes.get(line.parentId) ?? newest) };
      nodes.set(line.id, newest);
    } else if (line.version > FORMAT_VERSION) {
      throw new SessionError(
        `${path} has session format ${line.version}, and this pi2 reads ${FORMAT_VERSION}. Update pi2.`,
      );
    }
  }

  const branch: Line[] = [];
  for (let node = newest; node; node = node.parent) branch.push(node.line);
  return { branch: branch.reverse(), damaged };
}

interface Node {
  line: Line;
  parent?: Node;
}

/** Not readline, which is slower and also ends a line at U+2028, a character that JSON leaves as it is. */
async function* linesOf(path: string): AsyncGenerator<string> {
  const file = await open(path);
  let partial: Buffer[] = [];
  for await (const chunk of file.createReadStream({ highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield partial.length > 0
        ? Buffer.concat([...partial, chunk.subarray(start, end)]).toString()
        : chunk.toString("utf8", start, end);
      partial = [];
      start = end + 1;
    }
    partial.push(chunk.subarray(start));
  }
  yield Buffer.concat(partial).toString();
}
