import { type Static, Type } from "@pi2/agent-core";
import type { TObject } from "@sinclair/typebox";

const Name = Type.String({ minLength: 1 });
const { Optional } = Type;
const Text = Type.String({ pattern: "\\S" });
const Count = Type.Integer({ minimum: 1 });

/** These can be changed when a goal is resumed. */
const CHANGEABLE = {
  keep_green: Optional(Type.Boolean()),
  unprotect: Optional(Type.Array(Name)),
  allow_test_changes: Optional(Type.Boolean()),
  max_turns: Optional(Count),
  budget: Optional(Type.Number({ minimum: 0 })),
  max_tokens_total: Optional(Count),
  patience: Optional(Count),
  check_timeout: Optional(Type.Number({ exclusiveMinimum: 0, maximum: 86_400 })),
  workers: Optional(Type.Integer({ minimum: 1, maximum: 64 })),
  report: Optional(Name),
  on_finish: Optional(Text),
};

export const GOAL = {
  goal: Text,
  until: Type.Array(Text, { minItems: 1 }),
  holdout: Optional(Type.Array(Text)),
  protect: Optional(Type.Array(Name)),
  setup: Optional(Text),
  parallel: Optional(Type.Boolean()),
  branch: Optional(Name),
  ...CHANGEABLE,
};

export const RESUME = { goal_id: Optional(Name), ...CHANGEABLE };

export type GoalInput = Static<TObject<typeof GOAL>>;
export type ResumeInput = Static<TObject<typeof RESUME>>;
