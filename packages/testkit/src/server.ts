import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import { unescape as decodePath } from "node:querystring";
import { buffer } from "node:stream/consumers";
import { discover } from "./discovery.ts";
import { openaiBody } from "./error-bodies.ts";
import { object, parse, string } from "./json.ts";
import { sendFailure } from "./playback.ts";
import type { ReceivedRequest, ScriptedFailure, Step } from "./script.ts";
import { ScriptedModel } from "./scripted-model.ts";
import { refusals, type Service } from "./services.ts";
import { bearer } from "./wire.ts";
import { WIRES } from "./wires.ts";

export interface ServerOptions {
  script?: Step[];
  /** Whose rules apply on top of the wire's. "generic", the default, has those that a portable client must obey. */
  service?: Service;
  /** False answers a request that breaks the rules, as a forgiving server would. */
  strict?: boolean;
  /** When set, any other key gets the service's auth error. */
  apiKey?: string;
  /** The id that discovery lists; "mock" by default. */
  model?: string;
  /** When set, a larger request overflows, at about four bytes a token. */
  contextWindow?: number;
  /** False makes LM Studio, Ollama and llama.cpp's router report no loaded size before the first model request. */
  loaded?: boolean;
  /** True reports cache reads and writes, for a request that has what the service's prompt cache needs. */
  cache?: boolean;
  tls?: { key: string | Buffer; cert: string | Buffer };
}

export interface TestServer {
  readonly origin: string;
  /** `origin` and "/v1". */
  readonly url: string;
  /** Model requests, in order. */
  readonly requests: ReceivedRequest[];
  /** The message for each request that broke a rule. A wrong key or an overflow breaks none. */
  readonly rejections: string[];
  /** The paths of all other requests. */
  readonly probes: string[];
  /** How many steps are yet to be played. A refused request uses none. */
  readonly remaining: number;
  /** Appends to the script. */
  play(...steps: Step[]): void;
  /** Ends open connections too. */
  close(): Promise<void>;
}

/** Starts a scripted model server on a free loopback port. */
export async function startServer(options: ServerOptions = {}): Promise<TestServer> {
  const { service = "generic", model = "mock", apiKey, contextWindow, loaded = true, strict = true, tls } = options;
  const scripted = new ScriptedModel({ service, model, apiKey, contextWindow, strict, cache: options.cache ?? false });
  for (const step of options.script ?? []) scripted.script.push(step);
  const requests: ReceivedRequest[] = [];
  const probes: string[] = [];

  function probe({ headers, url = "" }: IncomingMessage, path: string): ScriptedFailure {
    probes.push(path);
    const keys = [bearer(headers), headers["x-api-key"], headers["api-key"]];
    if (apiKey !== undefined && !keys.includes(apiKey)) return refusals(service, "chat").auth;
    const body = discover(service, path, {
      model,
      contextWindow,
      loaded: loaded || requests.length > 0,
      query: new URLSearchParams(url.split("?")[1]),
    });
    return body ? { status: 200, body } : { status: 404, body: openaiBody(404, `Unknown request URL: ${path}`) };
  }

  async function route(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const closed = new Promise<void>((resolve) => response.on("close", resolve));
    const { method, headers, url = "/" } = incoming;
    const [path = url] = url.split("?");
    const times = { received: 0 };
    const bytes = await buffer(incoming.once("end", () => (times.received = performance.now())));
    const wire = method === "POST" && Object.values(WIRES).find((candidate) => path.endsWith(candidate.path));
    if (!wire) return sendFailure(response, probe(incoming, path));
    const body = object(parse(bytes.toString()));
    const named = wire.modelInPath ? decodePath(wire.modelInPath.exec(path)?.[1] ?? "") : string(body.model);
    const request = { wire: wire.name, path: url, model: named, headers, body, bytes: bytes.length, closed, times };
    requests.push(request);
    await scripted.answer(request, response);
  }

  // A step that throws, as one with a failed assertion does, must reach the test and not be retried.
  const errors: unknown[] = [];
  const listener: RequestListener = (incoming, response) =>
    route(incoming, response).catch((error: unknown) => {
      if (incoming.complete) errors.push(error);
      if (response.headersSent) response.destroy();
      else sendFailure(response, { status: 400, body: openaiBody(400, `The test server's step failed: ${error}`) });
    });

  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  // An idle connection that the server closes can race with the client's next request.
  server.keepAliveTimeout = 0;
  const sockets = new Set<Socket>();
  server.on("connection", (socket: Socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    origin,
    url: `${origin}/v1`,
    requests,
    probes,
    get rejections() {
      return requests.flatMap((request) => request.rejection ?? []);
    },
    get remaining() {
      return scripted.script.length;
    },
    play: (...steps) => void scripted.script.push(...steps),
    async close() {
      const stopped = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await stopped;
      if (errors.length > 0) throw errors.splice(0)[0];
    },
  };
}
