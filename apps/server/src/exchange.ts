import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { SessionEvent } from "@pi2/sdk";
import type { Context } from "hono";
import { EventStream } from "./event-stream.ts";
import type { Env } from "./guards.ts";
import type { Client, Reply } from "./hosted-session.ts";
import { Refusal } from "./refusal.ts";

export type Named = [name: string, data: object];

/** How one route words what a session does. */
export interface Dialect {
  event(event: SessionEvent): Named | undefined;
  /** The last event of a stream, unless that has gone out already. */
  ending(reply: Reply): Named | undefined;
  plain(reply: Reply): Response;
}

/** Answers a request with what `work` does for it: all of it as it happens, or only the reply. */
export async function exchange(
  c: Context<Env>,
  streamed: unknown,
  dialect: Dialect,
  work: (client: Client) => Promise<Reply>,
): Promise<Response> {
  if (streamed !== undefined && typeof streamed !== "boolean") throw new Refusal(400, '"stream" is true or false.');
  const { outgoing } = c.env;
  const hungUp = new AbortController();
  outgoing.on("close", () => hungUp.abort());
  if (outgoing.destroyed) hungUp.abort();
  const { signal } = hungUp;
  if (!streamed) return dialect.plain(await work({ signal, attended: false, hear: dialect.event }));

  const stream = new EventStream(outgoing);
  const send = (named?: Named) => named && stream.send(...named);
  try {
    const hear = (event: SessionEvent) => send(dialect.event(event));
    send(dialect.ending(await work({ signal, attended: true, hear, drained: () => stream.drained() })));
  } catch (error) {
    if (!stream.begun) throw error;
    send(["error", Refusal.of(error).event]);
  } finally {
    stream.end();
  }
  return RESPONSE_ALREADY_SENT;
}
