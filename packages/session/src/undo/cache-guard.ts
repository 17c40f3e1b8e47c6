// Saves the user's own files in a cache, before a command that names them, or a folder around them, destroys them.
import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { entriesOf, foldersAbove, placesTest, statOf, writeTarget } from "../snapshots/disk.ts";
import type { SnapshotStore } from "../snapshots/snapshot-store.ts";
import { userFilesAt } from "../snapshots/user-files.ts";

/** A wildcard that matches more files than this is meant for the tool's own. */
const MAX_NAMED_FILES = 100;

export function cacheGuard(store: SnapshotStore, before: string) {
  let caches: { all: string[]; holds(path: string): boolean } | undefined;
  /** Searched in this turn, with all that they hold. */
  const searched = new Set<string>();

  /** `isTurns` tells a file that the turn itself wrote last, which undo is not to bring back. */
  return async function beforeCommand(line: string, cwd: string, isTurns: (path: string) => boolean): Promise<void> {
    const named = commandTargets(line, cwd);
    if (named.length === 0) return;
    const all = caches?.all ?? store.cachesIn(before);
    caches ??= { all, holds: placesTest(all) };
    const { holds } = caches;
    // `rm` takes a link itself, and a write goes through it, as into pnpm's store.
    const targets = [
      ...new Set(named.flatMap((path) => [join(writeTarget(dirname(path)), basename(path)), writeTarget(path)])),
    ];
    const isFolder = (path: string) => statOf(path)?.isDirectory() ?? false;
    // A cache of one file, such as an object file, holds nothing else.
    const files = targets.filter((path) => holds(dirname(path)) && statOf(path)?.isFile() && !path.endsWith(".pyc"));
    const folders = targets.filter(isFolder);
    const isInTarget = placesTest(folders);
    const found = [files.length > MAX_NAMED_FILES ? [] : files];
    for (const folder of [...all.filter(isInTarget).filter(isFolder), ...folders.filter(holds)]) {
      if ([folder, ...foldersAbove(folder)].some((place) => searched.has(place))) continue;
      searched.add(folder);
      found.push(await userFilesAt(folder));
    }
    const paths = found.flat().filter((path) => !isTurns(path));
    if (paths.length > 0) await store.extend(before, paths);
  };
}

// The paths that a command line names for writing or removal. It is a guess from the words alone, and only decides what
// else is saved, so a wrong one costs a copy at most. What may run is for the policy to judge.

const TOKENS = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|()<>`])+|>[>|]?|[;&|()`\n]/gs;
const WRAPPERS = /^(\w+=.*|sudo|env|command|time|nice|npx|xargs|if|then|else|do|\{|!)$/s;
/** They change every path that they are given. */
const WRITERS = /^(rm|rmdir|rimraf|unlink|shred|trash|tee|truncate|patch|chmod)$/;
/** They put the others at the last. */
const COPIERS = /^(mv|cp|ln|install|rsync)$/;
const MAX_FOLDERS = 16;
const MAX_MATCHES = 10_000;
const MAX_SCRIPTS = 32;
const MAX_SCRIPT_BYTES = 256 * 1024;

/** They are absolute, and there now. */
function commandTargets(line: string, cwd: string, read = new Set<string>()): string[] {
  // A `cd` may fail, or hold only in a subshell, so each folder stays possible.
  const folders = new Set([cwd]);
  const targets = new Set<string>();
  const placesOf = (word: string) => [...folders].flatMap((folder) => matches(word, folder));
  const isFolder = (word: string) => placesOf(word).some((path) => statOf(`${path}/.`));
  for (const { words, outputs } of commandsIn(line)) {
    const start = words.findIndex((word) => !WRAPPERS.test(word));
    const [program = "", ...args] = words.slice(start);
    const name = basename(program);
    if (name === "cd" || name === "pushd")
      for (const folder of placesOf(args.at(-1) ?? ".")) if (folders.size < MAX_FOLDERS) folders.add(folder);
    const inner = [...folders].flatMap((folder) =>
      scriptsRunBy(program, args, folder).flatMap((script) => {
        const key = `${folder}\0${script}`;
        return read.has(key) || read.add(key).size > MAX_SCRIPTS ? [] : commandTargets(script, folder, read);
      }),
    );
    for (const path of [...inner, ...[...outputs, ...writtenBy(name, args, isFolder)].flatMap(placesOf)])
      targets.add(path);
  }
  return [...targets];
}

/** The shell text that a command runs: from its own words, a script's file, a package's scripts or a make rule. */
function scriptsRunBy(program: string, args: string[], folder: string): string[] {
  const name = basename(program);
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const textOf = (path = "") => {
    const stats = statOf(resolve(folder, path));
    return (
      (stats?.isFile() &&
        stats.size <= MAX_SCRIPT_BYTES &&
        orNothing(() => readFileSync(resolve(folder, path), "utf8"))) ||
      ""
    );
  };
  if (/^(ba|z)?sh$/.test(name)) return [args[0]?.match(/^-\w*c$/) ? (args[1] ?? "") : textOf(operands[0])];
  if (/^(npm|pnpm|yarn|bun)$/.test(name)) {
    const script = operands[/^run(-script)?$/.test(operands[0] ?? "") ? 1 : 0];
    const scripts = orNothing(() => JSON.parse(textOf("package.json").trim()).scripts);
    return ["pre", "", "post"].map((when) => scripts?.[when + script]).filter((text) => typeof text === "string");
  }
  if (name === "make") {
    const rules = textOf("Makefile")
      .replaceAll("\r", "")
      .matchAll(/^([^\s:#=][^:=\n]*):(?!=)(.*)\n((?:\t.*\n?)*)/gm);
    return Array.from(rules, ([, targets = "", needed = "", recipe = ""]) =>
      targets.split(/\s+/).some((target) => operands.includes(target))
        ? `make ${needed}\n${recipe.replace(/^\t[@+-]*/gm, "")}`
        : "",
    ).filter(Boolean);
  }
  const text = program.includes("/") ? textOf(program) : "";
  return /^#!.*sh\b/.test(text) ? [text] : [];
}

function writtenBy(program: string, args: string[], isFolder: (word: string) => boolean): string[] {
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg));
  if (WRITERS.test(program)) return operands;
  if (COPIERS.test(program)) {
    const [sources, last] = [operands.slice(0, -1), operands.at(-1) ?? ""];
    // What else a folder holds is not touched by what is put into it.
    const landed = isFolder(last) ? sources.map((source) => `${last}/${basename(source)}`) : [last];
    return program === "mv" ? [...sources, ...landed] : landed;
  }
  if (program === "sed" || program === "perl") return has(/^-[a-zA-Z0]*i|^--in-place/) ? operands : [];
  if (program === "dd") return args.flatMap((arg) => (arg.startsWith("of=") ? arg.slice(3) : []));
  if (program === "find") return has(/^(-delete|rm)$/) ? operands.slice(0, 1) : [];
  if (program === "git" && operands[0] === "clean") return operands.length > 1 ? operands.slice(1) : ["."];
  return program === "npm" && operands[0] === "ci" ? ["node_modules"] : [];
}

function commandsIn(line: string): { words: string[]; outputs: string[] }[] {
  const commands = [];
  let command = { words: [] as string[], outputs: [] as string[] };
  let previous = "";
  for (const [token] of line.replace(/^[ \t]*#.*/gm, "").matchAll(TOKENS)) {
    if (/^[;&|()`\n]$/.test(token)) {
      commands.push(command);
      command = { words: [], outputs: [] };
    } else if (!token.startsWith(">")) command[previous.startsWith(">") ? "outputs" : "words"].push(unquoted(token));
    previous = token;
  }
  return [...commands, command];
}

const unquoted = (word: string) => word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs, "$1$2$3");

function matches(word: string, folder: string): string[] {
  if (!word.includes("*")) return word && statOf(resolve(folder, word)) ? [resolve(folder, word)] : [];
  let found = [word.startsWith("/") ? "/" : folder];
  for (const part of word.split("/")) {
    // Only its ends are compared, which may take in more names than the shell would.
    const [start = "", ...rest] = part.split("*");
    const fits = (name: string) => name.startsWith(start) && name.endsWith(rest.at(-1) ?? "");
    const namesIn = (path: string) =>
      rest.length > 0 ? (entriesOf(path) ?? []).map(({ name }) => name).filter(fits) : [part];
    found = found.flatMap((path) => namesIn(path).map((name) => resolve(path, name))).slice(0, MAX_MATCHES);
  }
  return found.filter(statOf);
}
