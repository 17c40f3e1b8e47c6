// The policy and masking see a git command on the command line. This covers one that a script runs.
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { LineAnalysis } from "../shell/line-analysis.ts";

const SHOWING = "show|log|diff|grep|cat-file|blame|archive";
/** As a shell spells it, or as a list of arguments. */
const GIT_SHOWS = new RegExp(String.raw`(?<![\w.-])git["'\s][^\n;&|]{0,80}?(?<![\w.-])(${SHOWING})\b`, "g");
const MAX_SCRIPT_BYTES = 64 * 1024;

/** Whether `line` has such a command inside a program's text, or runs a script that has. */
export function scriptRunsGit(line: string, { steps, folders, gitCalls }: LineAnalysis): boolean {
  const programs = steps.filter(({ category }) => category !== "read" && category !== "git");
  if (programs.length === 0) return false;
  const seen = gitCalls.filter(({ words }) => SHOWING.split("|").includes(words[0]?.value ?? ""));
  if ((line.match(GIT_SHOWS)?.length ?? 0) > seen.length) return true;
  // A script is the program itself or its first operand, perhaps after a word such as `run`.
  const names = programs.flatMap(({ text = "" }) =>
    text
      .split(" ")
      .filter((word) => !word.startsWith("-"))
      .slice(0, 3),
  );
  return [...folders].some((folder) => names.some((name) => scriptAt(resolve(folder, name)).search(GIT_SHOWS) !== -1));
}

function scriptAt(path: string): string {
  const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
  const isScript = stats?.isFile() && stats.size > 0 && stats.size <= MAX_SCRIPT_BYTES;
  return (isScript && orNothing(() => readFileSync(path, "latin1"))) || "";
}
