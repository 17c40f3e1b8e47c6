// HTTP's own rules for the commands of a session.
import { basename } from "node:path";
import { isExclusive, type Question, type RequestOptions } from "@pi2/host";
import type { SessionPool } from "@pi2/host/pool";
import type { Command } from "@pi2/sdk";
import type { Context } from "hono";
import { type Admitted, admit } from "./admission.ts";
import type { BodySchema, Fields } from "./body.ts";
import { commandDialect } from "./dialects.ts";
import { exchange, type Reply } from "./exchange.ts";
import type { Env } from "./guards.ts";
import { Refusal } from "./refusal.ts";
import type { Parts } from "./route.ts";
import type { Target } from "./runs/hosts.ts";

/** Its other fields are those that `ADMITTED` lists for its `type`. */
export const COMMAND_BODY: BodySchema = {
  type: "object",
  properties: {
    type: { type: "string" },
    id: { type: ["string", "number"] },
    stream: { type: "boolean" },
    detach: { type: "boolean" },
  },
  required: ["type"],
  additionalProperties: true,
};

const STARTS_TURN = ["prompt", "steer", "follow_up", "goal", "resume_goal"];

export async function answerCommand(
  c: Context<Env>,
  { pool, hosts, powers }: Parts,
  { session, elsewhere }: Target,
  { id: _, stream, detach, type, ...fields }: Fields,
): Promise<Response> {
  const command = admit({ ...fields, type: String(type) }, powers.mode);
  const request_id = c.var.requestId;
  if (detach && stream) throw new Refusal(400, 'Give "detach" or "stream", not both.');
  if (detach && !canDetach(command))
    throw new Refusal(
      400,
      `"${command.type}" answers at once, and its answer would be lost. Send it without "detach".`,
    );
  const answer = elsewhere && command.type !== "shutdown" && (await hosts.execute(elsewhere, command));
  if (!detach) {
    const work = async (options: RequestOptions) => answer || runRequest(pool, session, command, options);
    return exchange(c, stream === true, commandDialect(request_id), work);
  }
  const last_event_id = answer ? undefined : await pool.start(session, command as Command, { requestId: request_id });
  return c.json({ type: "accepted", for: command.type, session_id: session, last_event_id, request_id }, 202);
}

const canDetach = ({ type }: Admitted) =>
  type !== "shutdown" && type !== "fork" && (isExclusive(type) || STARTS_TURN.includes(type) || type === "run_command");

export async function runRequest(
  pool: SessionPool,
  id: string,
  command: Admitted,
  options: RequestOptions,
): Promise<Reply> {
  const { type } = command;
  if (type === "shutdown") return pool.release(id, options).then(() => ({ type: "bye" }));
  if (type === "fork") {
    const { file } = await pool.execute(id, command, options);
    return { type: "ok", for: "fork", session_id: basename(file, ".jsonl") };
  }
  if ((type === "steer" || type === "follow_up") && !pool.isBusy(id))
    throw new Refusal(409, `No turn is running, so there is nothing to ${type}. Send it as a prompt.`);
  // A turn's questions wait only if its request says so. Those of an `undo` are for whoever watches.
  const attended = options.client?.attended || (!STARTS_TURN.includes(type) && pool.isWatched(id));
  return pool.execute(id, command, { ...options, client: { ...options.client, attended } });
}

/** The client reads why its goal was refused, and the model why a call was. */
export function whyNobodyAnswers(question: Question): string {
  const advice =
    question.type === "permission_request" && question.tool === "goal"
      ? 'Send it with "stream": true or "detach": true, or start pi2 serve with an --allow rule for it.'
      : "Go on without it, or say what you need.";
  return `nobody can be asked, since the request is not streamed. ${advice}`;
}
