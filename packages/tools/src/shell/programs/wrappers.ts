// Programs that start another, which is judged in its turn.
import { has, parseOptions } from "../options.ts";
import { type Arg, literal, unknown } from "../words.ts";
import type { Classifier, CommandCategory } from "./finding.ts";

/** The command follows the options and `skipped` operands. */
const wrapper =
  (valued = "", skipped = 0, category: CommandCategory = "read"): Classifier =>
  (args) => {
    const { operands, unsure } = parseOptions(args, valued, true);
    return { category: unsure && category === "read" ? "run" : category, reads: [], runs: [operands.slice(skipped)] };
  };

const env: Classifier = (args) => {
  if (args[0]?.value?.match(/^(-\w*S|--s)/)) return { category: "unparsable" };
  const { operands, values } = parseOptions(args, "-u --unset -C --chdir", true);
  const start = operands.findIndex(({ text }) => !/^['"]?\w+=|^-$/.test(text));
  const sets = operands.splice(0, start === -1 ? operands.length : start);
  return { category: "read", reads: [], sets, enters: values("-C --chdir"), runs: [operands] };
};

const xargs: Classifier = (args) => {
  const valued = "-I -n -P -L -d -a -s -E --arg-file --delimiter --max-args --max-procs";
  const { operands, values } = parseOptions(args, valued, true);
  const slot = values("-I")[0]?.value ?? "{}";
  const words = operands.map((arg) => (arg.value?.includes(slot) ? unknown(arg.text) : arg));
  const appended = values("-I").length > 0 ? [] : [unknown("")];
  return { category: "read", reads: values("-a --arg-file"), runs: words.length > 0 ? [[...words, ...appended]] : [] };
};

const shell: Classifier = (args, { input }) => {
  const [first] = parseOptions(args, "-o -O --rcfile --init-file", true).operands;
  const options = first ? args.slice(0, args.indexOf(first)) : args;
  const category = has(options, "-i -O --rcfile --init-file") ? "run" : "read";
  if (has(options, "-c")) return { category, script: first };
  const fromStdin = !first || has(options, "-s") || /^(-$|\/dev\/)/.test(first.guesses[0] ?? "");
  return fromStdin ? { category, script: input ?? unknown("") } : { category: "run" };
};

function joined(args: Arg[]): Arg {
  const known = args.every(({ value }) => value !== undefined);
  return known ? literal(args.map(({ value }) => value).join(" ")) : unknown("");
}

export const WRAPPERS: Record<string, Classifier> = {
  "builtin nohup": wrapper(),
  exec: wrapper("-a"),
  nice: wrapper("-n --adjustment"),
  stdbuf: wrapper("-i -o -e"),
  timeout: wrapper("-k -s --kill-after --signal", 1),
  "time setsid busybox strace ionice": wrapper("-f -o -e -c -n", 0, "run"),
  flock: wrapper("-w -E", 1, "run"),
  "sudo doas": wrapper("-u -g -h -p -C -D", 0, "system"),
  command: (args, around) =>
    has(args.slice(0, 1), "-v -V") ? { category: "read", reads: [] } : wrapper()(args, around),
  env,
  xargs,
  "sh bash dash": shell,
  // Their syntax is close enough to bash's to detect a danger, but not to rule one out.
  "zsh ksh fish": (args, around) => ({ ...shell(args, around), category: "run" }),
  eval: (args) => ({ category: "read", reads: [], script: joined(args) }),
  trap: (args) => ({ category: "run", script: parseOptions(args).operands[0] }),
  watch: (args) => ({ category: "run", script: joined(parseOptions(args, "-n --interval", true).operands) }),
  "source .": ([file]) => ({ category: file?.guesses[0]?.startsWith("/dev/") ? "unparsable" : "run" }),
};
