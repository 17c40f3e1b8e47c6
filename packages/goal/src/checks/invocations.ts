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

/** Each takes the command that follows it. */
const WRAPPER =
  /^(?:(?:env|time|exec|command|nice|npx|bunx|uvx|c8|nyc|cross-env|xvfb-run|(?:uv|poetry|pipenv|pdm|hatch) run|(?:npm|pnpm|yarn|bundle) exec)(?: -\S*| \w+=\S*)*|timeout(?: -\S+)* [\d.]+[smh]?|(?:python[\d.]*|coverage run)(?: -\S+| (?<=-[WX] )\S+)*? -m) /;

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
    const wrapper = WRAPPER.exec(lineOf(words));
    if (!wrapper) break;
    words = words.slice(wrapper[0].split(" ").length - 1);
  }
  return [{ program: name.value, words, line: lineOf(words), output: toFile ? "captured" : outer }];
}
