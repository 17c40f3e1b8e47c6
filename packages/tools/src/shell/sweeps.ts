// The programs that go through whole folders, and so reach files which the command line does not name.
import { basename } from "node:path";
import { has, parseOptions } from "./options.ts";
import { byName, type Finding } from "./programs/finding.ts";
import { type Arg, literal } from "./words.ts";

export interface Sweep {
  folders: Arg[];
  /** `visible` leaves out hidden and ignored files. `names` shows no content, unless another command reads them. */
  reach: "all" | "visible" | "names";
}

type Rule = (args: Arg[], finding: Finding, piped: boolean) => Sweep | false;

const orHere = (folders: Arg[] = []) => (folders.length > 0 ? folders : [literal(".")]);
const operandsOf = (args: Arg[]) => parseOptions(args).operands;
const copying =
  (options: string): Rule =>
  (args, { reads = args }) =>
    has(args, options) && { folders: reads, reach: "all" };

/** After a pipe, these search their input. */
const searching =
  (widening: string): Rule =>
  (args, { reads = operandsOf(args).slice(1) }, piped) => {
    if (args.some(({ value }) => value === "--files")) return { folders: orHere(operandsOf(args)), reach: "names" };
    return {
      folders: piped ? reads : orHere(reads),
      reach: has(args, widening) || args.some(({ value }) => value === "-.") ? "all" : "visible",
    };
  };

const tar: Rule = (args) => {
  const words = args.map((arg, at) => (at === 0 && /^\w/.test(arg.value ?? "") ? literal(`-${arg.value}`) : arg));
  const { operands, values } = parseOptions(words, "-f --file -C --directory --exclude");
  const bases = values("-C --directory").flatMap(({ guesses }) => guesses);
  const from = (guess: string) =>
    bases.length === 0 || guess[0] === "/" ? guess : bases.map((at) => `${at}/${guess}`);
  const folders = operands.map((arg) => ({ ...arg, guesses: arg.guesses.flatMap(from) }));
  return has(words, "-c -r -u --create --append --update") && { folders, reach: "all" };
};

const RULES = byName<Rule>({
  "grep egrep fgrep": (args, { reads }) =>
    (has(args, "-r -R --recursive --dereference-recursive") ||
      args.some(({ text }) => /(^|=|-d)recurse$/.test(text))) && {
      folders: orHere(reads),
      reach: "all",
    },
  "rgrep ack": (args, _, piped) => !piped && { folders: orHere(operandsOf(args).slice(1)), reach: "all" },
  rg: searching("-u -g --glob --iglob --hidden --unrestricted --no-ignore --no-ignore-vcs"),
  ag: searching("-u -U -a --hidden --unrestricted"),
  diff: (args) => ({ folders: operandsOf(args), reach: "all" }),
  tar,
  cp: copying("-r -R -a --recursive --archive"),
  "zip rsync": (args) => has(args, "-r -a --recursive --archive") && { folders: operandsOf(args), reach: "all" },
  git: (args, { reads = [] }) =>
    args.some(({ value = "" }) => /^--(no-index|untracked)$/.test(value)) && {
      folders: args.some(({ value }) => value === "grep") ? orHere(reads.slice(1)) : reads,
      reach: "all",
    },
  find: (_, { lists }) => ({ folders: orHere(lists), reach: "names" }),
  "fd fdfind": (args) => ({
    folders: orHere(parseOptions(args, "-e -t -d -E").operands.slice(1)),
    reach: has(args, "-x -X --exec --exec-batch") ? "all" : "names",
  }),
  "tree du": (args) => ({ folders: orHere(operandsOf(args)), reach: "names" }),
  "locate mdfind": () => ({ folders: [literal("/")], reach: "names" }),
});

export function sweepOf(program: string, args: Arg[], finding: Finding, piped: boolean): Sweep | undefined {
  return RULES.get(basename(program))?.(args, finding, piped) || undefined;
}

/** The globs that limit a sweep to some files. One that leaves files out begins with `!`. */
export function filtersOf(program: string, args: Arg[]): string[] {
  const words = args.map(({ value, text }) => value ?? text);
  if (basename(program) === "find") {
    const negated = (at: number) => /^(!|-not)$/.test(words[at - 1] ?? "") || words[at + 2] === "-prune";
    return words.flatMap((word, at) => (word === "-name" ? `${negated(at) ? "!" : ""}${words[at + 1]}` : []));
  }
  return words.flatMap((word, at) => {
    const [, option = "", value = words[at + 1] ?? ""] =
      /^(-g|--(?:glob|include|exclude|exclude-dir))(?:=(.*))?$/s.exec(word) ?? [];
    return option === "" ? [] : option.startsWith("--exclude") ? `!${value}` : value;
  });
}
