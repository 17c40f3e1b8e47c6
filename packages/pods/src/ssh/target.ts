import { resolve } from "node:path";
import { PodError } from "../error.ts";
import { quoted } from "../text.ts";

/** What follows `ssh` to reach a machine. */
export interface SshTarget {
  options: string[];
  destination: string;
}

/** ssh's options that say how to reach a machine, with and without a value. */
const KEPT = { valued: "BbcFIiJlmoPp", plain: "46ACaKk" };
/** Those that say what to do there. Vendors' lines often forward a port for a notebook. */
const DROPPED = { valued: "DEeLRSw", plain: "fgMNnqTtvXxYy" };
const PATHS = "Fi";
const DESTINATION = /^(ssh:\/\/)?(\w[\w.@+:%-]*@)?[\w[:][\w.:%[\]-]*$/;

const wrong = (problem: string) =>
  new PodError(
    "usage",
    `${problem} Give user@host, a Host of your ssh config, or a line such as "ssh -p 2222 root@host".`,
  );

/** Reads a destination, or a whole ssh line, as one text or as its words. Relative paths are taken from `cwd`. */
export function parseTarget(given: string | readonly string[], cwd: string): SshTarget {
  const words = typeof given === "string" ? wordsOf(given) : [...given];
  if (words[0] === "$") words.shift();
  if (/^(.*\/)?ssh$/.test(words[0] ?? "")) words.shift();
  const options: string[] = [];
  const hosts: string[] = [];

  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === "--") hosts.push(...words.splice(0));
    else if (!word.startsWith("-")) hosts.push(word);
    else options.push(...optionsIn(word, words, cwd));
  }

  const [host, command] = hosts;
  if (host === undefined) throw wrong("That names no host.");
  if (command !== undefined) throw wrong(`"${command}" follows the host, and is not one of ssh's options.`);
  const [, address, port] = /^((?:[^@]*@)?[^:@]+):(\d+)$/.exec(host) ?? [];
  const destination = address ?? host;
  if (!DESTINATION.test(destination) || /@-/.test(destination)) throw wrong(`"${host}" is not a host.`);
  return { options: port ? [...options, "-p", port] : options, destination };
}

/** The options to keep of a word such as `-4p22`. A value that is not in the word is taken from `following`. */
function optionsIn(word: string, following: string[], cwd: string): string[] {
  const kept: string[] = [];
  for (const [index, letter] of [...word.slice(1)].entries()) {
    if (KEPT.plain.includes(letter)) kept.push(`-${letter}`);
    if ((KEPT.plain + DROPPED.plain).includes(letter)) continue;
    if (!(KEPT.valued + DROPPED.valued).includes(letter)) throw wrong(`pi2 cannot use ssh's option ${word}.`);
    const value = word.slice(index + 2) || following.shift();
    if (!value) throw wrong(`ssh's option -${letter} needs a value.`);
    if (DROPPED.valued.includes(letter)) return kept;
    const isRelative = PATHS.includes(letter) && !/^(~|none$)/.test(value);
    return [...kept, `-${letter}`, isRelative ? resolve(cwd, value) : value];
  }
  return kept;
}

/** Splits as a shell does, but expands nothing. */
function wordsOf(line: string): string[] {
  const text = line.replace(/\\\r?\n/g, " ").trim();
  const piece = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\])/gs;
  const word = new RegExp(`(?:${piece.source})+`, "gs");
  if (text.replace(word, "").trim()) throw wrong("A quote in that line is not closed.");
  return (text.match(word) ?? []).map((found) =>
    found.replace(piece, (_, single?: string, double?: string, escaped?: string, plain?: string) =>
      String(single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? plain),
    ),
  );
}

/** As a line that the user can run. */
export function sshLine({ options, destination }: SshTarget): string {
  return ["ssh", ...options, destination]
    .map((word) => (/^[\w@%+=:,./~-]+$/.test(word) ? word : quoted(word)))
    .join(" ");
}
