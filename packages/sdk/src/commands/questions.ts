import { Type } from "@pi2/agent-core";
import { UsageError } from "../usage-error.ts";
import { Choice } from "../validate.ts";
import { command, Name, ok } from "./definition.ts";

const { Optional } = Type;

/** For a session that asks by events. Without an id, each answers the oldest of its kind. */
export const QUESTION_COMMANDS = {
  permission: command(
    "Answer a permission request",
    { decision: Choice(["yes", "no", "always", "no-reason"]), reason: Optional(Name), permission_id: Optional(Name) },
    ({ questions }, { decision, reason = "", permission_id }) => {
      if (decision === "no-reason" && !reason) throw new UsageError('The decision "no-reason" needs a reason.');
      const answer = decision === "no-reason" ? { decision, reason } : { decision };
      return ok("permission", { decision, permission_id: questions.permissions.answer(answer, permission_id) });
    },
  ),

  answer: command(
    "Answer a question with one of its options. Anything else declines it",
    { choice: Optional(Type.String()), question_id: Optional(Name) },
    ({ questions }, { choice, question_id }) =>
      ok("answer", { question_id: questions.others.answer(choice, question_id) }),
  ),
};
