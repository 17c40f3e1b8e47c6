// Each option of a goal is declared here once, under its name in the commands `goal` and `resume_goal`. Its flag is
// that name in kebab-case, and its field in `GoalSpec` the same in camelCase.
import { type Static, Type } from "@pi2/agent-core";
import type { GoalSpec } from "@pi2/goal";
import type { TObject, TSchema } from "@sinclair/typebox";
import type { FlagDeclaration } from "./settings.ts";
import { Count, Name } from "./validate.ts";

export interface GoalOption {
  schema: TSchema;
  /** Left out where the session has a flag of that name. */
  flag?: FlagDeclaration;
  /** Its field in `GoalSpec`, where that has another name. */
  specField?: keyof GoalSpec;
  /** It can be changed when the goal is resumed. */
  resumable?: true;
}

const { Optional } = Type;
const Text = Type.String({ pattern: "\\S" });

export const GOAL_OPTIONS = {
  goal: {
    schema: Text,
    flag: { value: "TEXT", help: "Work on this until the checks prove it done. If TEXT is -, it is read from stdin" },
  },
  until: {
    schema: Type.Array(Text, { minItems: 1 }),
    flag: { value: "CMD", repeatable: true, help: "A check: it must exit 0 (repeatable)" },
  },
  holdout: {
    schema: Optional(Type.Array(Text)),
    flag: { value: "CMD", repeatable: true, help: "A check of which the model learns only pass or fail (repeatable)" },
  },
  keep_green: {
    schema: Optional(Type.Boolean()),
    flag: { help: "For refactors, upgrades, speed, docs and added tests: passing checks need only pass again" },
    resumable: true,
  },
  max_turns: {
    schema: Optional(Count),
    flag: { value: "N", help: "The most rounds (default: 20)" },
    specField: "maxRounds",
    resumable: true,
  },
  budget: { schema: Optional(Type.Number({ minimum: 0 })), resumable: true },
  max_tokens_total: { schema: Optional(Count), resumable: true },
  patience: {
    schema: Optional(Count),
    flag: { value: "N", help: "Rounds without progress before something else is tried (default: 2)" },
    resumable: true,
  },
  reviewer: {
    schema: Optional(Text),
    flag: {
      value: "on|off|MODEL",
      help: "Have a fresh agent read the diff before done (default: if the only proof is the model's own tests)",
    },
    resumable: true,
  },
  fresh_start: {
    schema: Optional(Type.Boolean()),
    flag: { value: "on|off", help: "Give a stuck model a clean context, with what it has tried (default: on)" },
    resumable: true,
  },
  check_timeout: {
    schema: Optional(Type.Number({ exclusiveMinimum: 0, maximum: 86_400 })),
    flag: { value: "S", help: "Seconds that a check may take (default: 300)" },
    specField: "checkTimeoutSeconds",
    resumable: true,
  },
  protect: {
    schema: Optional(Type.Array(Name)),
    flag: { value: "GLOB", repeatable: true, help: "Lock these files: changes to them are undone (repeatable)" },
  },
  unprotect: {
    schema: Optional(Type.Array(Name)),
    flag: {
      value: "GLOB",
      repeatable: true,
      help: "Agree in advance to any change to these tests or locked files (repeatable)",
    },
    resumable: true,
  },
  allow_test_changes: {
    schema: Optional(Type.Boolean()),
    flag: { help: "Guard nothing, and report the changes to tests" },
    resumable: true,
  },
  setup: {
    schema: Optional(Text),
    flag: { value: "CMD", help: "Run this first, outside the sandbox, in each checkout" },
  },
  branch: {
    schema: Optional(Name),
    flag: { value: "NAME", help: "Work in a checkout of its own, and commit to this new branch" },
  },
  pr: {
    schema: Optional(Type.Boolean()),
    flag: { help: "With --branch: push it at the end, and open a pull request with gh" },
    resumable: true,
  },
  attempts: {
    schema: Optional(Type.Union([Type.Integer(), Type.Array(Text)])),
    flag: {
      value: "N|MODELS",
      help: "Try it this many times side by side, or once with each model of a,b,c. The first that is done is kept",
    },
  },
  parallel: { schema: Optional(Type.Boolean()), flag: { help: "Do the tasks of PLAN.md side by side" } },
  workers: {
    schema: Optional(Type.Integer({ minimum: 1, maximum: 64 })),
    flag: { value: "N", help: "How many tasks at once (default: 4)" },
    resumable: true,
  },
  on_finish: {
    schema: Optional(Text),
    flag: { value: "CMD", help: "Run this at the end, with the outcome as $1" },
    resumable: true,
  },
  report: { schema: Optional(Name), flag: { value: "FILE", help: "Write a report as JSON" }, resumable: true },
} satisfies Record<string, GoalOption>;

type Options = typeof GOAL_OPTIONS;
type Schemas<Which = GoalOption> = {
  [Name in keyof Options as Options[Name] extends Which ? Name : never]: Options[Name]["schema"];
};

const schemas = (keep: (option: GoalOption) => unknown) =>
  Object.fromEntries(
    Object.entries(GOAL_OPTIONS).flatMap(([name, option]) => (keep(option) ? [[name, option.schema]] : [])),
  );

export const GOAL = schemas(() => true) as Schemas;
export const RESUME = {
  goal_id: Optional(Name),
  ...(schemas(({ resumable }) => resumable) as Schemas<{ resumable: true }>),
};

export type GoalInput = Static<TObject<typeof GOAL>>;
export type ResumeInput = Static<TObject<typeof RESUME>>;
