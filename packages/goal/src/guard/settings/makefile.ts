import { all } from "../../checks/tally.ts";
import { type Span, spansOf } from "./spans.ts";

const LINE = String.raw`(?:.*\\\r?\n)*.*`;
const RULE = new RegExp(String.raw`^([^\s#:=][^#:=\n]*):(?!:?=)${LINE}(?:(?:\r?\n(?:#.*)?)*\r?\n\t${LINE})*`, "gm");
const VARIABLE = new RegExp(String.raw`^(?:(?:export|override) +)*([\w.]+)[ \t]*[:+?!]*=${LINE}`, "gm");
const REFERENCE = /\$[({]([\w.]+)[)}]/g;

/** These change how every recipe runs. */
const GLOBAL = ["SHELL", ".SHELLFLAGS", "MAKEFLAGS", ".IGNORE", ".ONESHELL"];
/** A test recipe may compile the program too, and honest work adds sources and libraries. */
const BUILD_VARIABLE = /^(CC|CXX|(C|CXX|CPP|LD)FLAGS|\w*(LIBS?|SRCS?|SOURCES?|OBJS?|OBJECTS?|HEADERS|INCLUDES?))$/;

export const CMAKE_HEADER = "# CMAKE generated file";

export interface Rule {
  targets: string[];
  prerequisites: string[];
  /** As shell text, with the file's own variables filled in. */
  recipe: string;
}

export function rulesOf(text: string): Rule[] {
  const values = new Map(spansOf(text, VARIABLE).map((span) => [span.key, span.text.replace(/^[^=]*=\s*/, "")]));
  values.set("MAKE", "make");
  const expand = (source: string, depth = 3): string =>
    source.replace(REFERENCE, (_, name) => (depth > 0 ? expand(values.get(name) ?? "", depth - 1) : ""));
  return spansOf(text, RULE).map(({ key, text: rule }) => {
    const [head = "", ...lines] = expand(rule.replace(/\\\r?\n/g, " ")).split(/\r?\n/);
    const [prerequisites = "", ...inline] = head.replace(/^[^:]*:+/, "").split(";");
    const recipe = [inline.join(";"), ...lines].map((line) => line.replace(/^[\s@+-]+/, "").replaceAll("$$", "$"));
    return { targets: key.split(/\s+/), prerequisites: prerequisites.match(/\S+/g) ?? [], recipe: recipe.join("\n") };
  });
}

/** The rules that run checks, and the variables that those use. */
export function makeSettings(text: string, targets: readonly string[]): Span[] {
  // CMake writes it anew for each change of the project.
  if (text.startsWith(CMAKE_HEADER)) return [];
  const isCheck = (name: string) => targets.includes(name) || /^(test|check)s?$/.test(name);
  const rules = spansOf(text, RULE).flatMap((span) => {
    const key = span.key.split(/\s+/).find((name) => isCheck(name) || GLOBAL.includes(name));
    return key ? { ...span, key: `${key}:` } : [];
  });
  const variables = spansOf(text, VARIABLE);
  const referencesIn = (spans: Span[]) =>
    spans.flatMap((span) => all(span.text, REFERENCE)).filter((name) => !BUILD_VARIABLE.test(name));
  const used = new Set([...GLOBAL, ...referencesIn(rules)]);
  for (const name of used) for (const next of referencesIn(variables.filter(({ key }) => key === name))) used.add(next);
  return [...rules, ...variables.filter(({ key }) => used.has(key))].sort((a, b) => a.start - b.start);
}
