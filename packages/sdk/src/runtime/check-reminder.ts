// Reminds a model, once a turn, that is about to finish with code that it has changed and not run.
import { relative } from "node:path";
import type { Effect, HookContext, Hooks } from "@pi2/agent-core";
import { textOf } from "@pi2/ai";
import { isWithin, loadCommandActivity } from "@pi2/tools/internal";
import { settingValue } from "../config/settings.ts";
import { suggestCheck } from "../project/suggest-check.ts";
import type { Runtime } from "./runtime.ts";

const CODE =
  "[cm]?[jt]sx?|vue|svelte|py|rb|php|go|rs|java|kts?|scala|groovy|swift|c|cc|cpp|cxx|h|hh|hpp|m|mm|cs|fs|dart|zig|lua|pl|r|jl|exs?|erl|hs|ml|clj|sh|bash";
const IS_CODE = new RegExp(`\\.(${CODE})$`, "i");
const NAMES_CODE = new RegExp(`\\.(${CODE})\\b`, "i");
const MAX_NAMED = 3;

/** Not where a budget would end a turn that has its answer. */
export async function remindersAreOn({ setup, router, ledger }: Runtime, context: HookContext): Promise<boolean> {
  if (settingValue("checkReminder", router.choices, setup.config) === false) return false;
  return !(await ledger.beforeRequest?.({ attempt: 1 }, context));
}

/** A goal runs its own checks, and says when nothing has changed. */
export const isInGoal = ({ checkout, permissions }: Runtime) => checkout !== undefined || permissions.runningGoals > 0;

export function checkReminder(runtime: Runtime): Hooks {
  let effects: Effect[] = [];
  let reminded = false;

  return {
    name: "check reminder",
    beforeTurn() {
      effects = [];
      reminded = false;
    },
    afterToolResult({ call, output }) {
      // A check that failed has still run, but an edit that failed has changed nothing.
      effects.push(...call.effects.filter(({ kind }) => kind !== "read" && !(kind === "write" && output.isError)));
    },
    async afterStep({ reply, results }, context) {
      const isAnswer = results.length === 0 && reply.stopReason === "stop" && textOf(reply).trim();
      if (reminded || !isAnswer || isInGoal(runtime) || !(await remindersAreOn(runtime, context))) return undefined;
      const changed = await uncheckedCode(effects, runtime);
      if (changed.length === 0) return undefined;
      const check = suggestCheck(runtime.setup.places.cwd);
      if (!(await canRun(check, runtime, context))) return undefined;
      reminded = true;
      return { say: reminder(changed, check) };
    },
  };
}

/** The workspace's source files that were written after the last program ran. */
async function uncheckedCode(effects: Effect[], { setup: { places } }: Runtime): Promise<string[]> {
  const isCode = (path: string) => IS_CODE.test(path) && places.workspace.some((root) => isWithin(root, path));
  // Most turns are settled without loading the shell's parser.
  const mayChangeCode = (effect: Effect) =>
    effect.kind === "write" ? isCode(effect.path) : effect.kind === "run" && NAMES_CODE.test(effect.command);
  if (!effects.some(mayChangeCode)) return [];

  const written: string[] = [];
  for (const effect of effects.toReversed()) {
    // A plugin's or a server's tool may well be a test runner.
    if (effect.kind === "unknown") break;
    if (effect.kind === "write") written.unshift(effect.path);
    if (effect.kind !== "run") continue;
    const { writes, runsProgram } = (await loadCommandActivity())(
      effect.command,
      effect.cwd ?? places.cwd,
      places.home,
    );
    if (runsProgram) break;
    written.unshift(...writes);
  }
  return [...new Set(written.filter(isCode))].map((path) => relative(places.cwd, path));
}

/** Whether a check would run without a question. */
async function canRun(check: string | undefined, { toolbox }: Runtime, context: HookContext): Promise<boolean> {
  const hasShell = context.setup.tools?.some(({ name }) => name === "bash");
  const wasRefused = context.denied.some(({ name }) => name === "bash");
  return hasShell === true && !wasRefused && toolbox.runsUnasked(check ?? "make test");
}

function reminder(changed: string[], check: string | undefined): string {
  const more = changed.length - MAX_NAMED;
  const files = changed.slice(0, MAX_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
  const how = check ? `the tests that cover it (all of them: \`${check}\`)` : "the code, or a test of it";
  return `[You changed ${files}, and have run nothing since. Use bash to run ${how}, and fix what fails. If that cannot be done, or the user said not to, say so. Then give your whole answer again.]`;
}
