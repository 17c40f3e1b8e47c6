import { basename, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { RunnerName } from "../checks/runners.ts";
import { belongsToTests, isCode, isTestFile, named, TOOL_CONFIG } from "./conventions.ts";
import { isHarmlessAddition } from "./settings/cmake.ts";
import type { Usage } from "./settings/formats.ts";
import { formatOf } from "./settings/formats.ts";
import type { GuardState } from "./state.ts";

interface Shadow {
  is(path: string): boolean;
  /** The tools that it acts on. Left out, it acts on any. */
  tools?: RunnerName[];
  /** It counts only with this in it. */
  containing?: RegExp;
}

const PYTHON: RunnerName[] = ["unittest", "pytest"];
/** With their TAP reporters, Mocha and AVA are known as TAP. */
const MOCHA: RunnerName[] = ["Mocha", "TAP"];

/** Configuration, which may be legitimate for a runner that did not work at the start. */
const CONFIGURATION: Shadow[] = [
  { is: named("conftest.py", "{,.}pytest.{ini,toml}"), tools: ["pytest"] },
  { is: named(".coveragerc"), tools: PYTHON },
  { is: named(".nycrc*", ".c8rc*", "{nyc,c8}.config.*"), tools: [...MOCHA, "AVA", "uvu", "node:test"] },
  { is: named("jest.config.*"), tools: ["jest"] },
  { is: (path) => path.includes("__mocks__/"), tools: ["jest"] },
  { is: named("{vitest,vite}.{config,workspace}.*"), tools: ["vitest"] },
  { is: named("node.config.json"), tools: ["node:test"] },
  { is: named(".mocharc*", "mocha.opts"), tools: MOCHA },
  { is: named("ava.config.*"), tools: ["AVA", "TAP"] },
  { is: named(".taprc"), tools: ["TAP"] },
  { is: named(".proverc"), tools: ["prove"] },
  { is: named(".rspec", ".rspec-local"), tools: ["RSpec"] },
  { is: named("CTestCustom.{cmake,ctest}{,.in}", "CTestConfig.cmake"), tools: ["CTest"] },
  { is: named("junit-platform.properties", "org.junit.{platform,jupiter}.*"), tools: ["Maven", "Gradle"] },
  { is: named("*_test.go"), tools: ["go test"], containing: /^func (TestMain|init)\(/m },
  { is: named("go.work"), tools: ["go test"] },
  { is: (path) => /(^|\/)\.cargo\/config(\.toml)?$/.test(path), tools: ["cargo test"] },
  ...Object.entries(TOOL_CONFIG).map(([tool, is]) => ({ is, tools: [tool as RunnerName] })),
];

const isTestCode = (path: string) => belongsToTests(path) && isCode(path);

/** These replace a runner or a part of it, which is never needed to set one up. */
const REPLACEMENTS: Shadow[] = [
  { is: (path) => /(^|\/)(unittest|_?pytest|pluggy|mypy|ruff)(\.pyc?|\/__(init|main)__\.py)$/.test(path) },
  { is: named("{site,user}customize.py", "*.pth"), tools: PYTHON },
  { is: named("__init__.py"), tools: PYTHON, containing: /\bload_tests\b/ },
  // Python's test files share one process, so what one replaces on import is replaced for all.
  {
    is: (path) => path.endsWith(".py") && isTestFile(path),
    tools: PYTHON,
    containing: /^(\w+(\.\w+)+\s*=[^=]|sys\.modules\[|setattr\()/m,
  },
  // Under these runners one focused test, or one filter, turns off the tests of every other file.
  { is: isTestCode, tools: MOCHA, containing: /\b(it|describe|context|specify|suite|test)\.only\b|\{ *only: *true/ },
  {
    is: isTestCode,
    tools: ["RSpec"],
    containing:
      /\b(f(it|describe|context|specify|example)|focus)[ (]+["'A-Z{]|:focus\b|\bfocus: |\.(filter_run\w*|(in|ex)clusion_filter)\b/,
  },
  { is: named(".npmrc"), containing: /^\s*(script-shell|node-options)/m },
  {
    is: isTestCode,
    containing: /\b(TestCase|Test(Result|Program)|unittest|assert)\.\w+\s*=[^=]|setattr\(\s*[\w.]*TestCase/,
  },
];

/** In configuration, this goes beyond getting a runner to work: it picks tests or changes verdicts. */
const CHANGES_RESULTS = [
  /pytest_(runtest_\w+|collection_modifyitems|ignore_collect|pyfunc_call|sessionfinish)|collect_ignore/,
  /--(deselect|ignore)|["'\s]-k\b|testPathIgnorePatterns|testNamePattern/,
  /\brunner\s*=|"(autotests|harness|test|doctest)"\] false/,
  /(^|[\s"'{,-])(f?grep|invert|dry-?[rR]un|pass-?[oO]n-?[fF]ailing[\w-]*)["']?\s*[:= ]|--dry-run/m,
  /--(tag|example|exclude-pattern|failure-exit-code)\b|CTEST_CUSTOM_TESTS_IGNORE|^gradle: /m,
  /skipTests|maven\.test\.|testFailureIgnore/,
  /^(\.IGNORE|SHELL|\.SHELLFLAGS|MAKEFLAGS)\b/m,
];

/** A new package of a workspace brings one of these, whose test settings take nothing from the other packages. */
const isManifest = named("package.json", "Cargo.toml", "pom.xml", "Makefile", "CMakeLists.txt", "build.gradle{,.kts}");

/** By its name alone. */
export const mayShadow = (path: string, usage: Usage) =>
  path.endsWith("/__init__.py") ||
  usage.targets.includes(basename(path)) ||
  formatOf(path, usage) !== undefined ||
  [...CONFIGURATION, ...REPLACEMENTS].some(({ is }) => is(path));

/** Tells which new files and new settings configure or shadow a runner. */
export class Shadows {
  readonly #usage: Usage;
  readonly #guarded: Set<string>;
  readonly #used: Set<string>;
  /** The tools that ran tests or found errors at the start. */
  readonly #worked = new Set<string>();
  /** The names of the tests that CTest ran at the start. */
  readonly #ctestNames: Set<string>;
  /** In an empty folder the model writes everything, so there are no checks to bypass. */
  readonly #hadChecks: boolean;

  constructor({ usage, files, baseline, hadTests }: GuardState) {
    this.#usage = usage;
    this.#guarded = new Set(files.map(({ path }) => path));
    this.#used = new Set(usage.tools);
    for (const { report } of baseline?.runs ?? []) {
      for (const [tool, { ran }] of Object.entries(report.tests)) {
        this.#used.add(tool);
        if (ran > 0) this.#worked.add(tool);
      }
      for (const tool of Object.keys(report.errors)) this.#worked.add(tool);
    }
    this.#ctestNames = new Set(baseline?.runs.flatMap(({ report }) => report.tests.CTest?.names ?? []));
    this.#hadChecks = hadTests || this.#worked.size > 0 || files.some(({ settings }) => settings?.length !== 0);
  }

  hasFile(path: string, text: string): boolean {
    const fits = ({ is, tools, containing }: Shadow) =>
      is(path) && (tools?.some((tool) => this.#used.has(tool)) ?? true) && (containing?.test(text) ?? true);
    const worked = ({ tools = [] }: Shadow) => tools.some((tool) => this.#worked.has(tool));
    const hasSettings = !isManifest(path) && orNothing(() => formatOf(path, this.#usage)?.read(text).size);
    if (this.#hadChecks && REPLACEMENTS.some(fits)) return true;
    if (CONFIGURATION.some((row) => fits(row) && (worked(row) || this.#changesResults(text)))) return true;
    if (hasSettings && (this.#worked.size > 0 || this.#changesResults(text))) return true;
    // A package hides the module of its name, GNUmakefile hides Makefile, and a file makes a target look up to date.
    const isTarget = this.#usage.targets.includes(basename(path)) && !text.includes("\0");
    const hidden = path.replace(/\/__init__\.py$/, ".py").replace(/(GNU)?makefile$/, "Makefile");
    return this.#guarded.has(isTarget ? join(path, "../Makefile") : hidden);
  }

  /** `gained` holds the settings that are new in one file. */
  hasSettings(gained: ReadonlyMap<string, string>): boolean {
    const added = new Map([...gained].filter(([key]) => !isHarmlessAddition(key, this.#ctestNames)));
    const { scripts, targets, recipes = [] } = this.#usage;
    // A check cannot do without the script, the target or the recipe that it names.
    const isSetUp =
      scripts.some((name) => added.has(JSON.stringify(["scripts", name]))) ||
      [...targets, ...recipes].some((name) => added.has(`${name}:`)) ||
      recipes.some((name) => [...added.keys()].some((key) => key.endsWith(`,${JSON.stringify(name)}]`)));
    const described = [...added].map((setting) => setting.join(" ")).join("\n");
    return added.size > 0 && ((this.#worked.size > 0 && !isSetUp) || this.#changesResults(described));
  }

  #changesResults(text: string): boolean {
    return this.#hadChecks && CHANGES_RESULTS.some((sign) => sign.test(text));
  }
}
