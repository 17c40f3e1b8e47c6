import type { AssistantMessage, Message, Origin, ReplyPart, Usage } from "./messages.ts";
import type { Price } from "./pricing.ts";
import type { ProviderError } from "./provider-error.ts";

/** Rises whenever a provider written for the previous number would stop working. */
export const CONTRACT_VERSION = 1;

export const REASONING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type Reasoning = (typeof REASONING_LEVELS)[number];

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema for an object. */
  parameters: object;
}

export interface ModelRequest {
  system?: string;
  messages: readonly Message[];
  /**
   * The messages before this index were sent with another prompt, tool set or history, so their signatures are invalid.
   */
  epochStart?: number;
  tools?: readonly ToolSpec[];
  /** Left out, the service decides. */
  reasoning?: Reasoning;
  temperature?: number;
  maxTokens?: number;
  /** The same for all requests of a conversation, also after a resume. Services route by it, so that their caches hit. */
  conversationId?: string;
  signal?: AbortSignal;
}

/**
 * Each part of a reply is one `start`, any number of `delta`s and one `end`, tied by `index`; parts may overlap.
 * `end` has the last word: text that turns out to have been thinking ends as thinking.
 * The last event is `done` or `error`. A stream throws only when its request is aborted.
 */
export type StreamEvent =
  | { type: "start"; index: number; kind: "text" | "thinking" }
  | { type: "start"; index: number; kind: "tool_call"; id: string; name: string }
  | { type: "delta"; index: number; kind: ReplyPart["type"]; text: string }
  | { type: "end"; index: number; part: ReplyPart }
  /** The tokens of an attempt that will not get to `done`, where the service had told us of any. */
  | { type: "usage"; usage: Usage }
  | { type: "done"; message: AssistantMessage }
  | { type: "error"; error: ProviderError };

export interface ModelInfo extends Origin {
  /** Tokens; unknown until a local server has told us. */
  contextWindow?: number;
  /** Whether to send images. */
  images: boolean;
  /** Zero for a local model; left out where it is unknown. */
  price?: Price;
}

export interface ServedModel {
  id: string;
  loaded?: boolean;
  /** The size that it was loaded with, which can be far below what it was trained for. */
  contextWindow?: number;
  images?: boolean;
  /** What the service's own list says that it costs. */
  price?: Price;
}

export interface Model {
  readonly contract: typeof CONTRACT_VERSION;
  /** What is known so far. `model` is empty until `ready` has asked a server that was given no model name. */
  readonly info: ModelInfo;
  /** Settles `info` for the next request, or rejects with a `ProviderError`. */
  ready?(signal?: AbortSignal): Promise<void>;
  /** The chat models that its server offers, loaded ones first. */
  list?(signal?: AbortSignal): Promise<ServedModel[]>;
  stream(request: ModelRequest): AsyncIterable<StreamEvent>;
  /** Frees what it holds, such as weights in memory. It may be used again afterwards. */
  dispose?(): Promise<void>;
}
