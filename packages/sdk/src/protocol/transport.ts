import type { Writable } from "node:stream";
import { jsonNestsDeeperThan, MAX_DEPTH } from "@pi2/ai/internal";

/** JSON leaves these as they are, but some line readers end a line at them, and terminals obey the C1 controls. */
const UNSAFE = /[\u007f-\u009f\u2028\u2029]/g;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** `value` as one line, whatever its strings hold, with the newline that ends it. */
export function jsonLine(value: object): string {
  return `${JSON.stringify(value).replace(UNSAFE, escaped)}\n`;
}

export const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep`;

/** Checks the text before it is parsed, since parsing megabytes of brackets would block every session for seconds. */
export const isTooDeep = (json: string) => jsonNestsDeeperThan(MAX_DEPTH, json);

/** Makes a session's `drained`: a promise while the stream's reader is behind, until it has caught up or gone. */
export function backpressureOf(stream: Writable): () => Promise<void> | undefined {
  let behind: Promise<void> | undefined;
  return () => {
    if (!stream.writableNeedDrain) return undefined;
    behind ??= new Promise((resolve) => {
      const done = () => {
        stream.off("drain", done).off("close", done);
        behind = undefined;
        resolve();
      };
      stream.on("drain", done).on("close", done);
    });
    return behind;
  };
}
