// HTTP's own rules for the commands of a session.
import { basename } from "node:path";
import { isExclusive, type Question, type RequestOptions } from "@pi2/host";
import type { SessionPool } from "@pi2/host/pool";
import type { SessionEvent } from "@pi2/sdk";
import type { RequestId } from "@pi2/sdk/protocol";
import type { Admitted } from "./admission.ts";
import { Refusal } from "./refusal.ts";

export type Reply = SessionEvent | { type: "bye" } | { type: "ok"; for: "fork"; session_id: string };

const STARTS_TURN = ["prompt", "steer", "follow_up", "goal", "resume_goal"];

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

/** Answers with the id from which the session's events tell the rest. */
export async function detachRequest(pool: SessionPool, id: string, command: Admitted, request_id?: RequestId) {
  const { type } = command;
  if (
    type === "shutdown" ||
    type === "fork" ||
    !(isExclusive(type) || STARTS_TURN.includes(type) || type === "run_command")
  )
    throw new Refusal(400, `"${type}" answers at once, and its answer would be lost. Send it without "detach".`);
  const last_event_id = await pool.start(id, command, request_id);
  return { type: "accepted", for: type, session_id: id, last_event_id, request_id };
}

/** The client reads why its goal was refused, and the model why a call was. */
export function whyNobodyAnswers(question: Question): string {
  const advice =
    question.type === "permission_request" && question.tool === "goal"
      ? 'Send it with "stream": true or "detach": true, or start pi2 serve with an --allow rule for it.'
      : "Go on without it, or say what you need.";
  return `nobody can be asked, since the request is not streamed. ${advice}`;
}
