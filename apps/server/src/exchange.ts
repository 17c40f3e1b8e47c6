import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { SessionEvent } from "@pi2/sdk";
import type { Context } from "hono";
import { EventStream } from "./event-stream.ts";
import type { Env } from "./guards.ts";
import type { Client, Reply } from "./hosted-session.ts";
import { Refusal } from "./refusal.ts";

/** How one route words what a session does. The last that it sends is the answer. */
export type Dialect = (
  work: (hear: (event: SessionEvent) => void) => Promise<Reply>,
  send: <Event extends { type: string }>(event: Event) => void,
) => Promise<void>;

/** Answers a request with what `work` does for it: all of it as it happens, or only the reply. */
export async function exchange(
  c: Context<Env>,
  streamed: boolean,
  dialect: Dialect,
  work: (client: Client) => Promise<Reply>,
): Promise<Response> {
  const { outgoing } = c.env;
  const hungUp = new AbortController();
  outgoing.on("close", () => hungUp.abort());
  if (outgoing.destroyed) hungUp.abort();
  const { signal } = hungUp;
  if (!streamed) {
    let answer: { type: string } | undefined;
    await dialect(
      (hear) => work({ signal, attended: false, hear }),
      (event) => {
        answer = event;
      },
    );
    return Response.json(answer, { status: answer?.type === "error" ? 502 : 200 });
  }

  const stream = new EventStream(outgoing);
  try {
    await dialect((hear) => work({ signal, attended: true, hear, drained: stream.drained }), stream.send);
  } catch (error) {
    if (!stream.begun) throw error;
    stream.send(Refusal.of(error).answerTo(c.var.requestId));
  } finally {
    stream.end();
  }
  return RESPONSE_ALREADY_SENT;
}
