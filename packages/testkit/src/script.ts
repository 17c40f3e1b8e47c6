import type { IncomingHttpHeaders } from "node:http";
import type { Json } from "./json.ts";
import type { Oddity } from "./oddities.ts";

export type ScriptedWire = "chat" | "messages" | "responses" | "gemini" | "bedrock";

/** What the server does with one valid request. A string is a reply of that text. */
export type Step =
  string | ScriptedReply | { error: ScriptedFailure } | RawBody | ((request: ReceivedRequest) => Step | Promise<Step>);

/** A 200 body written as given, piece by piece. */
export interface RawBody {
  raw: string | Uint8Array | (string | Uint8Array)[];
  contentType?: string;
}

/** One model reply, on whichever wire asks for it. It streams as thinking, then text, then calls. */
export interface ScriptedReply {
  text?: string;
  thinking?: string;
  /** Adds thinking that only the service can read. */
  redactedThinking?: boolean;
  calls?: ScriptedCall[];
  /** The wire's own stop reason, or the neutral "length" or "refusal". */
  stop?: string;
  /** By default, an estimate from the sizes of the request and the reply. */
  usage?: ScriptedUsage;
  /** Characters a delta; 8 by default. */
  chunk?: number;
  /** The pause between frames. */
  delayMs?: number;
  /** Frames a second, by the clock: unlike `delayMs`, it makes up for lost time. */
  rate?: number;
  oddities?: Oddity[];
  /** Negative `frames` count from the end. A failure arrives as an error inside the 200. */
  breakAfter?: { frames: number; how: "eof" | "reset" | "hang" | ScriptedFailure };
}

export interface ScriptedCall {
  name: string;
  input?: object;
  /** The argument text, sent in place of `input`; it need not be JSON. */
  rawInput?: string;
  id?: string;
}

export interface ScriptedUsage {
  /** Excludes the cache. */
  input: number;
  /** Includes `reasoning`. */
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  reasoning?: number;
  /** In USD. Only the services that state what they billed report it: "openrouter" and "grok". */
  cost?: number;
  /** With the user's own key at OpenRouter, what the host behind it billed. `cost` is then only OpenRouter's fee. */
  upstreamCost?: number;
}

export interface ScriptedFailure {
  status: number;
  /** A string is sent as it is, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface ReceivedRequest {
  wire: ScriptedWire;
  path: string;
  /** From the body or from the path, as the wire has it. */
  model: string;
  headers: IncomingHttpHeaders;
  body: Json;
  bytes: number;
  /** The name of the rule that the request broke, and the service's words for it. */
  rule?: string;
  rejection?: string;
  /** The HTTP status of the answer, once there is one. */
  status?: number;
  /** The tokens that a `ScriptedReply` was said to have taken. */
  usage?: ScriptedUsage;
  /** Settles when the answer is complete or the client has hung up. */
  closed: Promise<void>;
  /**
   * By `performance.now()`: when the last byte came in, and when a `ScriptedReply`, by then encoded, began and ended going out.
   * All of the server's own work lies between the first two.
   */
  times: { received: number; began?: number; ended?: number };
}
