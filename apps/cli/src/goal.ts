import { runGoal, type Screen } from "@pi2/goal-runner";
import { type Command, type Session, stripEscapes } from "@pi2/sdk";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import type { Output } from "./output.ts";
import { readPrompt } from "./stdin.ts";

/** Runs the goal that the flags describe, and resolves to the exit code. */
export async function goalFromFlags(session: Session, flags: Flags, output: Output): Promise<number> {
  // Replaces our arguments, holdouts among them, in what `ps` shows.
  if (flags.holdout) process.title = "pi2";
  const goal = flags.goal === "-" ? await readPrompt("-", output) : flags.goal;
  let refused = false;
  session.on((event) => {
    refused ||= event.type === "tool_denied";
  });
  const { outcome } = await showGoal(session, commandOf({ ...flags, goal }), flags, output);
  return outcome === "done" && refused && flags["fail-on-denied"] ? EXIT.failed : EXIT[outcome];
}

export function showGoal(session: Session, command: Command<"goal" | "resume_goal">, flags: Flags, output: Output) {
  const screen: Screen = {
    note: (text) => output.note(text),
    pin: (lines) => output.pin(lines),
    result: (text) => output.out(`${stripEscapes(text)}\n`),
  };
  return runGoal(session, command, flags.json ? undefined : screen);
}

function commandOf(flags: Flags): Command<"goal" | "resume_goal"> {
  const limits = {
    max_turns: flags["max-turns"],
    budget: flags.budget,
    patience: flags.patience,
    check_timeout: flags["check-timeout"] && flags["check-timeout"] / 1000,
    workers: flags.workers,
    report: flags.report,
    on_finish: flags["on-finish"],
  };
  if (!flags.goal) return { type: "resume_goal", ...limits };
  return {
    type: "goal",
    goal: flags.goal,
    until: flags.until ?? [],
    holdout: flags.holdout,
    protect: flags.protect,
    unprotect: flags.unprotect,
    allow_test_changes: flags["allow-test-changes"],
    setup: flags.setup,
    parallel: flags.parallel,
    branch: flags.branch,
    ...limits,
  };
}
