import { type Command, GOAL_OPTIONS, type Session, UsageError } from "@pi2/sdk";
import { RESUMABLE_GOAL_OPTIONS, valuesOf } from "./declared-flags.ts";
import { EXIT } from "./exit-codes.ts";
import type { Flags } from "./flags.ts";
import type { FrontEnd } from "./front-end.ts";
import { showGoal } from "./goal.ts";
import type { LineInput } from "./lines/line-input.ts";
import { absolute } from "./mentions.ts";
import type { Output } from "./output.ts";
import type { Printer } from "./printers.ts";
import { readPrompt } from "./stdin.ts";

/** For a goal on the command line. On a terminal, what is typed meanwhile steers it. */
export async function goalFrontEnd(flags: Flags, output: Output, show: Printer, attended: boolean): Promise<FrontEnd> {
  const input = attended ? new (await import("./lines/goal-input.ts")).GoalInput(output) : undefined;
  await completeGoal(flags, input).catch((error: unknown) => {
    input?.close();
    throw error;
  });
  return {
    // A goal must not stand still all night on a question, so only what comes before the work is asked.
    prompter: input && { confirm: input.confirm.bind(input) },
    show,
    run(session) {
      input?.steer(session);
      return goalFromFlags(session, flags, output);
    },
    close: () => input?.close(),
  };
}

/** Asks a person for what a new goal lacks: a check, and a branch if another goal works in these files. */
export async function completeGoal(flags: Flags, input?: LineInput): Promise<void> {
  if (!flags.goal) return;
  flags.until ??= [await proposeCheck(flags, input)];
  if (!input || flags.branch || flags.detach || flags.goal === "-") return;
  const { offerBranch } = await import("./second-goal.ts");
  flags.branch = await offerBranch(flags.directory, flags.goal, (question) => input.confirm(question));
}

/** Resolves to the exit code. */
async function goalFromFlags(session: Session, flags: Flags, output: Output): Promise<number> {
  // Replaces our arguments, holdouts among them, in what `ps` shows.
  if (flags.holdout) process.title = "pi2";
  const goal = flags.goal === "-" ? await readPrompt("-", output) : flags.goal;
  let refused = false;
  session.on((event) => {
    refused ||= event.type === "tool_denied";
  });
  const start = (branch?: string) => showGoal(session, commandOf({ ...flags, goal, branch }), flags, output);
  const mayBranch = goal && flags.detach && !flags.branch;
  const { outcome } = await (mayBranch
    ? (await import("./second-goal.ts")).inPlaceOrOnBranch(flags.directory, goal, output, start)
    : start(flags.branch));
  return outcome === "done" && refused && flags["fail-on-denied"] ? EXIT.failed : EXIT[outcome];
}

/** For a goal without --until. The project's own test command is used only if a person agrees. */
async function proposeCheck(flags: Flags, keyboard?: LineInput): Promise<string> {
  const { suggestCheck } = await import("@pi2/sdk/manage");
  const check = await suggestCheck(absolute(process.cwd(), flags.directory ?? "."));
  if (check && keyboard && flags.goal !== "-") {
    const answer = (await keyboard.ask(`Work until \`${check}\` passes? [Y/n, or another command]`))?.trim() ?? "n";
    if (!/^no?$/i.test(answer)) return /^(y|yes|)$/i.test(answer) ? check : answer;
  }
  const example = check ? `. For this project: --until "${check}"` : ', such as: --until "npm test"';
  throw new UsageError(`A goal needs a command that says when it is done${example}`);
}

function commandOf(flags: Flags): Command<"goal" | "resume_goal"> {
  if (!flags.goal) return { type: "resume_goal", ...valuesOf(RESUMABLE_GOAL_OPTIONS, flags) };
  return { ...valuesOf(GOAL_OPTIONS, flags), type: "goal", goal: flags.goal, until: flags.until ?? [] };
}
