import type { IncomingMessage } from "node:http";
import type { Connection } from "../connection.ts";
import type { ModelRequest } from "../contract.ts";
import { shownUrl } from "../http/address.ts";
import type { OptionalField } from "../optional-fields.ts";
import type { Quirks } from "../profiles.ts";
import { ProviderError } from "../provider-error.ts";
import type { Reply } from "../reply.ts";
import { decodeEvents } from "./decode-events.ts";
import { EncodedList } from "./encoded-list.ts";

/** What both SDKs' clients are built with. Retries, timeouts and the key are ours, so the SDK gets none. */
interface ClientOptions {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
  maxRetries: 0;
  timeout: number;
  logLevel: "off";
}

export interface Wire<Body extends object = object> {
  body(request: ModelRequest, connection: Connection): Body;
  /** The list of messages goes through `hold`. */
  send(body: Body, client: ClientOptions, hold: EncodedList["hold"]): Promise<unknown>;
  decoder(reply: Reply, connection: Connection): Decoder;
}

export interface Decoder {
  event(event: object): void;
  /** Called when no more events will come. */
  end?(): void;
}

// The SDKs also add headers from their own environment variables, which are not meant for whatever server this is.
const SDK_HEADERS = ["accept", "content-type", "anthropic-version"];
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** All that an SDK needs of a response whose body we read ourselves. A real one would load Node's whole `fetch`. */
const ACCEPTED = { ok: true, status: 200, url: "", headers: new Map(), body: null } as unknown as Response;

/** Makes one request and decodes its stream into `reply`, yielding after each chunk. */
export async function* exchange(wire: Wire, request: ModelRequest, connection: Connection, reply: Reply) {
  const { optionalFields, extraBody = {} } = connection;
  // The user's fields go in last, so that none of them is ever left out.
  const own = Object.entries(wire.body(request, connection)).filter(([key]) => !Object.hasOwn(extraBody, key));
  const incoming = await optionalFields.send(Object.fromEntries(own), (body) =>
    EncodedList.lend(request.messages, (list) =>
      open(wire, { ...body, ...extraBody }, connection, list, request.signal),
    ),
  );
  const decoder = wire.decoder(reply, connection);
  const decode = (event: object) => {
    const cost = billedCost(event, connection.quirks) ?? reply.usage.cost;
    decoder.event(event);
    reply.usage.cost = cost;
  };
  yield* decodeEvents(incoming, reply, decode, connection.baseUrl.origin);
  decoder.end?.();
}

async function open(wire: Wire, body: object, connection: Connection, list: EncodedList, signal?: AbortSignal) {
  const { baseUrl, transport } = connection;
  let sent: Promise<IncomingMessage> | undefined;

  const fetch: ClientOptions["fetch"] = async (address, init = {}) => {
    const url = Object.assign(new URL(String(address)), { search: baseUrl.search });
    const fromSdk = [...(init.headers as Headers)].filter(([name]) => SDK_HEADERS.includes(name));
    const headers = { ...Object.fromEntries(fromSdk), ...connection.headers };
    sent = transport.send(url, {
      method: init.method,
      headers,
      body: list.fillIn(String(init.body)),
      signal,
    });
    await sent;
    return ACCEPTED;
  };

  const client = { baseURL: shownUrl(baseUrl), apiKey: "unused", fetch, timeout: LONGEST_TIMER_MS };
  try {
    await wire.send(body, { ...client, maxRetries: 0, logLevel: "off" }, (items) => list.hold(items));
    if (!sent) throw new ProviderError("other", "The SDK made no request.");
    return await sent;
  } catch (error) {
    // The SDKs wrap whatever `fetch` throws; the transport's own error is the classified one.
    await sent;
    throw error;
  }
}

interface BilledUsage {
  /** xAI's, in ten-billionths of a dollar. */
  cost_in_usd_ticks?: unknown;
  cost?: unknown;
  is_byok?: unknown;
  cost_details?: { upstream_inference_cost?: unknown } | null;
}

/** In USD, what an event of any of the wires says that the request cost. */
function billedCost(
  event: { usage?: BilledUsage | null; response?: { usage?: BilledUsage | null } },
  quirks: Quirks,
): number | undefined {
  const usage = event.usage ?? event.response?.usage;
  if (!usage) return undefined;
  const { cost_in_usd_ticks: ticks, cost, is_byok, cost_details } = usage;
  if (typeof ticks === "number") return ticks / 1e10;
  if (!quirks.statesCost || typeof cost !== "number") return undefined;
  // With the user's own key, OpenRouter bills only its fee, and the host behind it bills the rest.
  const upstream = is_byok ? cost_details?.upstream_inference_cost : 0;
  return typeof upstream === "number" ? cost + upstream : undefined;
}

const named = (key: string): OptionalField => ({ refusal: new RegExp(`\\b${key}\\b`), paths: [key] });

/** A refusal that names a message is about replayed thinking, not about the thinking setting. */
const aboutSetting = (words: string) => new RegExp(`^(?!.*\\b(messages|input)[.[]\\d).*(${words})`, "i");

const EFFORT = ["reasoning_effort", "reasoning.effort", "output_config", "chat_template_kwargs.reasoning_effort"];

/** What the three wires send that a request can do without. The narrower remedy comes first. */
export const OPTIONAL_FIELDS: readonly OptionalField[] = [
  { refusal: /stream_options|include_usage/, paths: ["stream_options"] },
  named("prompt_cache_key"),
  named("temperature"),
  named("tool_stream"),
  { refusal: /eager_input_streaming/, paths: ["tools.*.eager_input_streaming"] },
  {
    refusal: /cache_control/,
    paths: ["cache_control", "system.*.cache_control", "messages.*.content.*.cache_control"],
  },
  // A deployment's name can hide that it is one of OpenAI's reasoning models.
  {
    refusal: /use .max_completion_tokens. instead/i,
    paths: ["max_tokens"],
    instead: ({ max_tokens }) => ({ max_completion_tokens: max_tokens }),
  },
  // DeepSeek, Kimi and older Claude models will not think on from tool calls that were made without thinking.
  {
    refusal: /must be passed back to the API|reasoning_content is missing|expected .thinking. or/i,
    paths: EFFORT,
    instead: () => ({ thinking: { type: "disabled" } }),
    scope: "request",
  },
  {
    refusal: /messages.*reasoning.*(unsupported|not permitted)/i,
    paths: ["messages.*.reasoning_content", "messages.*.reasoning"],
  },
  { refusal: /reasoning.summar/, paths: ["reasoning.summary"] },
  { refusal: /encrypted.content|['"(]include['")]/i, paths: ["include"] },
  { refusal: /chat_template/, paths: ["chat_template_kwargs"] },
  // A model that refuses one level of reasoning may well take another.
  { refusal: /effort|output_config/i, paths: EFFORT, scope: "value" },
  {
    refusal: aboutSetting("reasoning|thinking"),
    paths: [...EFFORT, "reasoning", "thinking", "include"],
    scope: "value",
  },
];
