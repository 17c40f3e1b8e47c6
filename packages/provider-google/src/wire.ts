import type { IncomingMessage } from "node:http";
import {
  decodeEvents,
  type ModelInfo,
  type ModelRequest,
  OptionalFields,
  ProviderError,
  type ProviderSettings,
  type Reply,
  Transport,
} from "@pi2/ai";
import { Access, type RequestAuth } from "./access.ts";
import { type Chunk, GeminiDecoder } from "./decoder.ts";
import { endpoint } from "./profiles.ts";
import { geminiRequest, OPTIONAL_FIELDS } from "./request.ts";
import type { Sdk } from "./sdk.ts";

const OUR_HEADERS = ["x-goog-api-key", "user-agent"];

/** The SDK writes the request; the key, the connection, the stream and the retries are ours. */
export class GeminiWire {
  readonly #sdk: Sdk;
  readonly #settings: ProviderSettings;
  readonly #info: ModelInfo;
  readonly #access: Access;
  readonly #transport: Transport;
  readonly #optionalFields = new OptionalFields(OPTIONAL_FIELDS);
  readonly #conversationId = Math.random().toString(36).slice(2);

  constructor(sdk: Sdk, settings: ProviderSettings, info: ModelInfo) {
    this.#sdk = sdk;
    this.#settings = settings;
    this.#info = info;
    this.#access = new Access(settings);
    this.#transport = new Transport(settings.env, settings.idleTimeoutMs);
  }

  async *read(request: ModelRequest, reply: Reply): AsyncGenerator<void> {
    const grant = await this.#access.grant(request.signal);
    try {
      yield* this.#exchange(request, grant, reply);
    } catch (error) {
      throw explain(error, grant.secret);
    }
  }

  async *#exchange(request: ModelRequest, grant: RequestAuth, reply: Reply): AsyncGenerator<void> {
    const { profile, extraBody } = this.#settings;
    const base = endpoint(this.#settings, grant.project);
    // OpenCode serves its Gemini models on this wire.
    const session = profile.startsWith("opencode") && {
      "x-opencode-session": encodeURIComponent(request.conversationId ?? this.#conversationId),
    };
    let incoming: IncomingMessage | undefined;

    const fetch = async (address: unknown, init?: RequestInit) => {
      const url = new URL(String(address));
      for (const [name, value] of base.searchParams) url.searchParams.set(name, value);
      const fromSdk = [...new Headers(init?.headers)].filter(([name]) => !OUR_HEADERS.includes(name));
      const headers = { ...Object.fromEntries(fromSdk), ...grant.headers, ...session, ...this.#settings.headers };
      const { signal } = request;
      incoming = await this.#transport.send(url, { method: "POST", headers, body: String(init?.body), signal });
      // Its own reader has no limit, and searches a long event again with each chunk.
      return new Response("");
    };

    const { models } = new this.#sdk.GoogleGenAI({
      apiKey: "unused",
      vertexai: profile === "vertex",
      httpOptions: { baseUrl: base.origin + base.pathname, apiVersion: "", extraBody, fetch },
    });
    await this.#optionalFields.send(geminiRequest(request, this.#info), (params) =>
      models.generateContentStream(params),
    );
    if (!incoming) throw new ProviderError("other", "The SDK made no request.");
    const decoder = new GeminiDecoder(reply);
    yield* decodeEvents(incoming, reply, (chunk: Chunk) => decoder.chunk(chunk), base.origin);
  }
}

/** Masks the secret, and adds what only this wire knows. */
function explain(error: unknown, secret: string): unknown {
  if (!ProviderError.is(error)) return error;
  const { message } = error.masking(secret);
  return error.with(message, /thought.signature/i.test(message) ? { rejected: "thinking" } : {});
}
