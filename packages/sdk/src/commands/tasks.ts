import { Type } from "@pi2/agent-core";
import { MODES } from "@pi2/tools";
import { Choice } from "../config/validate.ts";
import { command, exclusive, ok } from "./definition.ts";

const { Optional } = Type;

export const TASK_COMMANDS = {
  plan: exclusive(
    command(
      "Set mode read-only, have a plan made, and ask the user how to go on. The client then does that",
      {
        text: Optional(Type.String()),
        /** Paths of files to attach to `text`. */
        files: Optional(Type.Array(Type.String({ minLength: 1 }), { maxItems: 50 })),
        /** The modes to offer. A goal is offered in the first, if `goal` is set. */
        modes: Optional(Type.Array(Choice(MODES), { maxItems: MODES.length })),
        goal: Optional(Type.Boolean()),
      },
      async (runtime, input) => ok("plan", await (await import("./plan.ts")).plan(runtime, input)),
    ),
  ),

  review: exclusive(
    command(
      "Review the uncommitted changes, or a branch, a commit or a range, in a fresh context",
      { target: Optional(Type.String()) },
      async (runtime, { target }) => (await import("./review.ts")).review(runtime, target),
    ),
  ),
};
