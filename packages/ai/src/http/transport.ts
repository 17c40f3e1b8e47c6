import type { Agent, IncomingMessage } from "node:http";
import type { LookupFunction } from "node:net";
import { classifyFailure } from "../classify.ts";
import { ProviderError } from "../provider-error.ts";
import { VERSION } from "../version.ts";
import { shownUrl } from "./address.ts";
import { type Environment, proxyAgent, proxyFor } from "./proxy.ts";

export interface HttpRequest {
  method?: string;
  headers: Record<string, string>;
  /** A text, or its bytes in pieces. */
  body?: string | readonly Uint8Array[];
  signal?: AbortSignal;
  /** @internal In place of the system's resolver. */
  lookup?: LookupFunction;
}

const HOSTED_IDLE_MS = 300_000;
const MAX_ERROR_BYTES = 64 * 1024;
const UNREACHABLE: Record<string, string> = {
  ECONNREFUSED: "nothing is listening there",
  ENOTFOUND: "the host name is unknown",
  EAI_AGAIN: "the host name could not be looked up",
  EHOSTUNREACH: "there is no route to the host",
  ENETUNREACH: "the network is down",
  EADDRNOTAVAIL: "the address is not available",
};

/**
 * HTTP on node:http. Node's own fetch gives up after 300 s whatever it is told, which a local model
 * can take to read a prompt, and before Node 22 it ignores proxies.
 */
export class Transport {
  readonly #env: Environment;
  readonly #idleMs: number;
  readonly #agents: Record<string, Promise<Agent>> = {};

  /** `idleMs`: how long the server may be silent; 0 waits for ever. */
  constructor(env: Environment = {}, idleMs = HOSTED_IDLE_MS) {
    this.#env = env;
    this.#idleMs = idleMs;
  }

  /** @internal The agent that reaches `url` through its proxy, if it has one. */
  async agentFor(url: URL): Promise<Agent | undefined> {
    const proxy = proxyFor(url, this.#env);
    if (!proxy) return undefined;
    this.#agents[url.protocol] ??= proxyAgent(url, proxy);
    return this.#agents[url.protocol];
  }

  /** Resolves to the response, whatever its status. A failure to get one is a `ProviderError`. */
  async open(url: URL, request: HttpRequest): Promise<IncomingMessage> {
    return this.#exchange(url, request, await this.agentFor(url)).catch((error: unknown) => {
      const proxy = proxyFor(url, this.#env);
      throw connectionError(error, proxy ? `the proxy ${proxy.origin}` : url.origin);
    });
  }

  /** Resolves to a successful response. Any other, and any failure to get one, is a `ProviderError`. */
  async send(url: URL, request: HttpRequest): Promise<IncomingMessage> {
    const response = await this.open(url, request);
    const { statusCode: status = 0, headers } = response;
    if (status < 300) return response;
    const body = await readText(response, MAX_ERROR_BYTES).catch(() => "The connection broke.");
    // Following a redirect would hand the key to an address that the user did not choose.
    if (status < 400 && headers.location && URL.canParse(headers.location, url.href)) {
      const target = shownUrl(new URL(headers.location, url));
      throw new ProviderError("other", `${shownUrl(url)} redirects to ${target}. Set the base URL to match.`, {
        status,
        notServed: true,
      });
    }
    throw classifyFailure({ status, headers, body });
  }

  #exchange(url: URL, options: HttpRequest, agent: Agent | undefined): Promise<IncomingMessage> {
    const { method, body, signal, lookup } = options;
    const headers = { "user-agent": `pi2/${VERSION}`, ...options.headers };
    // Importing these as ES modules makes Node load far more than they need.
    const http = process.getBuiltinModule(
      url.protocol === "https:" ? "node:https" : "node:http",
    ) as typeof import("node:http");
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      let response: IncomingMessage | undefined;
      const request = http.request(url, { method, headers, agent, lookup, timeout: this.#idleMs }, (incoming) => {
        response = incoming;
        resolve(incoming);
      });
      // Given the signal itself, Node can fail a socket that is on its way back to the pool, where nobody listens.
      const abort = () => (response ?? request).destroy();
      signal?.addEventListener("abort", abort);
      request.on("close", () => signal?.removeEventListener("abort", abort));
      request.on("timeout", () => {
        if (this.#idleMs === 0) return;
        (response ?? request).destroy(
          new ProviderError("transient", `The server was silent for ${this.#idleMs / 1000} s.`),
        );
      });
      request.on("error", (error: NodeJS.ErrnoException) => {
        // The server closed a kept-alive socket just as we reused it, so it never saw this request.
        if (!response && request.reusedSocket && error.code === "ECONNRESET")
          resolve(this.#exchange(url, options, agent));
        else reject(error);
      });
      if (typeof body !== "object") return void request.end(body);
      request.setHeader(
        "content-length",
        body.reduce((sum, { length }) => sum + length, 0),
      );
      for (const piece of body) request.write(piece);
      request.end();
    });
  }
}

/** At most about `limit` bytes of a body. */
export async function readText(response: IncomingMessage, limit: number): Promise<string> {
  let text = "";
  for await (const chunk of response.setEncoding("utf8")) {
    text += chunk;
    if (text.length > limit) break;
  }
  return text;
}

export function connectionError(error: unknown, peer: string): ProviderError {
  if (ProviderError.is(error)) return error;
  const { code = "", message } = error as NodeJS.ErrnoException;
  const reason = UNREACHABLE[code];
  if (reason) return new ProviderError("transient", `Cannot reach ${peer}: ${reason}.`, { unreachable: true });
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    return new ProviderError("other", `Cannot trust ${peer}: ${message}. For a private CA, set NODE_EXTRA_CA_CERTS.`);
  }
  if (code === "EPROTO") return new ProviderError("other", `${peer} does not speak TLS. Try http:// for https://.`);
  if (code === "ERR_INVALID_CHAR" || code === "ERR_INVALID_HTTP_TOKEN") {
    return new ProviderError("other", `${message}. Check the key and the configured headers for stray characters.`);
  }
  return new ProviderError("transient", `The connection to ${peer} broke (${code || message}).`);
}
