import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { RequestOptions } from "@pi2/host";
import type { SessionEvent } from "@pi2/sdk";
import type { Context } from "hono";
import { EventStream } from "./event-stream.ts";
import type { Env } from "./guards.ts";
import { Refusal } from "./refusal.ts";

export type Reply = SessionEvent | { type: "bye" } | { type: "ok"; for: "fork"; session_id: string };

/** How one route words what a session does. The last that it sends is the answer. */
export type Dialect = (
  work: (hear: (event: SessionEvent) => void) => Promise<Reply>,
  send: <Event extends { type: string }>(event: Event) => void,
) => Promise<void>;

/** Aborted once the client has gone. */
export function hangUpOf({ env: { outgoing } }: Context<Env>): AbortSignal {
  const hungUp = new AbortController();
  outgoing.on("close", () => hungUp.abort());
  if (outgoing.destroyed) hungUp.abort();
  return hungUp.signal;
}

/** Answers with a stream. A failure is its last event, or the response's status if it had not begun. */
export async function streamed(c: Context<Env>, work: (stream: EventStream) => Promise<void>): Promise<Response> {
  const stream = new EventStream(c.env.outgoing);
  try {
    await work(stream);
  } catch (error) {
    if (!stream.begun) throw error;
    stream.send(Refusal.of(error).answerTo(c.var.requestId));
  } finally {
    stream.end();
  }
  return RESPONSE_ALREADY_SENT;
}

/** Answers a request with what `work` does for it: all of it as it happens, or only the reply. */
export async function exchange(
  c: Context<Env>,
  asStream: boolean,
  dialect: Dialect,
  work: (options: RequestOptions) => Promise<Reply>,
): Promise<Response> {
  const signal = hangUpOf(c);
  if (asStream) {
    return streamed(c, ({ drained, send }) =>
      dialect((onEvent) => work({ signal, client: { onEvent, attended: true, drained } }), send),
    );
  }
  let answer: { type: string } | undefined;
  await dialect(
    (onEvent) => work({ signal, client: { onEvent } }),
    (event) => {
      answer = event;
    },
  );
  return Response.json(answer, { status: answer?.type === "error" ? 502 : 200 });
}
