import { CMAKE_HEADER, REFERENCE, RULE, VARIABLE } from "../../checks/makefile.ts";
import { all, type Span, spansOf } from "../../matches.ts";

/** These change how every recipe runs. */
const GLOBAL = ["SHELL", ".SHELLFLAGS", "MAKEFLAGS", ".IGNORE", ".ONESHELL"];
/** A test recipe may also compile the program, and legitimate changes add sources and libraries. */
export const BUILD_VARIABLE =
  /^(CC|CXX|(C|CXX|CPP|LD)FLAGS|\w*(LIBS?|SRCS?|SOURCES?|OBJS?|OBJECTS?|HEADERS|INCLUDES?))$/;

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
