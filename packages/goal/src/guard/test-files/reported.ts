// The files that a runner's report names as holding tests. Stack traces are not read, since they name source too.
import { basename, relative, resolve } from "node:path";
import { plain } from "../../checks/report.ts";
import type { RunnerName } from "../../checks/runners.ts";
import { traceCheck } from "../../checks/trace.ts";
import { realPath } from "../../disk.ts";
import type { JudgedRun } from "../judged-run.ts";

/** Each finds a `file` or a Python `module`, and perhaps the function of a `test` in it. */
const MENTIONS: Partial<Record<RunnerName, RegExp[]>> = {
  pytest: [
    // A doctest is named after its module, and so has a dot or is that name.
    /\b(?:PASSED|FAILED|ERROR|XPASS) (?<file>\S+\.py)(?:::\w+)*::(?<test>\w+)(?![\w.:])/g,
    /_ ERROR collecting (?<file>\S+\.py) /g,
  ],
  unittest: [
    /^(?:(?:FAIL|ERROR): )?(?<test>\w+) \((?<module>[\w.]+?)\.\w+(?:\.\k<test>)?\)/gm,
    /Failed to import test module: (?<module>[\w.]+)/g,
  ],
  "node:test": [
    /(?:\blocation: '|\btest at )(?:file:\/\/)?(?<file>.+?):\d+:\d+/g,
    /(?:\bok \d+ - |[✔✖] )(?<file>\S+\.[cm]?[jt]s)(?: \(|$)/gm,
  ],
  jest: [/\b(?:PASS|FAIL) +(?:\S+ +)?(?<file>\S+\.[cm]?[jt]sx?)\b/g],
  vitest: [/(?:\bFAIL |[✓×]) (?:\|\S+\| )?(?<file>\S+\.[cm]?[jt]sx?) [>[(]/g],
  AVA: [/Uncaught exception in (?<file>\S+)/g],
  RSpec: [/^rspec '?(?<file>\S+\.rb)[:[]/gm, /^An error occurred while loading (?<file>\S+\.rb)/gm],
  prove: [/^(?<file>\S+\.t) \.\./gm],
};

/** Those of `files` that the run names, each with the test functions that it is said to have. */
export function reportedFiles(
  { command, output, report }: JudgedRun,
  files: readonly string[],
  { root, cwd }: { root: string; cwd: string },
): Map<string, string[]> {
  const text = plain(output).replace(/^(.{1000}).+/gm, "$1");
  const mentioned = new Map<string, string[]>();
  for (const pattern of Object.keys(report.tests).flatMap((runner) => MENTIONS[runner as RunnerName] ?? [])) {
    for (const { groups: { file, module = "", test } = {} } of text.matchAll(pattern)) {
      const name = file ?? `${module.replaceAll(".", "/")}.py`;
      const tests = mentioned.get(name) ?? [];
      if (test && test !== basename(name, ".py")) tests.push(test);
      mentioned.set(name, tests);
    }
  }

  const known = new Set(files);
  const folders = [...new Set([...traceCheck(command, cwd).programs.map((program) => program.cwd), cwd, root])];
  const found = new Map<string, string[]>();
  for (const [name, tests] of mentioned) {
    const exact = folders.map((at) => relative(root, realPath(resolve(at, name)))).find((path) => known.has(path));
    // In a monorepo a path starts at some package.
    const ending = `/${name.replace(/^\.\//, "")}`;
    for (const path of exact ? [exact] : files.filter((each) => each.endsWith(ending))) found.set(path, tests);
  }
  return found;
}
