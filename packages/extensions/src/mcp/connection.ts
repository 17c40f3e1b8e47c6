import { setTimeout as sleep } from "node:timers/promises";
import {
  type Client,
  type ElicitRequestParams,
  type ElicitResult,
  type RequestOptions,
  SseError,
  StreamableHTTPClientTransport,
  specTypeSchemas,
  type Transport,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/client";
import type { ToolContext } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type JsonObject, ProviderError, untilAborted } from "@pi2/ai";
import { startOf } from "../limits.ts";
import type { ServerHost, ServerSpec } from "./contract.ts";
import { NeedsLogin, SessionExpired } from "./errors.ts";
import { clauseFor, rpcErrorOf, statusOf } from "./failure.ts";
import { handshake, type Link } from "./handshake.ts";
import type { Access } from "./oauth/access.ts";
import { Program } from "./program.ts";
import { boundedFetch, remoteTransport } from "./remote.ts";
import { RunningCalls } from "./running-calls.ts";
import { failUnanswered, followTools } from "./stateless.ts";

const START_SECONDS = 30;
const CALL_SECONDS = 300;
const MAX_TOOLS = 5000;
const MAX_PROGRESS_CHARS = 4000;
const GOODBYE_MS = 1000;
/** The longest that a timer can wait. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
/** The SDK reports each round of questions as if the server had made progress. */
const SDK_PROGRESS = /^Fulfilling input required by /;

export interface Call {
  name: string;
  input: JsonObject;
  headers: Record<string, string>;
}

interface Listeners {
  onToolsChanged(): void;
  /** The connection closed unexpectedly, after it had opened. */
  onLost(reason: string): void;
}

/** One session with a server. Its errors are clauses, such as "it exited with code 1". */
export class Connection {
  readonly #spec: ServerSpec;
  readonly #host: ServerHost;
  readonly #listeners: Listeners;
  readonly #access?: Access;
  readonly #calls: RunningCalls;
  /** One for each attempt of the handshake. */
  readonly #wires: Transport[] = [];
  readonly #closed = new AbortController();
  #program?: Program;
  #link?: Link;
  #broken?: string;
  #closing?: Promise<void>;
  #checking = false;

  constructor(spec: ServerSpec, host: ServerHost, listeners: Listeners, access?: Access) {
    this.#spec = spec;
    this.#host = host;
    this.#listeners = listeners;
    this.#access = access;
    this.#calls = new RunningCalls(this.#callSeconds);
  }

  get transport(): ServerSpec["transport"] | undefined {
    return this.#link?.transport;
  }

  get protocol(): string | undefined {
    return this.#link?.client.getNegotiatedProtocolVersion();
  }

  get instructions(): string | undefined {
    return this.#link?.client.getInstructions();
  }

  get takesParamHeaders(): boolean {
    return this.#isStateless && this.transport === "http";
  }

  async open(): Promise<void> {
    const timeout = this.#startSeconds * 1000;
    const isRefusal = (error: unknown) => [401, 403].includes(statusOf(error)) || Boolean(this.#loginNeeded(error));
    const ports = { host: this.#host, dial: this.#dial, prepare: this.#prepare, isRefusal };
    try {
      // The SDK's timeout does not cover the wait for an SSE stream.
      this.#link = await untilAborted(handshake(this.#spec, ports, timeout), AbortSignal.timeout(timeout));
      this.#closed.signal.throwIfAborted();
    } catch (error) {
      await this.close();
      throw this.#explained(this.#loginNeeded(error) ?? error, this.#startSeconds);
    }
    const { client, wire } = this.#link;
    for (const other of this.#wires) if (other !== wire) void other.close();
    client.onclose = () => {
      this.#closed.abort();
      if (!this.#closing || this.#broken) this.#listeners.onLost(this.#explained(new Error("it closed"), 0).message);
    };
    if (this.#isStateless) {
      failUnanswered(this.#link);
      void followTools(this.#link, this.#listeners.onToolsChanged, this.#closed.signal);
    } else client.onerror = (error) => void this.#check(error);
  }

  /** Each page, unchecked. One timeout covers them all. */
  async *toolPages(): AsyncGenerator<JsonObject[]> {
    if (!this.#link?.client.getServerCapabilities()?.tools) return;
    const seconds = this.#startSeconds;
    const deadline = performance.now() + seconds * 1000;
    const cursors = new Set<string>();
    for (let params = {}, count = 0; ; ) {
      const timeout = Math.max(1, deadline - performance.now());
      const { tools: page, nextCursor: cursor } = await this.#request("tools/list", params, { timeout }).catch(
        (error: unknown) => Promise.reject(this.#explained(error, seconds)),
      );
      if (!Array.isArray(page)) throw new Error("its list of tools is not a list");
      count += page.length;
      if (Math.max(count, cursors.size) > MAX_TOOLS) throw new Error(`it lists more than ${MAX_TOOLS} tools or pages`);
      yield page.filter(isJsonObject);
      if (typeof cursor !== "string" || cursor === "" || cursors.has(cursor)) return;
      cursors.add(cursor);
      params = { cursor };
    }
  }

  async call({ name, input, headers }: Call, { signal, progress }: ToolContext): Promise<JsonObject> {
    signal.throwIfAborted();
    return this.#calls.run(async (expired, restart) => {
      const options: RequestOptions = {
        headers,
        signal: AbortSignal.any([signal, expired]),
        timeout: NO_TIMEOUT_MS,
        onprogress: ({ progress: done, total, message = "" }) => {
          restart();
          if (SDK_PROGRESS.test(message)) return;
          const line = this.#host.clean(`${total ? `${done}/${total}` : done} ${message}`);
          progress(`${startOf(line, MAX_PROGRESS_CHARS).trim()}\n`);
        },
      };
      const send = () => this.#request("tools/call", { name, arguments: input }, options);
      try {
        return await send().catch(async (error: unknown) => {
          // In revision 2025-11-25, a server may refuse a call until the user has been to a page.
          if (!(error instanceof UrlElicitationRequiredError) || !this.#host.user) throw error;
          for (const page of error.elicitations) if ((await this.#ask(page, signal)).action !== "accept") throw error;
          return send();
        });
      } catch (error) {
        if (signal.aborted) throw new Error("the user interrupted it, and its effects are unknown");
        const explained = this.#explained(expired.aborted ? expired.reason : error, this.#callSeconds);
        throw statusOf(error) === 404 && !this.#isStateless ? new SessionExpired(explained.message) : explained;
      }
    });
  }

  close(): Promise<void> {
    this.#closed.abort();
    this.#closing ??= this.#end();
    return this.#closing;
  }

  kill(): void {
    this.#program?.kill();
    void this.close();
  }

  get #isStateless(): boolean {
    return this.#link?.client.getProtocolEra() === "modern";
  }

  get #startSeconds(): number {
    return this.#spec.timeoutSeconds ?? START_SECONDS;
  }

  get #callSeconds(): number {
    return this.#spec.timeoutSeconds ?? CALL_SECONDS;
  }

  #dial = (transport: ServerSpec["transport"]): Transport => {
    this.#closed.signal.throwIfAborted();
    const spec = this.#spec;
    if (spec.transport === "stdio") {
      this.#program ??= new Program(spec, this.#host, this.#break);
      return this.#program.transport();
    }
    const fetch = boundedFetch(this.#host.env, this.#break);
    const authorized = this.#access?.authorizing(fetch) ?? fetch;
    const wire = remoteTransport({ ...spec, transport: transport === "sse" ? "sse" : "http" }, authorized);
    this.#wires.push(wire);
    return wire;
  };

  #prepare = (client: Client): void => {
    client.setNotificationHandler("notifications/tools/list_changed", () => this.#listeners.onToolsChanged());
    if (this.#host.user)
      client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) => this.#ask(params, mcpReq.signal));
  };

  async #ask(request: ElicitRequestParams, withdrawn: AbortSignal): Promise<ElicitResult> {
    // A server may ask the user only during a call that the user has allowed.
    if (this.#calls.size === 0) return { action: "decline" };
    return this.#calls.whileAsking(async (ended) =>
      (await import("./elicitation.ts")).elicit(
        request,
        this.#spec.name,
        this.#host,
        AbortSignal.any([withdrawn, ended, this.#closed.signal]),
      ),
    );
  }

  async #request(method: string, params: JsonObject, options: RequestOptions): Promise<JsonObject> {
    return (await this.#link?.client.request({ method, params }, specTypeSchemas.Result, options)) as JsonObject;
  }

  /** Pings the server. Over HTTP there is no sign that it has gone, and its calls would wait until they time out. */
  async #check(error: Error): Promise<void> {
    // The SDK would open the stream again, but that is a new session, which nobody has initialised.
    if (error instanceof SseError) return this.#break("its event stream ended");
    if (this.transport === "stdio" || error instanceof NeedsLogin || this.#checking || this.#closing) return;
    this.#checking = true;
    await this.#link?.client.ping().catch((failure: unknown) => {
      const forgotten = [400, 404].includes(statusOf(failure));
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
    await Promise.all([this.#program, ...this.#wires].map((each) => each?.close()));
    await this.#access?.settled;
  }

  /** An error from an event stream has only its message to go by. */
  #loginNeeded(error: unknown): NeedsLogin | undefined {
    const refusal = this.#access?.refusal;
    return refusal && messageOf(error).includes(refusal.message) ? refusal : undefined;
  }

  #explained(error: unknown, seconds: number): Error {
    const { exit, log } = this.#program ?? {};
    const reason = this.#broken ?? (rpcErrorOf(error) ? undefined : exit) ?? clauseFor(error, seconds);
    if (error instanceof NeedsLogin) return new NeedsLogin(this.#host.clean(error.message), error.challenge);
    return new Error(this.#host.clean(log ? `${reason}. What it printed is in ${log}` : reason));
  }
}
