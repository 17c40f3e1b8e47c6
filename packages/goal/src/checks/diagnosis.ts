import { basename } from "node:path";
import { hidesFailure, pipesIntoFilter } from "./hidden-failures.ts";
import { invocationsIn } from "./invocations.ts";
import type { CheckRun } from "./run-check.ts";
import { RUNNERS, runnerOf } from "./runners.ts";
import { CHECK_WORD, type CheckTrace } from "./trace.ts";

const NO_SUCH_FILE =
  /No such file or directory|Cannot find module|Could not find|file or directory not found|is not importable/;

const NOT_STARTED: [RegExp, string][] = [
  [/^(command not found|not found|No such file or directory)/, "was not found. Install it, or correct the command"],
  [/^(Permission denied|Is a directory|cannot execute)/, "cannot be executed. Check its mode and its first line"],
];

/** The test script of the project that drops a failure, if the check runs one. Those cannot be run another way. */
export function scriptThatHidesFailure({ texts }: CheckTrace): string | undefined {
  const canFailEarly = (text: string) => /\b(exit|return|trap|pipefail|errexit|set -\w*e\w*)\b|^#!.* -\w*e/.test(text);
  return texts.find(
    ({ name, text }) => CHECK_WORD.test(basename(name)) && !canFailEarly(text) && hidesFailure(text, () => false),
  )?.name;
}

/** The script that loses a linter's exit code in a pipe, if the check runs one. No report of tests makes up for that. */
export function scriptThatPipesLinter({ texts }: CheckTrace): string | undefined {
  const runsLinter = (text: string) =>
    invocationsIn(text).some(({ line }) => {
      const runner = runnerOf(line);
      return runner && RUNNERS[runner].errors;
    });
  return texts.find(({ text }) => !/pipefail|PIPESTATUS/.test(text) && pipesIntoFilter(text, runsLinter))?.name;
}

/** Why no work on the project could make this command run, if so. With `secret`, nothing of it is quoted. */
export function whyItCannotStart(
  command: string,
  { result, output }: CheckRun,
  secret: boolean,
  root?: string,
): string | undefined {
  const syntax = /^\S*sh: -c: line \d+: ((?:syntax error|unexpected EOF).*)/m.exec(output);
  if (syntax && result.exitCode === 2)
    return `it is not valid shell${secret ? "" : ` (${syntax[1]})`}. Check its quoting`;
  const typo = /^Unknown command: "(.*)"/m.exec(output)?.[1];
  if (typo && command.includes(`npm ${typo}`)) return `npm has no such command${secret ? "" : ` as "${typo}"`}`;
  // No work inside the workspace can supply a file outside it.
  const outside = (command.match(/(?<=^|[\s"'=])\/[^\s"';|&<>]+/g) ?? []).filter(
    (path) => !`${path}/`.startsWith(`${root}/`),
  );
  const lost = output
    .split("\n")
    .flatMap((line) => (NO_SUCH_FILE.test(line) ? outside.filter((path) => line.includes(path)) : []))[0];
  if (lost && root && !result.ok) {
    return `${secret ? "a file that it names" : lost} was not found${lost.startsWith("/tmp/") ? " (the sandbox has a /tmp of its own)" : ""}`;
  }
  // The command has a second choice of its own.
  if (command.includes("||") && result.exitCode !== 126 && result.exitCode !== 127) return undefined;

  for (const [index, { program, words, line }] of invocationsIn(command).entries()) {
    const [inner = program] = words;
    if (runnerOf(line) && new RegExp(`^\\S+: No module named ${inner.replace(/\W/g, ".")}$`, "m").test(output)) {
      return `${secret ? "its runner" : inner} is not installed for that Python. Install it, or correct the command`;
    }
    // An earlier part of the command may be meant to build it.
    if (index > 0 && program.includes("/") && result.exitCode !== 126) continue;
    const [, complaint] = output.split(`: ${program}: `, 2);
    const reason = NOT_STARTED.find(([pattern]) => pattern.test(complaint ?? ""))?.[1];
    if (reason) return `${secret ? "its program" : program} ${reason}`;
  }
  return undefined;
}
