// What the main thread and a worker say to each other.
import type { MessagePort } from "node:worker_threads";

export const MEMORY_MB = 64;
export const OUT_OF_MEMORY = `It ran out of its ${MEMORY_MB} MB of memory.`;

/** One call. A worker runs one at a time. */
export interface Job {
  name: string;
  code: string;
  tool: string;
  /** As JSON. */
  input: string;
  /** Where the answer to a request arrives, as JSON of `{ value }` or `{ error }`. */
  answers: MessagePort;
  /** Set to 1 once it has. */
  answered: Int32Array;
}

export type Report =
  | { type: "started" }
  | { type: "log"; text: string }
  /** The worker, which has run for `ms` since it last woke, sleeps until it is answered. `json` may be anything. */
  | { type: "request"; json: string; ms: number }
  | { type: "result"; text: string }
  | { type: "failure"; message: string };
