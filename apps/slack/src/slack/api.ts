// Calls of the Web API, within its rate limits and through failures.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "@pi2/sdk";
import {
  type FetchFunction,
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
  type WebClientOptions,
} from "@slack/web-api";
import { fetch, type RequestInit } from "undici";
import type { Network } from "./network.ts";
import { type Priority, type Rate, RateLimit } from "./rate-limit.ts";

const TIER_3 = { calls: 50, ms: 60_000 };
const TIER_4 = { calls: 100, ms: 60_000 };
const RATES = {
  "auth.test": TIER_4,
  "chat.delete": TIER_3,
  "chat.postEphemeral": TIER_4,
  /** For each channel. */
  "chat.postMessage": { calls: 1, ms: 1000 },
  "chat.update": { ...TIER_3, idleGapMs: 2000 },
  "conversations.history": TIER_3,
  "conversations.replies": TIER_3,
  "files.completeUploadExternal": TIER_4,
  "files.getUploadURLExternal": TIER_4,
  "users.conversations": TIER_3,
  "users.info": TIER_4,
} satisfies Record<string, Rate>;
type Method = keyof typeof RATES;

const TIMEOUT_MS = 30_000;
/** Slack's own failures. They get a few tries, since the call itself may be their cause. */
const SERVER_ERROR = /^(internal_error|fatal_error|service_unavailable|request_timeout)$/;
export const BAD_TOKEN = /^(invalid_auth|not_authed|not_allowed_token_type|token_(revoked|expired)|account_inactive)$/;

export interface CallOptions<Value> {
  priority?: Priority;
  /** Withdraws the call while it waits for its turn. */
  signal?: AbortSignal;
  /** For chat.postMessage. */
  channel?: string;
  /** How often to try if no answer comes. By default, until one does. */
  tries?: number;
  /** For a call that must not take effect twice: after a try with no answer, finds what that try did, if anything. */
  findEffect?(): Promise<Value | undefined>;
}

export class Refused extends UsageError {
  readonly reason: string;
  constructor(method: string, reason: string) {
    super(`Slack refused ${method}: ${reason}.`);
    this.reason = reason;
  }
}

const nothing = () => {};
/** What matters reaches us as an error, and the SDKs' own lines would go to stdout. */
export const SILENT: Logger = {
  ...{ debug: nothing, info: nothing, warn: nothing, error: nothing, setLevel: nothing, setName: nothing },
  getLevel: () => LogLevel.ERROR,
};

export function clientOptions(network: Network): WebClientOptions {
  return {
    slackApiUrl: network.api.href,
    fetch: ((url, init) => fetch(url, { ...(init as RequestInit), dispatcher: network })) as FetchFunction,
    timeout: TIMEOUT_MS,
    // The SDK would repeat a post that may have arrived, and hold up every method for the limit of one.
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
}

/** Slack's word for what was wrong, if it was Slack that answered. */
export function reasonOf(error: unknown): string | undefined {
  return error instanceof WebAPIPlatformError && /^\w+$/.test(error.data.error) ? error.data.error : undefined;
}

/** The innermost cause, since those around it only say that a request failed. */
export function causeOf(error: unknown): string {
  if (error instanceof WebAPIPlatformError) return reasonOf(error) ?? "the answer is not from Slack's API";
  if (!(error instanceof Error)) return String(error);
  if (error.cause instanceof Error && !(error instanceof UsageError)) return causeOf(error.cause);
  return error.message || (error as NodeJS.ErrnoException).code || error.name;
}

export interface ApiOptions {
  token: string;
  network: Network;
  /** How many times faster than real time Slack's limits run: 1, except in a simulation. */
  speed: number;
  log(line: string): void;
  onBadToken(reason: string): void;
}

export class Api {
  readonly #web: WebClient;
  readonly #options: ApiOptions;
  readonly #limits = new Map<string, RateLimit>();
  readonly #closing = new AbortController();

  constructor(options: ApiOptions) {
    this.#options = options;
    this.#web = new WebClient(options.token, { ...clientOptions(options.network), logger: SILENT });
    setMaxListeners(0, this.#closing.signal);
  }

  get closed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** `send` runs anew for each try, when its turn has come. */
  async call<Value>(
    method: Method,
    send: (web: WebClient) => Promise<Value>,
    { priority = "urgent", signal, channel, tries = Number.POSITIVE_INFINITY, findEffect }: CallOptions<Value> = {},
  ): Promise<Value> {
    const limit = this.#limit(method, channel);
    const attempt = () =>
      send(this.#web).catch((error) => {
        const seconds = retryAfter(error);
        if (seconds !== undefined) this.#pause(method, seconds);
        throw error;
      });
    for (let failures = 0; ; ) {
      try {
        return await limit.run(priority, signal ?? this.#closing.signal, attempt);
      } catch (error) {
        this.#closing.signal.throwIfAborted();
        if (signal?.aborted && error === signal.reason) throw error;
        if (retryAfter(error) !== undefined) continue;
        failures++;
        const reason = error instanceof WebAPIHTTPError && error.statusCode < 500 ? error.message : reasonOf(error);
        if (reason && BAD_TOKEN.test(reason)) this.#options.onBadToken(reason);
        if (reason && !(SERVER_ERROR.test(reason) && failures < 5)) throw new Refused(method, reason);
        if (failures >= tries) throw new Error(`Cannot reach ${this.#options.network.api.host}: ${causeOf(error)}`);
        if (failures === 3) this.#options.log(`Slack does not answer ${method} (${causeOf(error)}). pi2 keeps trying.`);
        await this.backOff(failures);
        const effect = await findEffect?.();
        if (effect !== undefined) return effect;
      }
    }
  }

  /** Waits 2 s after a first failure, and twice as long after each further one, up to a minute. */
  backOff(failures: number): Promise<void> {
    return this.sleep(Math.min(60, 2 ** failures) * 1000);
  }

  /** Rejects when the connection closes. */
  sleep(ms: number): Promise<void> {
    return sleep(ms / this.#options.speed, undefined, { signal: this.#closing.signal });
  }

  close(): void {
    this.#closing.abort(new UsageError("The connection to Slack is closed."));
  }

  #limit(method: Method, channel = ""): RateLimit {
    const { speed } = this.#options;
    const { calls, ms, idleGapMs = 0 }: Rate = RATES[method];
    const key = `${method} ${channel}`;
    const limit = this.#limits.get(key) ?? new RateLimit({ calls, ms: ms / speed, idleGapMs: idleGapMs / speed });
    this.#limits.set(key, limit);
    return limit;
  }

  /** A Retry-After holds for the method in every channel. */
  #pause(method: Method, seconds: number): void {
    for (const [key, limit] of this.#limits)
      if (key.startsWith(`${method} `)) limit.pause((seconds * 1000) / this.#options.speed);
  }
}

/** In seconds, if the call was over a rate limit. */
export function retryAfter(error: unknown): number | undefined {
  if (error instanceof WebAPIRateLimitedError) return Math.max(1, error.retryAfter);
  return /^rate_?limited$/.test(reasonOf(error) ?? "") ? 10 : undefined;
}
