import { basename } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import type { Word, WordPart } from "unbash";
import { escapePath, literalStart, unescaped } from "../text/wildcards.ts";
import { globPaths } from "./glob-paths.ts";

/** What is known of a word before the shell has expanded it. */
export interface Arg {
  /** Quoted in one standard way if it is literal, else as it was written. */
  text: string;
  /** Absent unless it is literal. */
  value?: string;
  /** What it may expand to. `UNKNOWN` stands in for any part that cannot be told. */
  guesses: string[];
  /** Whether it may turn into an option that cannot be seen here. */
  mayBeOption: boolean;
}

export interface Scope {
  home: string;
  /** Each folder that the shell may be in. */
  folders: string[];
  /** Each value that the line gives a variable. */
  variables: Map<string, string[]>;
  /** Counts the paths and words that are tried. False once they are too many. */
  afford(lookUps: number): boolean;
}

/** No argument can hold a NUL. */
export const UNKNOWN = "\0";
/** Of a range such as `{1..9}`. A longer one counts as a wildcard. */
const MAX_RANGE = 100;
/** Unquoted, a value falls apart into words, and this is the guess for those after the first. */
const SPLIT = UNKNOWN.repeat(2);
/** Substitutions that print a name, and never an option. */
const PRINTS_A_NAME = /^\$\((pwd|git (merge-base|rev-parse( --(show-toplevel|short|abbrev-ref))?)( \w[\w/~^.-]*)*)\)$/;

export const literal = (value: string): Arg => ({ text: quote(value), value, guesses: [value], mayBeOption: false });
export const unknown = (text: string, mayBeOption = true): Arg => ({ text, guesses: [UNKNOWN], mayBeOption });

export function expand(word: Word, scope: Scope): Arg {
  const { text, value, pos, end } = word;
  const parts = word.parts ?? [{ type: "Literal", text, value, pos, end }];
  let patterns = combine(
    parts.map((part) => patternsOf(part, scope, false)),
    scope,
  );
  const tilde = /^~[^/]*/.exec(text)?.[0];
  if (tilde === "~" || tilde === `~${basename(scope.home)}`)
    patterns = patterns.map((pattern) => escapePath(scope.home) + pattern.slice(tilde.length));
  else if (tilde) patterns = [`/${UNKNOWN}`];

  const [only = ""] = patterns;
  if (parts.every(isLiteral) && !only.includes(UNKNOWN) && literalStart(only) === only) return literal(unescaped(only));
  // No file is named like `--include=*.ts`, so the shell passes that on as it is.
  if (/^--[\w-]+=/.test(only) && parts.every((part) => isLiteral(part) || part.type === "Glob")) return literal(value);
  const guesses = patterns.flatMap((pattern) =>
    pattern.includes(UNKNOWN)
      ? [unescaped(pattern)]
      : scope.folders.flatMap((folder) => globPaths(pattern, folder, scope.afford)),
  );
  const mayBeOption = guesses.some((guess) => guess.startsWith("-") || guess.startsWith(UNKNOWN));
  return { text, guesses, mayBeOption };
}

function isLiteral(part: WordPart): boolean {
  if (part.type === "DoubleQuoted" || part.type === "LocaleString") return part.parts.every(isLiteral);
  return ["Literal", "SingleQuoted", "AnsiCQuoted"].includes(part.type) || /^\$(HOME|\{HOME\})$/.test(part.text);
}

/** As path patterns, in which only what the shell would match against files is left unescaped. */
function patternsOf(part: WordPart, scope: Scope, quoted: boolean): string[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [escapePath(part.value)];
    case "DoubleQuoted":
    case "LocaleString":
      return combine(
        part.parts.map((inner) => patternsOf(inner, scope, true)),
        scope,
      );
    case "Glob":
      return [part.kind === "star" ? "*" : "?"];
    case "BraceExpansion":
      if (!/^\{[^{}$`'"\\]*\}$/.test(part.text)) return [UNKNOWN];
      return part.text.includes(",") ? part.text.slice(1, -1).split(",") : rangeOf(part.text.slice(1, -1));
    case "ProcessSubstitution":
      return ["/dev/fd/63"];
    default: {
      const values = valuesOf(part.text, scope);
      if (quoted) return values.map(escapePath);
      return values.flatMap((value) =>
        value === UNKNOWN || /\s/.test(value) ? [...value.split(/\s+/), SPLIT] : value,
      );
    }
  }
}

function rangeOf(range: string): string[] {
  const [first = "", last = ""] = range.split("..");
  const isNumeric = /\d/.test(first);
  const [from = 0, to = 0] = [first, last].map((end) => (isNumeric ? Number(end) : end.charCodeAt(0)));
  const length = Math.abs(to - from) + 1;
  if (!(length <= MAX_RANGE)) return [first, last, "*"];
  const width = /^0\d/.test(first) || /^0\d/.test(last) ? Math.max(first.length, last.length) : 0;
  const spell = (value: number) => (isNumeric ? `${value}`.padStart(width, "0") : String.fromCharCode(value));
  return Array.from({ length }, (_, at) => escapePath(spell(Math.min(from, to) + at)));
}

function valuesOf(expansion: string, { home, folders, variables }: Scope): string[] {
  const name = /^\$\{?(\w+)\}?$/.exec(expansion)?.[1] ?? "";
  if (name === "HOME") return [home];
  if (name === "PWD" || expansion === "$(pwd)") return folders;
  if (PRINTS_A_NAME.test(expansion) || /^\$[?!$#]$/.test(expansion)) return [`_${UNKNOWN}`];
  return variables.get(name) ?? [UNKNOWN];
}

function combine(choices: string[][], { afford }: Scope): string[] {
  const join = (start: string, end: string) => (end === SPLIT || start === SPLIT ? SPLIT : start + end);
  return choices.reduce(
    (starts, ends) => {
      const ways = starts.length * ends.length;
      if (ways > 1 && !afford(ways)) return [SPLIT];
      return starts.flatMap((start) => ends.map((end) => join(start, end)));
    },
    [""],
  );
}
