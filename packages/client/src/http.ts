import type { RunInfo } from "@pi2/host/runs";
import type { Answer, Command, CommandName, Mode, RpcEvent, SessionEvent } from "@pi2/sdk";
import type { Acceptance, Discard, RunReview } from "@pi2/sdk/manage";
import { eventsOf, HttpError } from "./http-stream.ts";
import { type WatchOptions, watch } from "./http-watch.ts";

export interface SessionListing {
  sessions: {
    session_id: string;
    title: string;
    time: string;
    cost_usd: number | null;
    busy: boolean;
    /** It has a question open. */
    waiting: boolean;
  }[];
  /** Those that a session may be set to, the highest last. */
  modes: Mode[];
  /** The commands that this server does not take. */
  refused: CommandName[];
  /** The folder that the sessions work in. */
  cwd: string;
}

export interface RunDetail {
  run: RunInfo;
  /** Null if it has no session that this server can open. */
  session_id: string | null;
  review: RunReview | null;
  /** Why there is no review. */
  problem?: string;
  /** Why this server does none of the review's `actions`. */
  refusal?: string;
}

export type RunChanges = Pick<
  Command<"resume_goal">,
  "max_turns" | "budget" | "max_tokens_total" | "keep_green" | "reviewer" | "fresh_start"
>;

export interface HttpClientOptions {
  /** The server's address, with any prefix that a proxy adds. A function is called for each request. */
  url: string | (() => string);
  token?: string | (() => string);
  onUnauthorised?(): void;
}

export interface HttpRequestOptions {
  /** Aborting it hangs up, which stops the request's turn. */
  signal?: AbortSignal;
  /** Hears the events before the answer. Without it, the session cannot ask this client anything. */
  onEvent?(event: SessionEvent): void;
}

const current = (value: string | (() => string)) => (typeof value === "string" ? value : value());

const pathOf = (sessionId: string, rest: string) => `v1/sessions/${encodeURIComponent(sessionId)}/${rest}`;

const runPath = (id: string) => `v1/runs/${encodeURIComponent(id)}`;

/** A client of `pi2 serve`. */
export class HttpClient {
  readonly #options: HttpClientOptions;

  constructor(options: HttpClientOptions) {
    this.#options = options;
  }

  /** The server's address, ending in a slash. */
  get url(): string {
    return current(this.#options.url).replace(/\/?$/, "/");
  }

  sessions(): Promise<SessionListing> {
    return this.#json("v1/sessions");
  }

  /** Resolves to the answer. A turn that fails resolves too. */
  async execute<Name extends CommandName>(
    sessionId: string,
    command: Command<Name> & { type: Name },
    { signal, onEvent }: HttpRequestOptions = {},
  ): Promise<Answer<Name>> {
    const path = pathOf(sessionId, "commands");
    if (!onEvent) return (await this.#request(path, command, signal)).json() as Promise<Answer<Name>>;
    let answer: RpcEvent | undefined;
    // The id marks the answer among the events.
    for await (const { event } of eventsOf(await this.#request(path, { ...command, id: 1, stream: true }, signal))) {
      if (event.request_id === undefined) onEvent(event as SessionEvent);
      else answer = event;
    }
    if (!answer) throw new HttpError(0, "The connection was lost, which stops the turn.");
    if (answer.type === "error") throw new HttpError(200, answer.message);
    return answer as Answer<Name>;
  }

  /**
   * Starts a turn or a goal that goes on without this client; `watch` shows it. A `steer` starts a turn if there is none.
   * Rejects if the command is refused at once. A later refusal is the `failure` of the session's activity.
   */
  async send(sessionId: string, command: Command, { requestId }: { requestId?: string | number } = {}): Promise<void> {
    await (await this.#request(pathOf(sessionId, "commands"), { ...command, id: requestId, detach: true })).json();
  }

  /** Follows a session until `signal` is aborted, and connects again whenever it has to. Rejects if it is not allowed to. */
  watch(sessionId: string, options: WatchOptions): Promise<void> {
    return this.#watch(pathOf(sessionId, "events"), options);
  }

  /** The project's runs, newest first. */
  runs(): Promise<RunInfo[]> {
    return this.#json("v1/runs");
  }

  run(id: string): Promise<RunDetail> {
    return this.#json(runPath(id));
  }

  /** As `watch`, for the session of a run, whichever process hosts it. */
  watchRun(id: string, options: WatchOptions): Promise<void> {
    return this.#watch(`${runPath(id)}/events`, options);
  }

  /** For a run that is under way: `steer`, `permission`, `answer`, or `abort` to stop it. */
  executeInRun<Name extends CommandName>(id: string, command: Command<Name> & { type: Name }): Promise<Answer<Name>> {
    return this.#json(`${runPath(id)}/commands`, command);
  }

  /** It goes on in the server, without this client. */
  async resumeRun(id: string, changes: RunChanges = {}): Promise<void> {
    await this.#json(`${runPath(id)}/resume`, changes);
  }

  /** A merge that is refused, as for a conflict, resolves too. */
  acceptRun(id: string, { merge = false } = {}): Promise<Acceptance> {
    return this.#json(`${runPath(id)}/accept`, { merge });
  }

  discardRun(id: string): Promise<Discard> {
    return this.#json(`${runPath(id)}/discard`, {});
  }

  #watch(path: string, options: WatchOptions): Promise<void> {
    const { last = "all", messages, signal } = options;
    const address = `${path}?view=${last}${messages === undefined ? "" : `&messages=${messages}`}`;
    return watch((id) => this.#request(address, undefined, signal, id ? { "Last-Event-ID": id } : {}), options);
  }

  async #json<Result>(path: string, body?: object): Promise<Result> {
    return (await this.#request(path, body)).json() as Promise<Result>;
  }

  async #request(path: string, body?: object, signal?: AbortSignal, headers = {}): Promise<Response> {
    // A header can hold nothing else, and neither can the server's token.
    const token = current(this.#options.token ?? "").replace(/[^!-~]/g, "");
    const response = await fetch(new URL(path, this.url), {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", ...headers, ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify(body),
      signal,
    }).catch(() => {
      throw new HttpError(0, "Cannot reach pi2. Is pi2 serve still running?");
    });
    if (response.ok) return response;
    if (response.status === 401) this.#options.onUnauthorised?.();
    const refusal = (await response.json().catch(() => ({}))) as { message?: string };
    throw new HttpError(response.status, refusal.message ?? `The server answered ${response.status}.`);
  }
}
