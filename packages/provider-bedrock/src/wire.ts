import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import type { ConverseStreamCommand, ConverseStreamRequest } from "@aws-sdk/client-bedrock-runtime";
import {
  isJsonObject,
  type JsonObject,
  type ModelInfo,
  type ModelRequest,
  OptionalFields,
  ProviderError,
  type ProviderSettings,
  type Reply,
  Transport,
} from "@pi2/ai";
import { authorizer, type RequestAuth } from "./access.ts";
import { converseDecoder, streamError } from "./decoder.ts";
import { checkedBaseUrl, namedRegion } from "./profile.ts";
import { converseRequest, OPTIONAL_FIELDS } from "./request.ts";
import { bodyText, createClient, loadSdk } from "./sdk.ts";

/** As on the other wires. The SDK would gather a frame of up to 4 GB. */
const MAX_EVENT_BYTES = 64 * 1024 * 1024;

/** The SDK writes and signs the request, and parses the frames; the connection and the retries are ours. */
export async function converseWire(settings: ProviderSettings, info: ModelInfo, signal?: AbortSignal) {
  const sdk = await loadSdk(settings.host, signal);
  const transport = new Transport(settings.env, settings.idleTimeoutMs);
  const authorize = authorizer(sdk, settings, transport);
  const optionalFields = new OptionalFields(OPTIONAL_FIELDS);

  async function* exchange(request: ModelRequest, grant: RequestAuth, reply: Reply): AsyncGenerator<void> {
    let response: { incoming: IncomingMessage; peer: string } | undefined;
    let sinceEvent = 0;
    async function* limited(body: AsyncIterable<Buffer>) {
      for await (const bytes of body) {
        sinceEvent += bytes.length;
        if (sinceEvent > MAX_EVENT_BYTES) throw new ProviderError("other", "The server sent an event of over 64 MB.");
        yield bytes;
      }
    }
    const config = { ...grant.config, endpoint: checkedBaseUrl(settings) };
    const client = createClient(sdk, config, async (url, signed) => {
      // Added after the signature, since a gateway may take its own headers out again.
      const headers = { ...signed.headers, ...settings.headers };
      const incoming = await transport.send(url, { ...signed, headers, signal: request.signal });
      response = { incoming, peer: url.origin };
      const type = incoming.headers["content-type"] ?? "";
      // The SDK would take the first four letters for a frame's length, and allocate that much.
      if (/^text\/|json/.test(type))
        throw new ProviderError("other", `The server answered with ${type}, not a stream; check the base URL.`, {
          notServed: type.includes("html"),
        });
      const body = Readable.from(limited(incoming), { objectMode: false });
      return Object.assign(body, { statusCode: incoming.statusCode, headers: incoming.headers });
    });

    const decode = converseDecoder(reply);
    try {
      const { stream = [] } = await optionalFields.send(converseRequest(request, info), (input) =>
        client.send(commandFor(input)),
      );
      for await (const event of stream) {
        sinceEvent = 0;
        yield decode(event);
      }
    } catch (error) {
      if (!response) throw error;
      // Proxies may drop the connection early; the reply is complete once it has a stop reason.
      if (!reply.ending) throw streamError(error, response.peer);
    } finally {
      response?.incoming.destroy();
    }
  }

  function commandFor(input: ConverseStreamRequest): ConverseStreamCommand {
    const command = new sdk.ConverseStreamCommand(input);
    const { extraBody } = settings;
    if (!extraBody) return command;
    // The SDK drops fields that it does not know, so these go in once it has written the body, and before it signs.
    command.middlewareStack.add(
      (next) => (args) => {
        const written = args.request as { body: string | Uint8Array };
        written.body = JSON.stringify(merged(JSON.parse(bodyText(written.body)), extraBody));
        return next(args);
      },
      { step: "build", priority: "high" },
    );
    return command;
  }

  return async function* read(request: ModelRequest, reply: Reply): AsyncGenerator<void> {
    const grant = await authorize(namedRegion(settings, info.model), request.signal);
    try {
      yield* exchange(request, grant, reply);
    } catch (error) {
      // The answer to a bad signature quotes the secrets.
      throw ProviderError.is(error) ? error.masking(...grant.secrets) : error;
    }
  };
}

function merged(body: JsonObject, extra: JsonObject): JsonObject {
  const changed = Object.entries(extra).map(([key, value]) => {
    const own = body[key];
    return [key, isJsonObject(own) && isJsonObject(value) ? merged(own, value) : value];
  });
  return { ...body, ...Object.fromEntries(changed) };
}
