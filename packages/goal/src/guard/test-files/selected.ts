// The files that a runner's arguments and settings pick as tests.
import { join, relative, resolve } from "node:path";
import picomatch from "picomatch";
import type { RunnerName } from "../../checks/runners.ts";
import type { CheckTrace } from "../../checks/trace.ts";
import { realPath, statOf, textOf } from "../../disk.ts";

type Program = CheckTrace["programs"][number];

interface Selector {
  /** The files that may hold its settings. */
  files?: string[];
  /** Finds the value of the setting there. */
  setting?: RegExp;
  /** Finds it in the command. */
  option?: RegExp;
  /** Those patterns are for a file's name, in any folder. */
  byName?: boolean;
  /** A folder stands for all that is in it, whatever the names. */
  takesFolders?: boolean;
}

const configs = (stem: string) => ["js", "cjs", "mjs", "ts", "mts", "json"].map((type) => `${stem}.${type}`);
/** A list, a string, or the lines of a YAML list, after one of these keys. */
const settingNamed = (keys: string) =>
  new RegExp(String.raw`\b(?:${keys})["']?\s*:\s*(\[(?:"[^"]*"|'[^']*'|[^\]"'])*\]|(?:- .*\s*)+|.*)`, "g");

const SELECTORS: Partial<Record<RunnerName, Selector>> = {
  pytest: {
    files: ["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"],
    setting: /^python_files\s*[=:]\s*(\[[^\]]*\]|.*(?:\r?\n[ \t]+\S.*)*)/gm,
    option: /\bpython_files=(\S+)/g,
    byName: true,
  },
  unittest: { option: / (?:-p ?|--pattern[= ])(\S+)/g, byName: true },
  jest: {
    files: ["package.json", ...configs("jest.config")],
    setting: settingNamed("testMatch"),
    option: /--testMatch=(\S+)/g,
  },
  vitest: { files: [...configs("vitest.config"), ...configs("vite.config")], setting: settingNamed("include") },
  Mocha: {
    files: ["package.json", ...configs(".mocharc"), ".mocharc.jsonc", ".mocharc.yml", ".mocharc.yaml"],
    setting: settingNamed("spec"),
    option: /--(?:spec|file)=(\S+)/g,
    takesFolders: true,
  },
  AVA: { files: ["package.json", ...configs("ava.config")], setting: settingNamed("files"), takesFolders: true },
  RSpec: { files: [".rspec"], setting: /(?:-P|--pattern)[= ](\S+)/g, option: /--pattern=(\S+)/g },
  "node:test": { takesFolders: true },
  TAP: { files: [".taprc"], setting: settingNamed("files|include"), takesFolders: true },
  uvu: { takesFolders: true },
  prove: { takesFolders: true },
};

/** Globs from the root. They may match source too, as a list of files for coverage does. */
export const selectedGlobs = (traces: readonly CheckTrace[], root: string): string[] => [
  ...new Set(traces.flatMap(({ programs }) => programs.flatMap((program) => globsOf(program, root)))),
];

function globsOf({ runner, words, line, cwd }: Program, root: string): string[] {
  const selector = runner && SELECTORS[runner];
  if (!selector) return [];
  const { files = [], setting, option, byName, takesFolders } = selector;
  const patternsIn = (text: string, where?: RegExp) =>
    (where ? [...text.matchAll(where)] : []).flatMap(([, value = ""]) => value.match(PATTERN) ?? []);
  const named = /(?: -c| --config(?:-file)?)[= ](\S+)/.exec(line)?.[1];
  const settings = (named ? [named] : files).map((name) => textOf(resolve(cwd, name)));
  const patterns = [...patternsIn(line, option), ...settings.flatMap((text) => patternsIn(text, setting))].map(
    (pattern) => (byName ? `**/${pattern}` : pattern.replace("<rootDir>/", "")),
  );
  const operands = words.slice(1).map((word) => word.replace(/::.*|:\d+$/, ""));
  return [...patterns, ...operands].flatMap((word) =>
    /^$|^[-!]/.test(word) ? [] : globFor(word, cwd, root, takesFolders),
  );
}

/** One word of a list, in which braces and brackets may hold commas. */
const PATTERN = /(?:\{[^{}\s]*\}|\[\w+\]|[^\s"'`,[\]])+/g;

function globFor(word: string, cwd: string, root: string, takesFolders = false): string[] {
  const { base, glob } = statOf(resolve(cwd, word)) ? { base: word, glob: "" } : picomatch.scan(word);
  const path = relative(root, realPath(resolve(cwd, base)));
  const rest = glob || (statOf(join(root, path))?.isDirectory() ? takesFolders && "**" : "");
  if (path.startsWith("..") || rest === false) return [];
  return [[path.replace(/[^\w/.-]/gu, "\\$&"), rest].filter(Boolean).join("/")];
}
