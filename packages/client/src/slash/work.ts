// The commands that set the model a task of a fixed kind.
import type { Mode } from "@pi2/sdk";
import { goalSummary } from "../wording/goal.ts";
import { canSend, type SlashCommand, type SlashContext, type SlashResult } from "./command.ts";

const INIT = `Write an AGENTS.md at the root of this project, for a coding agent that has never seen it.

Look first: the README, the build and test configuration, the CI files, the layout, and a few typical source files. Take over what still holds from other agents' files, such as .cursorrules or .github/copilot-instructions.md. If there is a CLAUDE.md, import it with the line @CLAUDE.md and do not repeat it. If AGENTS.md exists, correct and extend it, and keep what its authors wrote.

Give only what an agent would get wrong or be slow to find: the exact commands to build, lint, run all tests and run one; the layout in a few lines; conventions that no tool enforces; files that are generated or must not be edited. State nothing that you have not seen here, and leave out general advice. Keep it under 60 lines, and change no other file.`;

async function plan(context: SlashContext, text: string, files?: string[]): Promise<SlashResult> {
  const { execute, goals } = context;
  const { mode: before } = await execute({ type: "state" });
  const modes = [...new Set<Mode>([before, "normal", "auto"])].filter(
    (mode) => mode !== "read-only" && (context.modes?.includes(mode) ?? true),
  );
  // The command does this too, but only a setting outlasts a server's closing of an idle session.
  await execute({ type: "set_mode", mode: "read-only" });
  const { accepted, next, outcome, reason, denied } = await execute({
    type: "plan",
    text,
    files,
    modes,
    goal: canSend(context, "goal"),
  });
  if (!accepted || !next) {
    const hint =
      "No plan is accepted, so the mode stays read-only. /plan asks again, and another mode leaves planning.";
    return { ended: { outcome, reason, denied }, text: context.attended ? hint : undefined };
  }

  // The session goes on by itself if this client was away when the plan was accepted.
  if ((await execute({ type: "state" })).mode !== "read-only") return {};
  await execute({ type: "set_mode", mode: accepted.mode });
  if (next.type === "prompt") return { prompt: next.text, files: [] };
  if (!goals) return { text: goalSummary((await execute(next)).report) };
  await goals.run(next);
  return {};
}

export const WORK_COMMANDS: Record<string, SlashCommand> = {
  plan: {
    help: "Plan without changing anything; once you accept, go on, or run it as a goal",
    argument: "text",
    sends: "plan",
    exclusive: true,
    overridable: true,
    isTask: true,
    run: plan,
  },
  review: {
    help: "Review the uncommitted changes, a branch or a commit, in a fresh context",
    argument: "branch|commit",
    sends: "review",
    exclusive: true,
    overridable: true,
    isTask: true,
    run: async ({ execute }, target) => ({ ended: await execute({ type: "review", target }) }),
  },
  init: {
    help: "Write an AGENTS.md for this project",
    argument: "text",
    overridable: true,
    isTask: true,
    run: async (_, wishes) => ({ prompt: `${INIT}\n\n${wishes}`.trim() }),
  },
};
