import { Type } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { UsageError } from "@pi2/ai/text";
import { loadAnswerCheck } from "@pi2/tools/internal";
import { Choice, Name } from "../config/validate.ts";
import { command, ok } from "./definition.ts";

const { Optional } = Type;
const List = Choice(["allow", "deny"]);
const CLOSED = { additionalProperties: false };

/** `permission` and `answer` are for a session that asks by events. Without an id, each answers the oldest of its kind. */
export const QUESTION_COMMANDS = {
  permission: command(
    "Answer a permission request",
    {
      decision: Choice(["yes", "no", "always", "no-reason", "confined", "outside"]),
      reason: Optional(Name),
      /** For `always`: the request's rules, as the user edited them. */
      rules: Optional(Type.Array(Type.String(), { maxItems: 1000 })),
      permission_id: Optional(Name),
    },
    async ({ questions }, { decision, reason = "", rules, permission_id }) => {
      if (decision === "no-reason" && !reason) throw new UsageError('The decision "no-reason" needs a reason.');
      if (rules && decision !== "always") throw new UsageError('Only the decision "always" takes rules.');
      const answer = decision === "no-reason" ? { decision, reason } : { decision, ...(rules && { rules }) };
      // A plain answer does not wait, so that it keeps its place among the commands that follow it.
      const checkAnswer =
        rules || decision === "confined" || decision === "outside" ? await loadAnswerCheck() : undefined;
      const answered = questions.permissions.answer(answer, permission_id, (question) => {
        try {
          checkAnswer?.(question, answer);
        } catch (error) {
          throw new UsageError(messageOf(error));
        }
      });
      return ok("permission", { decision, permission_id: answered });
    },
  ),

  permissions: command(
    "List the allow and deny rules, after adding or removing one",
    {
      add: Optional(Type.Object({ list: List, rule: Name }, CLOSED)),
      remove: Optional(Type.Object({ list: Optional(List), rule: Name }, CLOSED)),
    },
    async (runtime, change) => {
      (await import("./change-rules.ts")).changeRules(runtime, change);
      return ok("permissions", { rules: runtime.permissions.rules.all.map((rule) => ({ ...rule })) });
    },
  ),

  answer: command(
    "Answer a question with one of its options, or with any text if it has free_text. Anything else declines it",
    { choice: Optional(Type.String()), question_id: Optional(Name) },
    ({ questions }, { choice, question_id }) =>
      ok("answer", { question_id: questions.others.answer({ choice }, question_id) }),
  ),
};
