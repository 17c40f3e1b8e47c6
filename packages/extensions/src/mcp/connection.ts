import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SseError } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  ErrorCode,
  McpError,
  ResultSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { ToolContext } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type JsonObject, ProviderError, untilAborted } from "@pi2/ai";
import { startOf } from "../result-size.ts";
import type { ServerHost, ServerSpec } from "./contract.ts";
import { ProgramTransport } from "./program.ts";
import { remoteTransport } from "./remote.ts";

const START_SECONDS = 30;
const CALL_SECONDS = 300;
const MAX_TOOLS = 5000;
const MAX_PROGRESS_CHARS = 4000;
const GOODBYE_MS = 1000;
/** What a server that knows only SSE answers to a POST. */
const NOT_STREAMABLE = [400, 404, 405];

/** The server no longer knows the session, so it has not run the call. */
export class SessionExpired extends Error {}

interface Listeners {
  onToolsChanged(): void;
  /** It ended unasked, after it had opened. */
  onLost(reason: string): void;
}

/** One session with a server. Its errors are clauses, such as "it exited with code 1". */
export class Connection {
  transport: ServerSpec["transport"];
  readonly #spec: ServerSpec;
  readonly #host: ServerHost;
  readonly #listeners: Listeners;
  #link?: { client: Client; wire: Transport };
  #broken?: string;
  #closing?: Promise<void>;
  #checking = false;

  constructor(spec: ServerSpec, host: ServerHost, listeners: Listeners) {
    this.transport = spec.transport;
    this.#spec = spec;
    this.#host = host;
    this.#listeners = listeners;
  }

  get instructions(): string | undefined {
    return this.#link?.client.getInstructions();
  }

  async open(): Promise<void> {
    const spec = this.#spec;
    try {
      await this.#connect(spec).catch(async (error: unknown) => {
        const mayBeOld = error instanceof StreamableHTTPError && NOT_STREAMABLE.includes(error.code ?? 0);
        if (!mayBeOld || spec.transport !== "http" || this.#closing) throw error;
        await this.#connect({ ...spec, transport: "sse" }).catch(() => Promise.reject(error));
      });
    } catch (error) {
      await this.close();
      throw this.#explained(error, this.#startSeconds);
    }
  }

  /** Each page, unchecked: the SDK would refuse the whole list for one odd schema. One timeout covers them all. */
  async *toolPages(): AsyncGenerator<JsonObject[]> {
    if (!this.#link?.client.getServerCapabilities()?.tools) return;
    const seconds = this.#startSeconds;
    const deadline = performance.now() + seconds * 1000;
    const cursors = new Set<string>();
    for (let params = {}, count = 0; ; ) {
      const timeout = Math.max(1, deadline - performance.now());
      const { tools: page, nextCursor: cursor } = await this.#request("tools/list", params, seconds, { timeout });
      if (!Array.isArray(page)) throw new Error("its list of tools is not a list");
      count += page.length;
      if (Math.max(count, cursors.size) > MAX_TOOLS) throw new Error(`it lists more than ${MAX_TOOLS} tools or pages`);
      yield page.filter(isJsonObject);
      if (typeof cursor !== "string" || cursor === "" || cursors.has(cursor)) return;
      cursors.add(cursor);
      params = { cursor };
    }
  }

  async call(name: string, input: JsonObject, { signal, progress }: ToolContext): Promise<JsonObject> {
    // The SDK never lets go of a signal, so a later abort of the turn would cancel calls that have long ended.
    const own = new AbortController();
    const cancel = () => own.abort("Interrupted.");
    signal.throwIfAborted();
    signal.addEventListener("abort", cancel);
    return this.#request("tools/call", { name, arguments: input }, this.#spec.timeoutSeconds ?? CALL_SECONDS, {
      signal: own.signal,
      resetTimeoutOnProgress: true,
      onprogress: ({ progress: done, total, message = "" }) => {
        const line = this.#host.clean(`${total ? `${done}/${total}` : done} ${message}`);
        progress(`${startOf(line, MAX_PROGRESS_CHARS).trim()}\n`);
      },
    }).finally(() => signal.removeEventListener("abort", cancel));
  }

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  kill(): void {
    if (this.#link?.wire instanceof ProgramTransport) this.#link.wire.kill();
    void this.close();
  }

  get #startSeconds(): number {
    return this.#spec.timeoutSeconds ?? START_SECONDS;
  }

  async #connect(spec: ServerSpec): Promise<void> {
    const wire =
      spec.transport === "stdio"
        ? new ProgramTransport(spec, this.#host, this.#break)
        : remoteTransport(spec, this.#host.env, this.#break);
    // No roots are announced, since a server may take them in place of the folders that its user gave it.
    const client = new Client(this.#host.client, { capabilities: {} });
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.#listeners.onToolsChanged());
    this.#link = { client, wire };
    const timeout = this.#startSeconds * 1000;
    // The SDK's timeout does not cover the wait for an SSE stream.
    await untilAborted(client.connect(wire, { timeout }), AbortSignal.timeout(timeout));
    this.transport = spec.transport;
    client.onerror = (error) => void this.#check(error);
    client.onclose = () => {
      if (!this.#closing || this.#broken) this.#listeners.onLost(this.#explained(new Error("it closed"), 0).message);
    };
  }

  async #request(method: string, params: JsonObject, seconds: number, options?: RequestOptions): Promise<JsonObject> {
    try {
      const timed = { timeout: seconds * 1000, ...options };
      return (await this.#link?.client.request({ method, params }, ResultSchema, timed)) as JsonObject;
    } catch (error) {
      if (options?.signal?.aborted) throw new Error("the user interrupted it, and its effects are unknown");
      const explained = this.#explained(error, seconds);
      throw error instanceof StreamableHTTPError && error.code === 404
        ? new SessionExpired(explained.message)
        : explained;
    }
  }

  /** Over HTTP nothing says that a server has gone, and its calls would wait out their time. So ask it. */
  async #check(error: Error): Promise<void> {
    // The SDK would open the stream again, but that is a new session, which nobody has initialised.
    if (error instanceof SseError) return this.#break("its event stream ended");
    if (this.transport === "stdio" || this.#checking || this.#closing) return;
    this.#checking = true;
    await this.#link?.client.ping().catch((failure: unknown) => {
      const forgotten = failure instanceof StreamableHTTPError && [400, 404].includes(failure.code ?? 0);
      if (forgotten && this.#link?.wire.sessionId) this.#break("it no longer knows this session");
      else if (ProviderError.is(failure)) this.#break(clauseFor(failure, 0));
    });
    this.#checking = false;
  }

  #break = (reason: string): void => {
    if (!this.#closing) this.#broken = reason;
    void this.close();
  };

  async #end(): Promise<void> {
    const wire = this.#link?.wire;
    const goodbye = wire instanceof StreamableHTTPClientTransport && !this.#broken && wire.terminateSession();
    await Promise.race([goodbye, sleep(GOODBYE_MS, undefined, { ref: false })]).catch(() => {});
    await wire?.close();
  }

  #explained(error: unknown, seconds: number): Error {
    const program = this.#link?.wire instanceof ProgramTransport ? this.#link.wire : undefined;
    const reason = this.#broken ?? program?.exit ?? clauseFor(error, seconds);
    return new Error(this.#host.clean(program?.log ? `${reason}. What it printed is in ${program.log}` : reason));
  }
}

function clauseFor(error: unknown, seconds: number): string {
  const timedOut =
    error instanceof McpError
      ? error.code === ErrorCode.RequestTimeout && isJsonObject(error.data) && "timeout" in error.data
      : error instanceof DOMException && error.name === "TimeoutError";
  if (timedOut) return `it did not answer within ${seconds} s. If it needs longer, raise its timeout`;
  const status = error instanceof StreamableHTTPError || error instanceof SseError ? (error.code ?? 0) : 0;
  if (status === 401 || status === 403)
    return `it refused access (HTTP ${status}). Give it a token in its headers; signing in with a browser is not supported`;
  const message = messageOf(error)
    .replace(/^(Streamable HTTP|SSE) error: (Error POSTing to endpoint: )?|\.$/g, "")
    // A server's SDK and ours each put this in front.
    .replace(/^(MCP error -?\d+: )\1/, "$1");
  if (status < 300) return message.replace(/^(Cannot|The) /, (word) => word.toLowerCase());
  // An error page says nothing that its status does not.
  const detail = message.trimStart().startsWith("<") ? "" : message.replace(/\s+/g, " ").slice(0, 300).trim();
  return `it answered HTTP ${status}${detail && `: ${detail}`}`;
}
