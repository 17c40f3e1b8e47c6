import { mustBeNamed } from "@pi2/ai/internal/addresses";
import { realPath } from "../paths.ts";
import { sweepsHome } from "../secrets/home-sweep.ts";
import { isOnlyShell } from "../shell/interactive.ts";
import { MAX_LOOK_UPS, type PathAccess, type Step } from "../shell/line-analysis.ts";
import type { CommandCategory } from "../shell/programs/finding.ts";
import { readLine } from "../shell/read-line.ts";
import { assessGitCalls } from "./assess-git.ts";
import { everythingIn, OUTSIDE, type PathAssessor, pathAssessor } from "./assess-path.ts";
import type { Assessment, PolicyContext } from "./assessment.ts";
import { assessGitOutput } from "./denied-in-git.ts";
import { assessSweep } from "./denied-in-sweep.ts";
import { admitsCommand, byName } from "./installed.ts";
import { wouldBeConfined } from "./placement.ts";
import { commandRule } from "./rule.ts";
import { assessUnsavedRun, assessUnsavedWrite } from "./unsaved.ts";
import { widerRule } from "./wider-rule.ts";

export const UNTOLD = "what it runs cannot be told from its text";

const NATURES: Record<CommandCategory, Pick<Assessment, "risk" | "concern" | "advice" | "needs" | "staysInside">> = {
  read: { risk: "inspect" },
  git: { risk: "write" },
  run: { risk: "run" },
  install: { risk: "guarded", concern: "network access", needs: "packages", staysInside: true },
  network: { risk: "guarded", concern: "network access", needs: "network" },
  destructive: { risk: "guarded", concern: "destructive", staysInside: true },
  kill: {
    risk: "guarded",
    concern: "destructive: it could end pi2, or your other work",
    advice: "To stop something that you started, stop its job.",
    needs: "inside",
  },
  hook: { risk: "guarded", concern: "it can make git run other programs" },
  system: { risk: "guarded", concern: "it acts on the whole machine" },
  unparsable: {
    risk: "guarded",
    concern: UNTOLD,
    advice: "Check its syntax, and spell out the commands.",
  },
  vast: {
    risk: "guarded",
    concern: `it names over ${MAX_LOOK_UPS} paths, too many to check`,
    advice: "Use fewer wildcards, or several calls.",
  },
};

/** An interpreter that reads its program from stdin. */
const AWAITS_INPUT = /^(\S*\/)?(python[\d.]*|node|ruby|perl|php|psql|mysql|sqlite3)( -)?$/;

const GIT_FETCH = /^git (?:clone|fetch|ls-remote)(?: -\S+| \d+)* https?:\/\/([\w.-]+)(?::\d+)?\//;

type Line = { text: string; rule: string; admitted: boolean };

interface Circumstances {
  /** What is typed into it is judged in its turn. */
  takesInput?: boolean;
  /** Lines that the same shell has run. */
  earlier?: string[];
}

export function assessCommand(
  line: string,
  cwd: string,
  context: PolicyContext,
  { takesInput, earlier }: Circumstances = {},
): Assessment[] {
  const { steps, touches, gitCalls } = readLine(line, cwd, context.home, earlier);
  if (takesInput && isOnlyShell(line)) for (const step of steps) step.category = "run";
  const whole = { text: line, rule: commandRule(line), admitted: context.allow.admitsLine(line) };
  const assessPath = pathAssessor(context);
  const distinct = new Map(touches.map((touch) => [JSON.stringify(touch), touch]));
  // Even a line in which nothing is found is a command, which `strict` asks about.
  if (steps.length === 0) steps.push({ category: "read" });
  const writes = [...distinct.values()].filter(({ kind }) => kind === "write");
  // Local git commands keep what they replace, or refuse.
  const writesAnywhere = steps.some(({ category }) => category !== "read" && category !== "git");
  const parts = [
    ...steps.map((step) => assessStep(step, whole, context)),
    ...assessGitCalls(gitCalls, line, context),
    ...[...distinct.values()].map((touch) => assessTouch(touch, assessPath, context)),
    ...writes.flatMap(({ path, tree = false }) => assessUnsavedWrite(path, tree, context)),
    ...(writesAnywhere ? assessUnsavedRun(line, context) : []),
  ];
  // No need to search for what else is denied in a line that is refused anyway.
  if (parts.some(({ deniedBy }) => deniedBy)) return parts;
  const isConfined = wouldBeConfined(parts, context.sandbox);
  const swept = isConfined ? [] : touches.flatMap((touch) => assessSweep(touch, context));
  return [...parts, ...swept, ...assessGitOutput(gitCalls, context, isConfined)];
}

function assessStep(step: Step, line: Line, { allow, deny, sandbox, runsAnything }: PolicyContext): Assessment {
  const { text = line.text, plainText = text, hosts = [] } = step;
  const isConfined = sandbox?.confines === "all";
  // The user opened the sandbox's network for exactly this.
  const category = NATURES[step.category === "install" && isConfined && sandbox.installs ? "run" : step.category];
  const denials = [
    deny.text("bash", text),
    deny.text("bash", plainText),
    ...[plainText, byName(plainText)].map((command) => deny.installed(command)),
    ...hosts.map((host) => deny.text("network", host)),
    // Nobody is asked, and no sandbox would stop it at a denied path.
    step.category === "vast" && runsAnything ? deny.firstPathRule : undefined,
  ];
  // In the sandbox, the proxy keeps git from reaching any other host.
  const fetched = isConfined && step.category === "network" ? GIT_FETCH.exec(plainText)?.slice(1) : undefined;
  const named = step.onlyHosts ? hosts : fetched;
  const byHosts = named?.every((host) => allow.admitsHost(host, mustBeNamed(host)));
  const byConfinement =
    isConfined &&
    category.risk !== "guarded" &&
    (allow.admitsLine(line.text, "confined") || admitsCommand(allow, "confined", step.text ?? ""));
  const complete = step.complete && !AWAITS_INPUT.test(text);
  const wider = category.risk !== "guarded" && step.text ? widerRule(step.text) : undefined;
  return {
    ...category,
    ...(plainText.startsWith("kill ") && { needs: "inside" }),
    ...(byHosts && { needs: undefined }),
    action: `run ${text}`,
    deniedBy: denials.find(Boolean),
    admitted: line.admitted || byHosts || byConfinement || admitsCommand(allow, "bash", step.text ?? ""),
    rule: wider ?? (complete ? commandRule(text) : line.rule),
  };
}

function assessTouch(touch: PathAccess, assessPath: PathAssessor, context: PolicyContext): Assessment {
  const { kind, path, tree, redirected, sweep = "names" } = touch;
  if (sweep !== "names")
    return assessPath("read", sweepsHome(path, sweep === "all", context) ? everythingIn(path) : path);
  const found = assessPath(kind === "write" ? "write" : "read", path, tree);
  const isScratch = found.concern === OUTSIDE && context.sandbox?.isScratch(realPath(path));
  const risk = isScratch ? "write" : found.risk;
  // An ordinary argument is part of its command, and is settled with it.
  const settled = kind === "list" || (risk === "write" && !redirected);
  return { ...found, risk: settled ? "read" : risk, concern: isScratch ? undefined : found.concern };
}
