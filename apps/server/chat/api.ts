import type { Answer, Command, CommandName, Mode, SessionEvent } from "@pi2/sdk";

export interface Listing {
  sessions: { session_id: string; title: string; time: string; cost_usd: number | null; busy: boolean }[];
  /** Those that a session may be set to. */
  modes: Mode[];
}

export class ApiError extends Error {
  /** 0 if the server was not reached. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The form that asks for the token says so already. */
export const isUnauthorised = (error: unknown) => error instanceof ApiError && error.status === 401;

interface Connection {
  base(): URL;
  token(): string;
  onUnauthorised(): void;
}

const UNREACHABLE = "Cannot reach pi2. Is pi2 serve still running?";

export class Api {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async sessions(): Promise<Listing> {
    return (await this.#request("v1/sessions")).json();
  }

  async execute<Name extends CommandName>(id: string, command: Command<Name> & { type: Name }): Promise<Answer<Name>> {
    return (await this.#request(commandsOf(id), command)).json();
  }

  /** Aborting `signal` drops the stream, and with it the turn. */
  async *stream(id: string, command: Command, signal: AbortSignal): AsyncGenerator<SessionEvent> {
    const { body } = await this.#request(commandsOf(id), { ...command, stream: true }, signal);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = ""; ; ) {
      const chunk = await reader?.read().catch(() => undefined);
      if (!chunk?.value) return;
      const [first = "", ...more] = chunk.value.split("\n");
      const lines = [rest + first, ...more];
      rest = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
    }
  }

  async #request(path: string, body?: object, signal?: AbortSignal): Promise<Response> {
    // A header can hold nothing else, and neither can the server's token.
    const token = this.#connection.token().replace(/[^!-~]/g, "");
    const response = await fetch(new URL(path, this.#connection.base()), {
      method: body ? "POST" : "GET",
      headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
      body: JSON.stringify(body),
      signal,
    }).catch(() => {
      throw new ApiError(0, UNREACHABLE);
    });
    if (response.ok) return response;
    if (response.status === 401) this.#connection.onUnauthorised();
    const refusal: { message?: string } = await response.json().catch(() => ({}));
    throw new ApiError(response.status, refusal.message ?? `The server answered ${response.status}.`);
  }
}

const commandsOf = (id: string) => `v1/sessions/${encodeURIComponent(id)}/commands`;
