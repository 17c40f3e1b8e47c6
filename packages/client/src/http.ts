import type { Answer, Command, CommandName, Mode, RpcEvent, SessionEvent } from "@pi2/sdk";

export interface SessionListing {
  sessions: { session_id: string; title: string; time: string; cost_usd: number | null; busy: boolean }[];
  /** Those that a session may be set to, the highest last. */
  modes: Mode[];
}

/** The server refused a request, or was not reached. */
export class HttpError extends Error {
  override readonly name = "HttpError";
  /** 0 if the server was not reached, or the connection was lost. 200 if it refused after a stream had begun. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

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

/** A client of `pi2 serve`. */
export class HttpClient {
  readonly #options: HttpClientOptions;

  constructor(options: HttpClientOptions) {
    this.#options = options;
  }

  async sessions(): Promise<SessionListing> {
    return (await this.#request("v1/sessions")).json() as Promise<SessionListing>;
  }

  /** Resolves to the answer. A turn that fails resolves too. */
  async execute<Name extends CommandName>(
    sessionId: string,
    command: Command<Name> & { type: Name },
    { signal, onEvent }: HttpRequestOptions = {},
  ): Promise<Answer<Name>> {
    const path = `v1/sessions/${encodeURIComponent(sessionId)}/commands`;
    if (!onEvent) return (await this.#request(path, command, signal)).json() as Promise<Answer<Name>>;
    let answer: RpcEvent | undefined;
    // The id marks the answer among the events.
    for await (const event of eventsOf(await this.#request(path, { ...command, id: 1, stream: true }, signal))) {
      if (event.request_id === undefined) onEvent(event as SessionEvent);
      else answer = event;
    }
    if (!answer)
      throw new HttpError(0, "The connection was lost, which stops the turn. What was done so far is saved.");
    if (answer.type === "error") throw new HttpError(200, answer.message);
    return answer as Answer<Name>;
  }

  async #request(path: string, body?: object, signal?: AbortSignal): Promise<Response> {
    // A header can hold nothing else, and neither can the server's token.
    const token = current(this.#options.token ?? "").replace(/[^!-~]/g, "");
    const response = await fetch(new URL(path, current(this.#options.url).replace(/\/?$/, "/")), {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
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

/** Reads server-sent events, until the stream ends or breaks. */
async function* eventsOf({ body }: Response): AsyncGenerator<RpcEvent> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  try {
    for (let rest = ""; ; ) {
      const chunk = await reader?.read().catch(() => undefined);
      if (!chunk?.value) return;
      const [first = "", ...more] = chunk.value.split("\n");
      const lines = [rest + first, ...more];
      rest = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
    }
  } finally {
    // If a listener has thrown, the turn must not go on unwatched.
    reader?.cancel().catch(() => {});
  }
}
