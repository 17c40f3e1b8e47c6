import type { RpcEvent } from "@pi2/sdk";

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

/** The server says something every 15 s. A connection that a sleeping phone has lost says nothing, and never ends. */
const SILENCE_MS = 40_000;

/** Reads server-sent events, until the stream ends, breaks or falls silent. */
export async function* eventsOf<Event = RpcEvent>({ body }: Response): AsyncGenerator<{ id?: string; event: Event }> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  const hangUp = () => void reader?.cancel().catch(() => {});
  let id: string | undefined;
  try {
    for (let rest = ""; ; ) {
      const silence = setTimeout(hangUp, SILENCE_MS);
      const chunk = await reader?.read().catch(() => undefined);
      clearTimeout(silence);
      if (!chunk?.value) return;
      const [first = "", ...more] = chunk.value.split("\n");
      const lines = [rest + first, ...more];
      rest = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith("id: ")) id = line.slice(4);
        else if (line.startsWith("data: ")) yield { id, event: JSON.parse(line.slice(6)) };
        else if (line === "") id = undefined;
      }
    }
  } finally {
    // If a listener has thrown, the turn must not go on unwatched.
    hangUp();
  }
}
