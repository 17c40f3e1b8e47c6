// Input for a running job. It may be code in any language, so it counts as a command that runs where the job does.
import type { Effect } from "@pi2/agent-core";
import { isShell } from "../shell/interactive.ts";
import { escapeText } from "../text/wildcards.ts";
import { assessCommand, UNTOLD } from "./assess-command.ts";
import type { Assessment, PolicyContext } from "./assessment.ts";
import { admitsCommand } from "./installed.ts";
import { withHooksConfined } from "./placement.ts";
import { assessUnsavedRun } from "./unsaved.ts";
import { actionOf } from "./wording.ts";

type Run = Extract<Effect, { kind: "run" }>;

const HISTORY_EXPANSION = /(?<![$\\{[])![!\w?$#*:^-]|^\^/m;
const MAX_LINES = 200;
const ADVICE = "Type whole commands, spelled out. Start any other program that you type into as a job of its own.";

export function assessTyped(effect: Run, typed: Required<Run>["typed"], given: PolicyContext): Assessment[] {
  const { command, cwd = given.cwd } = effect;
  const { into, place, earlier } = typed;
  const { allow, deny } = given;
  const allConfined = given.sandbox?.confines === "all";
  const isConfined = allConfined && place !== "outside";
  const context = isConfined ? given : { ...given, sandbox: undefined };
  const action = actionOf(effect);

  const typing: Assessment = {
    risk: "run",
    action,
    deniedBy: deny.text("type", into) ?? deny.text("tool", "bash"),
    admitted: allow.admits("type", into.trim()) || (isConfined && admitsCommand(allow, "confined", into)),
    rule: `type(${escapeText(into.trim())})`,
  };
  const whereItRuns: (Assessment | false)[] = [
    allConfined && !isConfined && { risk: "escape", action, concern: "outside the sandbox" },
    isConfined && place === "online" && { ...typing, risk: "guarded", concern: "network access" },
  ];
  return [
    typing,
    ...whereItRuns.filter((item) => item !== false),
    // A rule may be newer than the job.
    ...assessCommand(into, cwd, context).filter(({ deniedBy }) => deniedBy),
    ...(isShell(into) ? asShellLine : asOtherInput)(command, cwd, context, earlier),
    ...assessUnsavedRun(command, context),
  ];
}

function asShellLine(line: string, cwd: string, context: PolicyContext, earlier: string[]): Assessment[] {
  const parts = withHooksConfined(assessCommand(line, cwd, context, { earlier }), context.sandbox);
  if (HISTORY_EXPANSION.test(line)) parts.push({ risk: "guarded", action: `run ${line}`, concern: UNTOLD });
  return parts.map((part) => (part.concern === UNTOLD ? { ...part, advice: ADVICE } : part));
}

/** Any program may have started a shell, or pass it a line after `!`. So what would be guarded or denied there counts. */
function asOtherInput(text: string, cwd: string, context: PolicyContext, earlier: string[]): Assessment[] {
  const plain = text.replace(/[^\P{Cc}\n\t]/gu, "").replace(/^[ \t]*(!|\\!|shell |\.(shell|system) )/gm, "");
  // An error in one line would hide the lines after it.
  return [...new Set([plain, ...plain.split("\n").slice(0, MAX_LINES)])]
    .flatMap((part) => assessCommand(part, cwd, context, { earlier }))
    .filter(({ risk, concern, deniedBy }) => deniedBy || (risk === "guarded" && concern !== UNTOLD));
}
