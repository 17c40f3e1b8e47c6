// The paths that a command line names for writing or removal. It is a guess from the words alone, and only decides what
// else is saved, so a wrong one costs a copy at most. What may run is for the policy to judge.
import { basename, resolve } from "node:path";
import { entriesOf, statOf } from "../snapshots/disk.ts";

const TOKENS = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|()<>`])+|>[>|]?|[;&|()`\n]/gs;
const WRAPPERS = /^(\w+=.*|sudo|env|command|time|nice|npx|xargs|if|then|else|do|\{|!)$/s;
/** They change every path that they are given. */
const WRITERS = /^(rm|rmdir|rimraf|unlink|shred|trash|tee|truncate|patch|chmod)$/;
/** They put the others at the last. */
const COPIERS = /^(mv|cp|ln|install|rsync)$/;
const MAX_FOLDERS = 16;
const MAX_MATCHES = 10_000;

/** They are absolute, and there now. */
export function commandTargets(line: string, cwd: string): string[] {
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
    const script = /^(ba|z)?sh$/.test(name) && args[0]?.endsWith("c") ? args[1] : undefined;
    const inner = script ? [...folders].flatMap((folder) => commandTargets(script, folder)) : [];
    for (const path of [...inner, ...[...outputs, ...writtenBy(name, args, isFolder)].flatMap(placesOf)])
      targets.add(path);
  }
  return [...targets];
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
  for (const [token] of line.matchAll(TOKENS)) {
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
