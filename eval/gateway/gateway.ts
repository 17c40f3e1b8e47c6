// An agent's only way out of its sandbox. It adds the key, counts what is spent, and sees when the provider fails, in
// the same way for every agent.
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { isLocal } from "../../packages/ai/src/http/address.ts";
import { classifyFailure, costOf, type ProviderError, Transport, type Usage } from "../../packages/ai/src/index.ts";
import { messageOf } from "../../packages/ai/src/text/index.ts";
import { PLACEHOLDER, type Upstream } from "./upstream.ts";
import { readReply } from "./usage.ts";

/** One request to a model. */
export interface Exchange {
  /** Missing if the provider refused it. */
  usage?: Usage;
  /** In USD; null if the model has no price. */
  cost: number | null;
  /** How the provider failed, if through no fault of the agent. */
  outage?: string;
  /** By `performance.now()`. */
  began: number;
}

export interface GatewayOptions {
  upstreams: Upstream[];
  redact(text: string): string;
  /** Why no more requests may be made, if that is so. `priced`: the model that is asked for has a price. */
  objection(priced: boolean): string | undefined;
  onExchange(exchange: Exchange): void;
}

const INFERENCE =
  /\/(chat\/completions|responses(\/compact)?|messages|converse(-stream)?)$|:(streamG|g)enerateContent$/;
/** What a client may ask about a model. Anything else that the key could do is refused. */
const LOOKUP = /\/models(\/.*)?$|\/(props|version|health|count_tokens|api\/(tags|ps|show))$/;
const NOT_PASSED = /^(host|connection|keep-alive|proxy-.*|content-length|transfer-encoding|accept-encoding|upgrade)$/;
const CHARACTERS_PER_TOKEN = 4;
/** A hosted service that leaves a request unanswered for this long is down. */
const SILENCE_MS = 120_000;
const transport = new Transport(process.env, 0);

const passed = (headers: IncomingMessage["headers"]) =>
  Object.entries(headers).flatMap(([name, value]) => (NOT_PASSED.test(name) ? [] : [[name, String(value)] as const]));

function refuse(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) return void response.destroy();
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
}

const outageOf = (error: ProviderError) =>
  (error.kind !== "overflow" && error.kind !== "other") || error.notServed ? error.message : undefined;

/** The request without the provider's own web tools, which could find the answer, and the model that it names. */
function readRequest(body: Buffer, path: string): { body: Buffer; model: string } {
  const fields: { model?: unknown; tools?: unknown } = Object(JSON.parse(body.toString()));
  const model = String(fields.model ?? decodeURIComponent(/\/models?\/([^/:]+)/.exec(path)?.[1] ?? ""));
  const all = Array.isArray(fields.tools) ? fields.tools : [];
  const tools = all.filter((tool) => !/^(web_search|web_fetch|mcp)/.test(String(Object(tool).type)));
  return { model, body: tools.length < all.length ? Buffer.from(JSON.stringify({ ...fields, tools })) : body };
}

async function relay(request: IncomingMessage, response: ServerResponse, options: GatewayOptions): Promise<void> {
  const asked = new URL(request.url ?? "/", `http://${request.headers.host}`);
  const upstream = options.upstreams.find(({ url, port }) => [url?.host, `127.0.0.1:${port}`].includes(asked.host));
  const isInference = request.method === "POST" && INFERENCE.test(asked.pathname);
  const isLookup = /^(GET|POST)$/.test(request.method ?? "") && LOOKUP.test(asked.pathname);
  if (!upstream?.url || !(isInference || isLookup))
    return refuse(response, 404, "Only the model can be reached from here.");

  const received = await buffer(request);
  const { body, model } = isInference ? readRequest(received, asked.pathname) : { body: received, model: "" };
  const price = isInference ? await upstream.priceOf(model) : undefined;
  const objection = isInference && options.objection(price !== undefined || !!upstream.quirks.statesCost);
  if (objection) return refuse(response, 402, objection);

  const { url, key } = upstream;
  const headers = passed(request.headers).flatMap(([name, value]) => {
    const isKey = /^(authorization|(x-)?(goog-)?api-key)$/.test(name);
    return !isKey ? [[name, value]] : key ? [[name, value.replace(PLACEHOLDER, () => key)]] : [];
  });
  const hangUp = new AbortController();
  response.on("close", () => response.writableFinished || hangUp.abort());
  if (response.destroyed) return;

  const began = performance.now();
  let heard = began;
  const chunks: Buffer[] = [];
  let [accepted, outage]: [boolean, string?] = [false];
  try {
    const reply = await transport.open(new URL(url.origin + asked.pathname + asked.search), {
      method: request.method,
      headers: { ...Object.fromEntries(headers), ...upstream.headers },
      body: body.length > 0 ? [body] : undefined,
      signal: hangUp.signal,
    });
    const { statusCode: status = 502 } = reply;
    accepted = status < 300;
    response.writeHead(status, Object.fromEntries(passed(reply.headers)));
    if (accepted) {
      response.flushHeaders();
      for await (const chunk of reply) {
        heard = performance.now();
        chunks.push(chunk);
        response.write(chunk);
      }
    } else {
      // A service may quote the key that it refuses.
      const said = options.redact(await text(reply));
      outage = outageOf(classifyFailure({ status, headers: reply.headers, body: said }));
      response.write(said);
    }
  } catch (error) {
    const wasSilent = !isLocal(url) && performance.now() - heard > SILENCE_MS;
    outage = !hangUp.signal.aborted ? options.redact(messageOf(error)) : wasSilent ? "It fell silent." : undefined;
    // The provider bills a request that it has read, even if nobody waits for the answer.
    accepted ||= hangUp.signal.aborted && !wasSilent;
    refuse(response, 502, outage ?? "");
  }

  if (isInference) {
    const reply = Buffer.concat(chunks).toString();
    const read = readReply(reply, !!upstream.quirks.statesCost);
    if (read.error) outage = outageOf(classifyFailure({ body: options.redact(JSON.stringify(read.error)) }));
    else if (accepted && !hangUp.signal.aborted && !read.isWhole && !upstream.quirks.emptyStreamIsOverflow) {
      outage ??= "Its reply broke off.";
    }
    // A reply that was cut off states no usage. Each of its events is about a token.
    const [input, output] = [Math.ceil(body.length / CHARACTERS_PER_TOKEN), reply.match(/^data:/gm)?.length ?? 0];
    const usage = read.usage ?? (accepted ? { input, output, cacheRead: 0, cacheWrite: 0 } : undefined);
    const cost = !usage ? 0 : price ? costOf(usage, price) : (usage.cost ?? null);
    options.onExchange({ usage, cost, outage, began });
  }
  response.end();
}

/** Listens on a socket in a folder of its own. `close` waits until every request has been counted. */
export async function startGateway(options: GatewayOptions): Promise<{ socket: string; close(): Promise<void> }> {
  const folder = await mkdtemp(join(tmpdir(), "pi2-eval-"));
  const socket = join(folder, "gateway");
  const open = new Set<Promise<void>>();
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    const done = relay(request, response, options)
      .catch((error) => refuse(response, 400, options.redact(messageOf(error))))
      .finally(() => open.delete(done));
    open.add(done);
  });
  await once(server.listen(socket), "listening");
  return {
    socket,
    async close() {
      server.close().closeAllConnections();
      await Promise.all(open);
      await rm(folder, { recursive: true, force: true });
    },
  };
}
