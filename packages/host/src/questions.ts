import type { Command, SessionEvent } from "@pi2/sdk";

/** The command `permission` answers the first kind, and `answer` the second. */
export type Question = Extract<SessionEvent, { type: "permission_request" | "question" }>;

export const isQuestion = (event: SessionEvent): event is Question =>
  event.type === "permission_request" || event.type === "question";

/** The event which says that a question no longer waits. */
export function withdrawalOf(question: Question): SessionEvent {
  return question.type === "question"
    ? { type: "question_withdrawn", question_id: question.question_id }
    : { type: "permission_withdrawn", permission_id: question.permission_id };
}

/** Whether `event`, a withdrawal or the answer to a command, settles this question. */
export function settles(event: SessionEvent, question: Question): boolean {
  if (!["ok", "permission_withdrawn", "question_withdrawn"].includes(event.type)) return false;
  return question.type === "question"
    ? "question_id" in event && event.question_id === question.question_id
    : "permission_id" in event && event.permission_id === question.permission_id;
}

export function refusalOf(question: Question, reason: string): Command {
  return question.type === "question"
    ? { type: "answer", question_id: question.question_id }
    : { type: "permission", permission_id: question.permission_id, decision: "no-reason", reason };
}
