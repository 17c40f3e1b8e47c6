import { basename } from "node:path";
import { PLACEHOLDER_SCRIPT } from "../../checks/trace.ts";
import { spansOf } from "../../matches.ts";
import { belongsToTests } from "../conventions.ts";
import { cmakeSettings } from "./cmake.ts";
import { gradleSettings } from "./gradle.ts";
import { makeSettings } from "./makefile.ts";
import { spanFormat } from "./spans.ts";
import { jsonFormat, keysAt, tomlFormat } from "./trees.ts";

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

/** Files with other jobs, and the part of each that is protected. */
const FORMATS: Record<string, (usage: Usage) => Format> = {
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
  "pyproject.toml": (usage) => tomlFormat(() => pythonTools(usage).map((tool) => ["tool", tool])),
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
}
