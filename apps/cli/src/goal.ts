import { runGoal, type Screen } from "@pi2/goal-runner";
import { type Command, GOAL_OPTIONS, type Session, stripEscapes, UsageError } from "@pi2/sdk";
import { RESUMABLE_GOAL_OPTIONS, valuesOf } from "./declared-flags.ts";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import type { Keyboard } from "./lines/keyboard.ts";
import { absolute } from "./mentions.ts";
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

/** For a goal without --until. The project's own test command is used only if a person agrees. */
export async function proposeCheck(flags: Flags, keyboard?: Keyboard): Promise<string> {
  const { suggestCheck } = await import("@pi2/sdk/manage");
  const check = await suggestCheck(absolute(process.cwd(), flags.directory ?? "."));
  if (check && keyboard && flags.goal !== "-") {
    const answer = (await keyboard.ask(`Work until \`${check}\` passes? [Y/n, or another command]`))?.trim() ?? "n";
    if (!/^no?$/i.test(answer)) return /^(y|yes|)$/i.test(answer) ? check : answer;
  }
  const example = check ? `. For this project: --until "${check}"` : ', such as: --until "npm test"';
  throw new UsageError(`A goal needs a command that says when it is done${example}`);
}

export const screenOn = (output: Output): Screen => ({
  note: (text) => output.note(text),
  pin: (lines) => output.pin(lines),
  result: (text) => output.out(`${stripEscapes(text)}\n`),
});

export function showGoal(session: Session, command: Command<"goal" | "resume_goal">, flags: Flags, output: Output) {
  return runGoal(session, command, flags.json ? undefined : screenOn(output));
}

function commandOf(flags: Flags): Command<"goal" | "resume_goal"> {
  if (!flags.goal) return { type: "resume_goal", ...valuesOf(RESUMABLE_GOAL_OPTIONS, flags) };
  return { ...valuesOf(GOAL_OPTIONS, flags), type: "goal", goal: flags.goal, until: flags.until ?? [] };
}
