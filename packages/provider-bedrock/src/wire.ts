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
import { Access, type RequestAuth } from "./access.ts";
import { bodyText, createClient } from "./client.ts";
import { ConverseDecoder } from "./decoder.ts";
import { explain, notAStream, streamError } from "./errors.ts";
import { checkedBaseUrl, namedRegion } from "./profile.ts";
import { converseRequest, OPTIONAL_FIELDS } from "./request.ts";
import type { Sdk } from "./sdk.ts";

/** As on the other wires. The SDK would gather a frame of up to 4 GB. */
const MAX_EVENT_BYTES = 64 * 1024 * 1024;

/** The SDK writes and signs the request, and parses the frames; the connection and the retries are ours. */
export class ConverseWire {
  readonly #sdk: Sdk;
  readonly #settings: ProviderSettings;
  readonly #info: ModelInfo;
  readonly #transport: Transport;
  readonly #access: Access;
  readonly #optionalFields = new OptionalFields(OPTIONAL_FIELDS);

  constructor(sdk: Sdk, settings: ProviderSettings, info: ModelInfo) {
    this.#sdk = sdk;
    this.#settings = settings;
    this.#info = info;
    this.#transport = new Transport(settings.env, settings.idleTimeoutMs);
    this.#access = new Access(sdk, settings, this.#transport);
  }

  async *read(request: ModelRequest, reply: Reply): AsyncGenerator<void> {
    const grant = await this.#access.grant(namedRegion(this.#settings, this.#info.model), request.signal);
    try {
      yield* this.#exchange(request, grant, reply);
    } catch (error) {
      throw explain(error, grant.secrets);
    }
  }

  async *#exchange(request: ModelRequest, grant: RequestAuth, reply: Reply): AsyncGenerator<void> {
    let response: { incoming: IncomingMessage; peer: string } | undefined;
    let sinceEvent = 0;
    async function* limited(body: AsyncIterable<Buffer>) {
      for await (const bytes of body) {
        sinceEvent += bytes.length;
        if (sinceEvent > MAX_EVENT_BYTES) throw new ProviderError("other", "The server sent an event of over 64 MB.");
        yield bytes;
      }
    }
    const config = { ...grant.config, endpoint: checkedBaseUrl(this.#settings) };
    const client = createClient(this.#sdk, config, async (url, signed) => {
      // Added after the signature, since a gateway may take its own headers out again.
      const headers = { ...signed.headers, ...this.#settings.headers };
      const incoming = await this.#transport.send(url, { ...signed, headers, signal: request.signal });
      response = { incoming, peer: url.origin };
      const type = incoming.headers["content-type"] ?? "";
      // The SDK would take the first four letters for a frame's length, and allocate that much.
      if (/^text\/|json/.test(type)) throw notAStream(type);
      const body = Readable.from(limited(incoming), { objectMode: false });
      return Object.assign(body, { statusCode: incoming.statusCode, headers: incoming.headers });
    });

    const decoder = new ConverseDecoder(reply);
    try {
      const { stream = [] } = await this.#optionalFields.send(converseRequest(request, this.#info), (input) =>
        client.send(this.#command(input)),
      );
      for await (const event of stream) {
        sinceEvent = 0;
        yield decoder.event(event);
      }
    } catch (error) {
      if (!response) throw error;
      // Proxies may drop the connection early; the reply is complete once it has a stop reason.
      if (!reply.ending) throw streamError(error, response.peer);
    } finally {
      response?.incoming.destroy();
    }
  }

  #command(input: ConverseStreamRequest): ConverseStreamCommand {
    const command = new this.#sdk.ConverseStreamCommand(input);
    const { extraBody } = this.#settings;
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
}

function merged(body: JsonObject, extra: JsonObject): JsonObject {
  const changed = Object.entries(extra).map(([key, value]) => {
    const own = body[key];
    return [key, isJsonObject(own) && isJsonObject(value) ? merged(own, value) : value];
  });
  return { ...body, ...Object.fromEntries(changed) };
}
