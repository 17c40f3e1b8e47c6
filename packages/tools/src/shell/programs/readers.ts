// Programs that change nothing, unless one of a few options is given.
import { has, names, parseOptions } from "../options.ts";
import { type Arg, literal, unknown } from "../words.ts";
import { always, type Classifier, type Finding } from "./finding.ts";

const natureOf = (harmless: boolean) => (harmless ? "read" : "run");
const hidesOption = (args: Arg[]) => args.some((arg) => arg.mayBeOption);

/** Read-only but for `options`. The values of those that are also in `outputs` are written. */
const unless =
  (options: string, outputs = ""): Classifier =>
  (args) => ({
    category: natureOf(!has(args, options) && !hidesOption(args)),
    writes: parseOptions(args, outputs).values(outputs),
  });

/** The first operand is a pattern or a program, unless an option gave that. */
function patternAndFiles(args: Arg[], valued: string) {
  const parsed = parseOptions(args, `-e --regexp --expression -f --file ${valued}`);
  const given = parsed.values("-e --regexp --expression");
  const fromFiles = parsed.values("-f --file");
  const patterns = given.length + fromFiles.length > 0 ? given : parsed.operands.splice(0, 1);
  return { ...parsed, patterns, fromFiles, reads: [...parsed.operands, ...fromFiles] };
}

const SEARCH_OPTIONS = "-A -B -C -m -d --include --exclude --exclude-dir";

const grep: Classifier = (args) => ({ category: "read", reads: patternAndFiles(args, SEARCH_OPTIONS).reads });

const ripgrep: Classifier = (args) => {
  const { reads, unsure } = patternAndFiles(args, `${SEARCH_OPTIONS} -g --glob -t --type -T`);
  return { category: natureOf(!unsure && !has(args, "--pre --hostname-bin")), reads };
};

const SED_ADDRESS = String.raw`(?:\d+(?:~\d+)?|\+\d+|\$|/(?:\\.|[^/\\\n])*/I?)`;
const SED_SUBSTITUTE = String.raw`s([/|#,:@])(?:(?:\\.|(?!\1)[^\\\n])*\1){2}[gIimMp\d]*`;
/** One command that neither writes a file nor runs one. */
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${SED_ADDRESS}(?:,${SED_ADDRESS})?)?\s?!?(?:\{|(?:${SED_SUBSTITUTE}|[pPdDqQnNlhHgGx=}])(?=[\s;}]|$))`,
  "gy",
);

const sed: Classifier = (args) => {
  const { patterns, fromFiles, operands, reads, unsure } = patternAndFiles(args, "");
  if (has(args, "-i -I --in-place")) return { category: "run", reads, writes: operands };
  const plain = patterns.every(({ value }) => value !== undefined && /^[\s;]*$/.test(value.replace(SED_COMMAND, "")));
  return { category: natureOf(plain && !unsure && fromFiles.length === 0), reads };
};

const awk: Classifier = (args) => {
  const { operands, unsure } = parseOptions(args, "-F -v");
  const program = operands[0]?.value ?? "system";
  const afterPrint = program.slice(program.includes("print") ? program.indexOf("print") : program.length);
  const plainOptions = args.every(({ value = "" }) => !/^-[^Fv]/.test(value));
  return {
    category: natureOf(plainOptions && !unsure && !/system|getline|@|ARGV/.test(program) && !/[>|]/.test(afterPrint)),
  };
};

function find(args: Arg[]): Finding {
  const firstTest = args.findIndex(({ value = "" }) => /^(-(?![HLP]$)|[(!])/.test(value));
  const roots = firstTest === -1 ? args : args.slice(0, firstTest);
  const runs: Arg[][] = [];
  const writes: Arg[] = [];
  let command: Arg[] | undefined;
  let unsure = false;
  args.forEach((arg, at) => {
    const before = args[at - 1]?.value ?? "";
    if (arg.value === ";" || (arg.value === "+" && before === "{}")) command = undefined;
    else if (command) command.push(arg.value?.includes("{}") ? unknown(arg.text, false) : arg);
    else if (/^-(exec|ok)(dir)?$/.test(arg.value ?? "")) {
      command = [];
      runs.push(command);
    } else if (/^-f(print[0f]?|ls)$/.test(before)) writes.push(arg);
    unsure ||= arg.mayBeOption && !/^-i?(name|path)$/.test(before);
  });
  if (args.some(({ value }) => value === "-delete")) {
    return { category: "destructive", reads: [], runs, writes: [...writes, ...(roots[0] ? roots : [literal(".")])] };
  }
  return { category: natureOf(!unsure && writes.length === 0), reads: [], lists: roots, runs, writes };
}

/** A second operand is where the output goes. */
const filter =
  (valued: string): Classifier =>
  (args) => {
    const [input, ...writes] = parseOptions(args, valued).operands;
    return { category: natureOf(writes.length === 0 && (!input || input.value !== undefined)), writes };
  };

/** With an operand, these set the clock or the machine's name. */
const query: Classifier = (args) => {
  const { operands } = parseOptions(args, "-d --date -r");
  return { category: natureOf(!has(args, "--set -F") && operands.every(({ value }) => value?.startsWith("+"))) };
};

/** bash evaluates the subscript in the name of a variable, and so runs any `$(…)` there. */
const test: Classifier = (args) => ({ category: natureOf(!has(args, "-v")), reads: [] });

export const READERS: Record<string, Classifier> = {
  [`cat tac head tail wc nl cut tr rev paste join comm cmp diff column fold fmt expand unexpand od hexdump strings
    base64 base32 md5sum sha1sum sha256sum sha512sum shasum cksum jq zcat nm readelf`]: always("read"),
  [`echo true false : pwd whoami id groups uname arch nproc uptime free df ps pgrep pidof lsof printenv locale tty
    which whereis type basename dirname seq sleep expr getconf wait jobs exit return break continue shift`]: () => ({
    category: "read",
    reads: [],
  }),
  "ls stat du realpath readlink": (args) => ({ category: "read", reads: [], lists: args }),
  "grep egrep fgrep": grep,
  rg: ripgrep,
  sed,
  "awk gawk mawk": awk,
  find,
  "fd fdfind": unless("-x -X --exec --exec-batch"),
  sort: unless("-o --output --compress-program", "-o --output"),
  tree: unless("-o -R", "-o"),
  file: unless("-C --compile"),
  uniq: filter("-f -s -w"),
  xxd: filter("-l -s -c -g"),
  "date hostname": query,
  "test [": test,
  printf: (args) => ({ category: natureOf(!has(args.slice(0, 1), "-v") && !hidesOption(args.slice(0, 1))), reads: [] }),
  set: (args) => {
    const plain = args.every(({ value = "" }) => /^([-+][euxo]+|pipefail|errexit|nounset|xtrace)$/.test(value));
    return { category: natureOf(plain) };
  },
};

const TOOLCHAINS = new Set(
  names(`node npm pnpm yarn bun deno tsc python python3 pip pip3 uv pytest ruby php perl java javac go cargo rustc gcc
    g++ clang cc make cmake docker bash curl gh`),
);

export function asksForVersion(program: string, [only, ...more]: Arg[]): boolean {
  if (!TOOLCHAINS.has(program) || more.length > 0) return false;
  return only?.value === "--version" || /^(go version|(node|npm) -v|python3? -V)$/.test(`${program} ${only?.value}`);
}
