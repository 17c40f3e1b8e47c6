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
import { authorizer, type RequestAuth } from "./access.ts";
import { geminiDecoder } from "./decoder.ts";
import { endpoint } from "./profiles.ts";
import { geminiRequest, OPTIONAL_FIELDS } from "./request.ts";
import { loadSdk } from "./sdk.ts";

const OUR_HEADERS = ["x-goog-api-key", "user-agent"];

/** The SDK writes the request; the key, the connection, the stream and the retries are ours. */
export async function geminiWire(settings: ProviderSettings, info: ModelInfo, signal?: AbortSignal) {
  const sdk = await loadSdk(settings.host, signal);
  const authorize = authorizer(settings);
  const transport = new Transport(settings.env, settings.idleTimeoutMs);
  const optionalFields = new OptionalFields(OPTIONAL_FIELDS);
  const conversationId = Math.random().toString(36).slice(2);

  async function* exchange(request: ModelRequest, grant: RequestAuth, reply: Reply): AsyncGenerator<void> {
    const { profile, extraBody } = settings;
    const base = endpoint(settings, grant.project);
    // OpenCode serves its Gemini models on this wire.
    const session = profile.startsWith("opencode") && {
      "x-opencode-session": encodeURIComponent(request.conversationId ?? conversationId),
    };
    let incoming: IncomingMessage | undefined;

    const fetch = async (address: unknown, init?: RequestInit) => {
      const url = new URL(String(address));
      for (const [name, value] of base.searchParams) url.searchParams.set(name, value);
      const fromSdk = [...new Headers(init?.headers)].filter(([name]) => !OUR_HEADERS.includes(name));
      const headers = { ...Object.fromEntries(fromSdk), ...grant.headers, ...session, ...settings.headers };
      const { signal } = request;
      incoming = await transport.send(url, { method: "POST", headers, body: String(init?.body), signal });
      // Its own reader has no limit, and searches a long event again with each chunk.
      return new Response("");
    };

    const { models } = new sdk.GoogleGenAI({
      apiKey: "unused",
      vertexai: profile === "vertex",
      httpOptions: { baseUrl: base.origin + base.pathname, apiVersion: "", extraBody, fetch },
    });
    await optionalFields.send(geminiRequest(request, info), (params) => models.generateContentStream(params));
    if (!incoming) throw new ProviderError("other", "The SDK made no request.");
    yield* decodeEvents(incoming, reply, geminiDecoder(reply), base.origin);
  }

  return async function* read(request: ModelRequest, reply: Reply): AsyncGenerator<void> {
    const grant = await authorize(request.signal);
    try {
      yield* exchange(request, grant, reply);
    } catch (error) {
      throw explain(error, grant.secret);
    }
  };
}

/** Masks the secret, and adds what only this wire knows. */
function explain(error: unknown, secret: string): unknown {
  if (!ProviderError.is(error)) return error;
  const { message } = error.masking(secret);
  return error.with(message, /thought.signature/i.test(message) ? { rejected: "thinking" } : {});
}
