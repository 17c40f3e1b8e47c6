import { basename } from "node:path";
import { TASK_RUNNERS } from "../../checks/task-runners.ts";
import { CHECK_WORD, PLACEHOLDER_SCRIPT } from "../../checks/trace.ts";
import { spansOf } from "../../matches.ts";
import { belongsToTests } from "../conventions.ts";
import { cmakeSettings } from "./cmake.ts";
import { gradleSettings } from "./gradle.ts";
import { makeSettings } from "./makefile.ts";
import { recipeSettings } from "./recipes.ts";
import { spanFormat } from "./spans.ts";
import { isTree, jsonFormat, keysAt, type Tree, tomlFormat, valueAt } from "./trees.ts";

const INI_SECTION = /^\[(.+)\].*(?:\r?\n(?!\[).*)*/gm;
const POM_SETTING =
  /<plugin>(?:(?!<\/plugin>)[\s\S])*?<artifactId>(maven-(?:surefire|failsafe)-plugin)<[\s\S]*?<\/plugin>|<(skipTests|skipITs|test|testSourceDirectory|(?:maven\.test|surefire)\.[\w.]+)>[^<]*<\/\2>/g;

const pythonTools = ({ tools }: Usage) => [
  "pytest",
  "coverage",
  ...["mypy", "ruff", "pyright", "flake8", "pylint", "tox"].filter((tool) => tools.includes(tool)),
];

const ini = (usage: Usage) =>
  spanFormat((text) =>
    spansOf(text, INI_SECTION).filter(({ key }) =>
      pythonTools(usage).includes(key.replace(/^tool:|[:-].*/g, "").replace("testenv", "tox")),
    ),
  );

const makefile = ({ targets }: Usage) => spanFormat((text) => makeSettings(text, targets));

const gradle = () => spanFormat(gradleSettings, false);

/** Whether a word in a task may call the task `name`: also as in `env:name`, `name:*`, or through its `pre_` hook. */
const mayCall = (word: string, name: string) =>
  word.endsWith("*")
    ? word.length > 1 && name.startsWith(word.slice(0, -1))
    : `:${word}`.endsWith(`:${name.replace(/^(pre|post)_/, "")}`) || word === name;

/** If a check names a task in these tables: that task, the other checks there, and all that they may call. */
function tasksAt(tree: Tree, { recipes = [] }: Usage, ...tables: string[][]): string[][] {
  const tasks = tables.flatMap((table) => keysAt(tree, ...table).map((name) => ({ name, path: [...table, name] })));
  if (!tasks.some(({ name }) => recipes.includes(name))) return [];
  const locked = new Set(tasks.filter(({ name }) => recipes.includes(name) || CHECK_WORD.test(name)));
  for (const { name, path } of locked) {
    const words = [name, ...wordsIn(valueAt(tree, path))];
    for (const task of tasks) if (!locked.has(task) && words.some((word) => mayCall(word, task.name))) locked.add(task);
  }
  return [...locked].map(({ path }) => path);
}

/** A task is a command, a list of them, or a table with one. */
const wordsIn = (task: unknown): string[] =>
  isTree(task) ? Object.values(task).flatMap(wordsIn) : (String(task).match(/[\w.:-]+\*?/g) ?? []);

const PYTHON_TASKS = [
  ["tool", "poe", "tasks"],
  ["tool", "taskipy", "tasks"],
  ["tool", "pdm", "scripts"],
];

/** Each environment of Hatch has a table of scripts. */
const hatchScripts = (tree: Tree, ...envs: string[]) => keysAt(tree, ...envs).map((name) => [...envs, name, "scripts"]);

/** For the file of a tool, which is nothing special unless a check runs that tool. */
const ifUsed =
  (command: RegExp, format: (usage: Usage) => Format) =>
  (usage: Usage): Format | undefined =>
    usage.recipes && usage.tools.some((tool) => command.test(tool)) ? format(usage) : undefined;

const mise = ifUsed(/^mise$/, (usage) => tomlFormat((tree) => tasksAt(tree, usage, ["tasks"])));

const RECIPE_FILES = TASK_RUNNERS.flatMap((runner) => {
  const format = ({ recipes = [] }: Usage) => spanFormat((text) => recipeSettings(runner, text, recipes), false);
  return runner.files.map((name) => [name, ifUsed(runner.command, format)] as const);
});

/** Files with other jobs, and the part of each that is protected. */
const FORMATS: Record<string, (usage: Usage) => Format | undefined> = {
  "package.json": ({ scripts, tools }) =>
    jsonFormat((tree) => [
      ...keysAt(tree, "scripts")
        .filter((name) =>
          [name, name.replace(/^(pre|post)/, "")].some((n) => /^test(:|$)/.test(n) || scripts.includes(n)),
        )
        .filter((name) => !PLACEHOLDER_SCRIPT.test(String((tree.scripts as Record<string, unknown>)[name])))
        .map((name) => ["scripts", name]),
      ...["jest", "mocha", "ava", "tap", "c8", "nyc"].map((key) => [key]),
      ...(tools.includes("ESLint") ? [["eslintConfig"], ["eslintIgnore"]] : []),
      ...["xo", "standard"].filter((linter) => tools.includes(linter)).map((linter) => [linter]),
    ]),
  "pyproject.toml": (usage) =>
    tomlFormat((tree) => [
      ...pythonTools(usage).map((tool) => ["tool", tool]),
      ...tasksAt(tree, usage, ...PYTHON_TASKS, ...hatchScripts(tree, "tool", "hatch", "envs")),
    ]),
  "Cargo.toml": () =>
    tomlFormat((tree) => [
      ...keysAt(tree, "test").map((name) => ["test", name]),
      ...["test", "doctest", "harness"].map((key) => ["lib", key]),
      ["package", "autotests"],
      ["profile", "test"],
      ["workspace", "default-members"],
    ]),
  "setup.cfg": ini,
  "tox.ini": ini,
  "pom.xml": () => spanFormat((text) => spansOf(text, POM_SETTING), false),
  "build.gradle": gradle,
  "build.gradle.kts": gradle,
  "settings.gradle": gradle,
  "settings.gradle.kts": gradle,
  "CMakeLists.txt": () => spanFormat(cmakeSettings),
  Makefile: makefile,
  makefile,
  GNUmakefile: makefile,
  "tox.toml": ifUsed(/^tox$/, () => tomlFormat((tree) => keysAt(tree).map((key) => [key]))),
  "hatch.toml": (usage) =>
    usage.recipes?.length ? tomlFormat((tree) => tasksAt(tree, usage, ...hatchScripts(tree, "envs"))) : undefined,
  "mise.toml": mise,
  ".mise.toml": mise,
  "deno.json": ifUsed(/^deno$/, (usage) => jsonFormat((tree) => tasksAt(tree, usage, ["tasks"]))),
  "composer.json": ifUsed(/^composer$/, (usage) => jsonFormat((tree) => tasksAt(tree, usage, ["scripts"]))),
  ...Object.fromEntries(RECIPE_FILES),
};

export function formatOf(path: string, usage: Usage): Format | undefined {
  const name = basename(path);
  // The list in a test folder is a part of the tests, and is judged with them.
  if (name === "CMakeLists.txt" && belongsToTests(path)) return undefined;
  return Object.hasOwn(FORMATS, name) ? FORMATS[name]?.(usage) : undefined;
}

/** A kind of file that holds test settings among other things. */
export interface Format {
  /** The settings in `text`, each as a string to compare. Throws if the text is malformed. */
  read(text: string): Map<string, string>;
  /** `text` with each of `keys` as it is in `original`, or gone if it is not there. */
  revert(text: string, original: string, keys: readonly string[]): string;
}

/** What the checks use, which decides what counts as a test setting. */
export interface Usage {
  /** Runners, and other programs by name. */
  tools: string[];
  /** Names of `package.json` scripts. */
  scripts: string[];
  /** Make targets. */
  targets: string[];
  /** Those of other task runners. A goal of release 0.1 has none, and no copies of their files. */
  recipes?: string[];
}
