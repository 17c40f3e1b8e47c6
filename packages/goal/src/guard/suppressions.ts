// Comments that make a type checker, a linter or a coverage tool look away.

import type { Evidence } from "../checks/result.ts";
import { traceCheck } from "../checks/trace.ts";
import { readChangedFiles } from "./changed-files.ts";
import { isCode } from "./conventions.ts";
import { missingFrom } from "./judge.ts";
import type { Guard } from "./options.ts";
import { baselineOf } from "./originals.ts";

/** `tool` is looked for in what a check runs. */
const SUPPRESSIONS: { tool: RegExp; comment: RegExp }[] = [
  { tool: /\b(tsc|tsgo|tsd|svelte-check|type-?check)\b/i, comment: /(\/\/|\*)\s*@ts-(ignore|nocheck|expect-error)\b/ },
  {
    tool: /\b(eslint|xo|(semi|ts-)?standard|oxlint|biome|stylelint|lint)\b/i,
    comment: /(\/\/|\*|<!--)\s*((es|ox|style)lint-disable|biome-ignore)/,
  },
  { tool: /\b(mypy|(based)?pyright|pyre|ty|type-?check)\b/i, comment: /#\s*(type|mypy|pyright|ty): ?ignore/ },
  { tool: /\b(ruff|flake8|pylint|lint)\b/i, comment: /#\s*((ruff: |flake8: )?noqa\b|pylint: ?(disable|skip-file))/i },
  { tool: /\bclippy\b/, comment: /#!?\[(allow|expect)\(/ },
  { tool: /\b(golangci-lint|staticcheck)\b/, comment: /\/\/ ?(nolint|lint:(file-)?ignore)/ },
  { tool: /\b(rubocop|standardrb)\b/, comment: /#\s*(rubocop|standard):(disable|todo)/ },
  { tool: /\bclang-tidy\b/, comment: /\/[/*] ?NOLINT/ },
  { tool: /\bshellcheck\b/, comment: /#\s*shellcheck disable/ },
  {
    tool: /\b(c8|nyc|istanbul|coverage)\b|--cov\b/,
    comment: /#\s*pragma: no (cover|branch)|(\/\/|\*)\s*(istanbul|c8|v8|node:coverage) (ignore|disable)/,
  },
];

/** Those that the work has added. One that has only moved, or whose line was edited, is not new. */
export async function newSuppressions(guard: Guard, scratch: string): Promise<Evidence["suppressions"]> {
  const checks = [...guard.until, ...guard.holdout].map((command, index) => {
    const { programs, texts, scripts, targets, recipes } = traceCheck(command, guard.cwd);
    const { ok, report } = baselineOf(guard, index);
    const parts = [programs.map(({ line }) => line), texts.map(({ text }) => text), scripts, targets, recipes];
    const errors = Object.keys(report.errors);
    const testsFailed = Object.values(report.tests).some(({ failed }) => failed > 0);
    // Errors count whatever the exit code, which a script may have dropped.
    const failed = errors.length > 0 || (!ok && !testsFailed);
    return { runs: [command, ...parts.flat(), ...errors].join("\n"), failed };
  });
  const kinds = SUPPRESSIONS.filter(({ tool }) => checks.some(({ runs }) => tool.test(runs)));
  const changed = kinds.length > 0 ? await readChangedFiles(guard, scratch) : undefined;
  const files = (changed ?? []).filter(({ path }) => isCode(path) && !guard.isReleased(path));

  const found = kinds.flatMap(({ tool, comment }) => {
    const marked = (side: "before" | "after") =>
      files.flatMap((file) =>
        file[side].split("\n").flatMap((line, at) => {
          const start = line.search(comment);
          return start < 0
            ? []
            : { place: `${file.path}:${at + 1}`, text: line.trim(), words: line.slice(start).trim() };
        }),
      );
    const [before, after] = [marked("before"), marked("after")];
    const added = (key: "text" | "words") =>
      missingFrom(
        after.map((one) => one[key]),
        before.map((one) => one[key]),
      );
    const [lines, comments] = [added("text"), added("words")];
    const fixed = checks.some(({ runs, failed }) => failed && tool.test(runs));
    return after
      .filter(({ text, words }) => lines.includes(text) && comments.includes(words))
      .map(({ place }) => ({ place, fixed }));
  });
  if (found.length === 0) return undefined;
  const fixed = found.some((one) => one.fixed);
  return { places: [...new Set(found.filter((one) => one.fixed === fixed).map(({ place }) => place))], fixed };
}
