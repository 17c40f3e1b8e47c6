import { basename } from "node:path";
import { type Command, parse } from "unbash";

/** One program that a piece of shell text starts. */
export interface Invocation {
  /** The first word, as the shell looks it up. */
  program: string;
  /** Its words without wrappers: `uv run python -m pytest -q` gives `pytest`, `-q`. */
  words: string[];
  /** The same on one line, with no folder before the program. */
  line: string;
  /** Where its output goes. */
  output: "shown" | "piped" | "captured";
}

interface Wrapper {
  /** Its own words, at the start of a line. */
  command: RegExp;
  /** Its options whose value is the next word. */
  valued?: RegExp;
  /** What the first word after its options must be, if not any command. */
  onlyBefore?: RegExp;
}

/** Each takes the command that follows its options. */
const WRAPPERS: Wrapper[] = [
  { command: /^(time|exec|command|bunx|cross-env|(poetry|pipenv|pdm) run|(pnpm|yarn|bundle) exec) / },
  { command: /^hatch ((-e|--env) \S+ )?run (\+\S+ )*/ },
  { command: /^(env|nice|xvfb-run|dotenv) /, valued: /^(-u|-n|-s|-e)$/ },
  { command: /^(npx|npm exec) /, valued: /^(-p|--package|-w|--workspace)$/ },
  { command: /^(uvx|uv run) /, valued: /^(-p|--(python|with|from|extra|group|project|package|env-file))$/ },
  {
    command: /^(c8|nyc|istanbul cover) /,
    valued:
      /^(-[rxneoic]|--(reporter|report|exclude|include|extension|require|config|src|lines|branches|functions|statements|reports?-dir|temp-dir(ectory)?|nycrc-path))$/,
  },
  { command: /^timeout( -\S+)* [\d.]+[smh]? / },
  { command: /^(python[\d.]*|coverage run)( -\S+| (?<=-[WX] )\S+)*? -m / },
  {
    command: /^node (?!(\S+ )*?--test( |$))/,
    valued: /^(-r|--(require|import|loader))$/,
    onlyBefore: /(^|\/)node_modules\/(\.bin|[\w-]+\/bin)\/[\w.-]+$/,
  },
];

const MAX_WRAPPERS = 16;

const lineOf = ([program = "", ...rest]: readonly string[]) => [basename(program), ...rest].join(" ");

export function invocationsIn(script: string): Invocation[] {
  const found: Invocation[] = [];
  const visit = (node: unknown, outer: Invocation["output"]): void => {
    if (typeof node !== "object" || node === null) return;
    const { type, commands, redirects } = node as { type?: string; commands?: unknown[] } & Partial<
      Pick<Command, "redirects">
    >;
    let output = outer;
    if (type === "Pipeline" && outer === "shown" && (commands?.length ?? 0) > 1) output = "piped";
    if (redirects?.some(({ operator }) => /^&?>[>|]?$/.test(operator))) output = "captured";
    if (type === "Command") found.push(...invocationOf(node as Command, output));
    else for (const child of Object.values(node)) visit(child, output);
  };
  // The parser's nodes are lazy; as JSON they are plain.
  visit(JSON.parse(JSON.stringify(parse(script))), "shown");
  return found;
}

function invocationOf({ name, prefix, suffix }: Command, outer: Invocation["output"]): Invocation[] {
  if (!name) return [];
  const toFile = [...prefix, ...suffix].some((part) => part.type === "Redirect" && /^&?>[>|]?$/.test(part.operator));
  let words = [name.value, ...suffix.flatMap((part) => (part.type === "Word" ? part.value : []))];
  for (let depth = 0; depth < MAX_WRAPPERS; depth++) {
    const inner = unwrapped(words);
    if (!inner) break;
    words = inner;
  }
  return [{ program: name.value, words, line: lineOf(words), output: toFile ? "captured" : outer }];
}

/** The command that `words` hand to a wrapper, if they begin with one. */
function unwrapped(words: readonly string[]): string[] | undefined {
  // A space inside a word must not be counted as the end of one.
  const line = lineOf(words.map((word) => word.replaceAll(" ", "_")));
  for (const { command, valued, onlyBefore } of WRAPPERS) {
    const own = command.exec(line)?.[0];
    if (!own) continue;
    let at = own.split(" ").length - 1;
    while (/^(-|\w+=)/.test(words[at] ?? "")) at += valued?.test(words[at] ?? "") ? 2 : 1;
    const program = words[at];
    if (program !== undefined && (onlyBefore?.test(program) ?? true)) return words.slice(at);
  }
  return undefined;
}
