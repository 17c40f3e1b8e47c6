import type { Writable } from "node:stream";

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
