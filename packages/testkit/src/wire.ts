import type { IncomingHttpHeaders } from "node:http";
import type { Json } from "./json.ts";
import type { Oddity } from "./oddities.ts";
import type { Rules } from "./rule.ts";
import type { Failure, Reply, ReplyUsage, WireName } from "./script.ts";
import type { Service } from "./services.ts";
import type { Signer } from "./signer.ts";

/** One request, with what the server knows as it judges and answers it. */
export interface Exchange {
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
export interface Answer extends Reply {
  text: string;
  calls: { name: string; id?: string; arguments: string }[];
  usage: Required<ReplyUsage>;
  has(oddity: Oddity): boolean;
  /** Cuts text into deltas. */
  cut(text: string): string[];
}

/** One server-sent event. */
export interface Frame {
  event?: string;
  data: Json | string;
}

export interface Wire {
  name: WireName;
  /** How its path ends. */
  path: string;
  rules: Rules;
  /** The keys that a request offers, in the headers that count on this wire. */
  keys(exchange: Exchange): unknown[];
  frames(answer: Answer, exchange: Exchange): Frame[];
  errorFrame(failure: Failure, answer: Answer): Frame;
  /** The request as a prompt cache sees it: its parts in order, without cache marks. */
  prompt(body: Json): string[];
}

export const bearer = (headers: IncomingHttpHeaders): string | undefined =>
  /^Bearer (.+)$/.exec(headers.authorization ?? "")?.[1];

/** A frame whose event name is repeated as its `type`. */
export const typed = (type: string, fields: Json = {}): Frame => ({ event: type, data: { type, ...fields } });
