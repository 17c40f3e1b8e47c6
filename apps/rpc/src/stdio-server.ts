import type { Writable } from "node:stream";
import type { SessionOptions, Stop } from "@pi2/sdk";

export interface ServeOptions {
  input: AsyncIterable<Uint8Array>;
  output: Writable;
  /** For each session that is opened. */
  session?: SessionOptions;
}

export interface StdioServer {
  /** Settles once its sessions are closed and its last line is written. */
  readonly finished: Promise<void>;
  /** Aborts what is running, with `stop` as its outcome, and finishes. */
  stop(stop?: Stop): void;
  /** Ends the processes of its sessions at once, for when there is no time to `stop`. */
  kill(): void;
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
