import type { IncomingHttpHeaders } from "node:http";
import type { Json } from "./json.ts";
import type { Oddity } from "./oddities.ts";
import type { Rules } from "./rule.ts";
import type { ScriptedFailure, ScriptedReply, ScriptedUsage, ScriptedWire } from "./script.ts";
import type { Service } from "./services.ts";
import type { Signer } from "./signer.ts";

/** One request, with what the server knows as it judges and answers it. */
export interface Exchange {
  path: string;
  body: Json;
  headers: IncomingHttpHeaders;
  model: string;
  service: Service;
  /** The id that the server lists. */
  listedModel: string;
  signer: Signer;
  /** For each call or item that was sent after reasoning, that reasoning's id. */
  reasoningOf: Map<string, string>;
}

/** A reply with its defaults filled in. */
export interface Answer extends ScriptedReply {
  text: string;
  calls: { name: string; id?: string; arguments: string }[];
  usage: ScriptedUsage & Required<Pick<ScriptedUsage, "cacheRead" | "cacheWrite" | "reasoning">>;
  has(oddity: Oddity): boolean;
  /** Cuts text into deltas. */
  cut(text: string): string[];
}

/** One event of a stream. */
export interface Frame {
  event?: string;
  data: Json | string;
}

/** How frames become bytes. */
export interface Framing {
  contentType: string;
  encode(frame: Frame, answer: Answer): Buffer;
  /** Cuts a frame's bytes where a careless reader would go wrong. */
  split(bytes: Buffer): Buffer[];
}

export interface Wire {
  name: ScriptedWire;
  /** How its path ends. */
  path: string;
  /** Captures the model's id, where that is in the path and not in the body. */
  modelInPath?: RegExp;
  /** Server-sent events by default. */
  framing?: Framing;
  rules: Rules;
  /** The keys that a request offers, in the headers that count on this wire. */
  keys(exchange: Exchange): unknown[];
  frames(answer: Answer, exchange: Exchange): Frame[];
  /** A failure as it goes out on this wire, where that differs from how it is scripted. */
  failure?(failure: ScriptedFailure): ScriptedFailure;
  errorFrame(failure: ScriptedFailure, answer: Answer): Frame;
  /** The request as a prompt cache sees it: its parts in order, without cache marks. */
  prompt(body: Json): string[];
  /** The indexes of the parts of that prompt which end in a cache mark. */
  marks?(exchange: Exchange): number[];
}

export const bearer = (headers: IncomingHttpHeaders): string | undefined =>
  /^Bearer (.+)$/.exec(headers.authorization ?? "")?.[1];

/** A frame whose event name is repeated as its `type`. */
export const typed = (type: string, fields: Json = {}): Frame => ({ event: type, data: { type, ...fields } });

/** The indexes of the `places` with a `cache_control`. One at the top of the request stands for one on the last. */
export const marksAmong = (places: Json[], atTop: unknown): number[] =>
  places.flatMap((place, index) => (place.cache_control || (atTop && index === places.length - 1) ? index : []));

/** The fields of `usage` in which a service says what it billed. */
export function billedCost({ cost, upstreamCost }: ScriptedUsage, service: Service): Json {
  if (cost === undefined) return {};
  // xAI counts in ten-billionths of a dollar.
  if (service === "grok") return { cost_in_usd_ticks: Math.round(cost * 1e10) };
  if (service !== "openrouter") return {};
  // OpenRouter's "Usage Accounting". It may state the host's cost even where that is part of its own.
  return { cost, is_byok: upstreamCost !== undefined, cost_details: { upstream_inference_cost: upstreamCost ?? cost } };
}

export const EVENT_STREAM = "text/event-stream; charset=utf-8";

const UNKNOWN = typed("vendor.telemetry", { queue_ms: 3 });

/** `ping` is the wire's own keep-alive, where it has one. */
export function serverSentEvents(ping?: Frame): Framing {
  const keepAlive = `: OPENROUTER PROCESSING\n\n${ping ? textOf(ping) : ""}`;
  return {
    contentType: EVENT_STREAM,
    encode(frame, { has }) {
      const filler = (has("keepAlives") ? keepAlive : "") + (has("unknownEvents") ? textOf(UNKNOWN) : "");
      const lineEnd = has("crlf") ? "\r\n" : has("cr") ? "\r" : "\n";
      return Buffer.from((filler + textOf(frame)).replaceAll("\n", lineEnd));
    },
    split,
  };
}

function textOf({ event, data }: Frame): string {
  return `${event ? `event: ${event}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
}

/** Cuts after the first byte of each long character, and after each line end. */
function split(bytes: Buffer): Buffer[] {
  const pieces: Buffer[] = [];
  let start = 0;
  for (const [at, byte] of bytes.entries()) {
    if (byte < 0xc0 && byte !== 0x0d && byte !== 0x0a) continue;
    pieces.push(bytes.subarray(start, at + 1));
    start = at + 1;
  }
  return pieces;
}
