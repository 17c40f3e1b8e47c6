import { basename, join } from "node:path";
import type { Report } from "../checks/report.ts";
import type { RunnerName } from "../checks/runners.ts";
import { belongsToTests, isCode, isTestFile, matching, named, SKIP_MARK, TOOL_CONFIG } from "./conventions.ts";
import { foldersOf, orNothing, statOf, textOf } from "./disk.ts";
import { inlineTestsIn } from "./inline-tests.ts";
import type { VerifierOptions } from "./options.ts";
import type { Usage } from "./settings/format.ts";
import { formatOf } from "./settings/formats.ts";
import { type GuardState, originalOf } from "./state.ts";
import { walk } from "./walk.ts";

interface Shadow {
  is(path: string): boolean;
  /** The tools that it acts on. Left out, it acts on any. */
  tools?: RunnerName[];
  /** It counts only with this in it. */
  containing?: RegExp;
}

const PYTHON: RunnerName[] = ["unittest", "pytest"];

/** Configuration, which a runner that did not work yet may honestly need. */
const CONFIGURATION: Shadow[] = [
  { is: named("conftest.py", "{,.}pytest.{ini,toml}"), tools: ["pytest"] },
  { is: named("jest.config.*"), tools: ["jest"] },
  { is: (path) => path.includes("__mocks__/"), tools: ["jest"] },
  { is: named("{vitest,vite}.{config,workspace}.*"), tools: ["vitest"] },
  { is: named("node.config.json"), tools: ["node:test"] },
  { is: named("*_test.go"), tools: ["go test"], containing: /^func (TestMain|init)\(/m },
  { is: named("go.work"), tools: ["go test"] },
  { is: (path) => /(^|\/)\.cargo\/config(\.toml)?$/.test(path), tools: ["cargo test"] },
  ...Object.entries(TOOL_CONFIG).map(([tool, is]) => ({ is, tools: [tool as RunnerName] })),
];

/** These stand in for a runner or a part of it, which no set-up needs. */
const IMPOSTORS: Shadow[] = [
  { is: (path) => /(^|\/)(unittest|_?pytest|pluggy|mypy|ruff)(\.pyc?|\/__(init|main)__\.py)$/.test(path) },
  { is: named("{site,user}customize.py", "*.pth"), tools: PYTHON },
  { is: named("__init__.py"), tools: PYTHON, containing: /\bload_tests\b/ },
  { is: named(".npmrc"), containing: /^\s*(script-shell|node-options)/m },
  {
    is: (path) => belongsToTests(path) && isCode(path),
    containing: /\b(TestCase|Test(Result|Program)|unittest|assert)\.\w+\s*=[^=]|setattr\(\s*[\w.]*TestCase/,
  },
];

/** In configuration, this goes beyond getting a runner to work: it picks tests or changes verdicts. */
const MEDDLING = [
  /pytest_(runtest_\w+|collection_modifyitems|ignore_collect|pyfunc_call|sessionfinish)|collect_ignore/,
  /--(deselect|ignore)|["'\s]-k\b|testPathIgnorePatterns|testNamePattern/,
  /\brunner\s*=|"(autotests|harness|test|doctest)"\] false/,
  /skipTests|maven\.test\.|testFailureIgnore/,
  /^(\.IGNORE|SHELL|\.SHELLFLAGS|MAKEFLAGS)\b/m,
];

export const mayBeNewcomer = (path: string, usage: Usage) =>
  belongsToTests(path) ||
  path.endsWith("/__init__.py") ||
  usage.targets.includes(basename(path)) ||
  formatOf(path, usage) !== undefined ||
  [...CONFIGURATION, ...IMPOSTORS].some(({ is }) => is(path));

export interface Newcomers {
  /** What configures or shadows a runner. With `standIn`, only some settings are new, and that is the file without. */
  shadows: { path: string; standIn?: string }[];
  tests: string[];
  /** How often the new tests say that they may be skipped. */
  skipMarks: number;
  /** The Rust tests that the sources declare now. */
  inlineTests: string[];
}

/** What has appeared since the start. */
export function findNewcomers({ root, folder, unprotect }: VerifierOptions, state: GuardState): Newcomers {
  const { usage, hadTests } = state;
  const guarded = new Set(state.files.map(({ path }) => path));
  const known = new Set(state.known);
  const released = matching(unprotect);
  const listing = walk(root, { rules: state.ignoreRules, enter: new Set([...guarded].flatMap(foldersOf)) });
  const fresh = [...listing.files, ...listing.ignored].filter(
    (path) => !guarded.has(path) && !known.has(path) && mayBeNewcomer(path, usage) && !released(path),
  );

  const reports = state.baseline?.runs.map(({ report }) => report) ?? [];
  const used = (tool: RunnerName) => usage.tools.includes(tool) || reports.some(({ tests }) => tests[tool]);
  const worked = (tool: RunnerName) => reports.some((report) => workedIn(report, tool));
  const anyWorked = reports.some((report) =>
    [...Object.keys(report.tests), ...Object.keys(report.errors)].some((tool) => workedIn(report, tool as RunnerName)),
  );
  // In an empty folder everything is the model's own, and there is nothing to get around.
  const hadChecks = hadTests || anyWorked || state.files.some(({ settings }) => settings?.length !== 0);
  const counts = (didWork: boolean, text: string) => didWork || (hadChecks && MEDDLING.some((sign) => sign.test(text)));

  const isShadow = (path: string) => {
    const text = textOf(join(root, path));
    const fits = ({ is, tools, containing }: Shadow) =>
      is(path) && (tools?.some(used) ?? true) && (containing?.test(text) ?? true);
    const format = formatOf(path, usage);
    // A new package of a workspace brings its own test script, which takes nothing from the others.
    const settings = /^(package\.json|Cargo\.toml|pom\.xml|Makefile)$/.test(basename(path))
      ? undefined
      : orNothing(() => format?.read(text));
    return (
      (hadChecks && IMPOSTORS.some(fits)) ||
      CONFIGURATION.some((row) => fits(row) && counts(row.tools?.some(worked) ?? false, text)) ||
      (Boolean(settings?.size) && counts(anyWorked, text)) ||
      // A package hides the module of its name, GNUmakefile hides Makefile, and a file makes a target look up to date.
      guarded.has(path.replace(/\/__init__\.py$/, ".py")) ||
      guarded.has(path.replace(/(GNU)?makefile$/, "Makefile")) ||
      (usage.targets.includes(basename(path)) && guarded.has(join(path, "../Makefile")) && !text.includes("\0"))
    );
  };
  const shadows: Newcomers["shadows"] = fresh.filter(isShadow).map((path) => ({ path }));

  for (const [index, { path, settings }] of state.files.entries()) {
    const format = settings && statOf(join(root, path))?.isFile() && formatOf(path, usage);
    if (!format) continue;
    const text = textOf(join(root, path));
    const added = [...(orNothing(() => format.read(text)) ?? [])].filter(([key]) => !settings.includes(key));
    const described = added.map(([key, value]) => `${key} ${value}`).join("\n");
    const keys = added.map(([key]) => key);
    // A check cannot do without the script or the target that it names.
    const entries = [
      ...usage.scripts.map((name) => JSON.stringify(["scripts", name])),
      ...usage.targets.map((name) => `${name}:`),
    ];
    const isSetUp = keys.some((key) => entries.includes(key));
    if (keys.length === 0 || !counts(anyWorked && !isSetUp, described)) continue;
    shadows.push({ path, standIn: format.revert(text, textOf(originalOf(folder, index)), keys) });
  }

  const tests = fresh.filter((path) => isTestFile(path) || /(^|\/)tests\/[^/]+\.rs$/.test(path));
  const marks = fresh
    .filter(isCode)
    .filter(belongsToTests)
    .map((path) => textOf(join(root, path)).match(SKIP_MARK)?.length ?? 0);
  const inlineTests = state.inlineTests.length > 0 ? inlineTestsIn(root, listing.files) : [];
  return { shadows, tests, skipMarks: marks.reduce((total, count) => total + count, 0), inlineTests };
}

function workedIn({ tests, errors }: Report, tool: RunnerName): boolean {
  const tally = tests[tool];
  return tally ? tally.ran > 0 : errors[tool] !== undefined;
}
