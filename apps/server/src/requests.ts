// HTTP's own rules for the commands of a session.
import { basename } from "node:path";
import type { Question, RequestOptions } from "@pi2/host";
import type { SessionPool } from "@pi2/host/pool";
import type { SessionEvent } from "@pi2/sdk";
import type { Admitted } from "./admission.ts";
import { Refusal } from "./refusal.ts";

export type Reply = SessionEvent | { type: "bye" } | { type: "ok"; for: "fork"; session_id: string };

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
  if (type !== "steer" && type !== "follow_up") return pool.execute(id, command, options);
  return pool.use(id, (live) => {
    if (!live.busy) throw new Refusal(409, `No turn is running, so there is nothing to ${type}. Send it as a prompt.`);
    return live.execute(command, options);
  });
}

/** The client reads why its goal was refused, and the model why a call was. */
export function whyNobodyAnswers(question: Question): string {
  const advice =
    question.type === "permission_request" && question.tool === "goal"
      ? 'Send it with "stream": true, or start pi2 serve with an --allow rule for it.'
      : "Go on without it, or say what you need.";
  return `nobody can be asked, since the request is not streamed. ${advice}`;
}
