import { type TaskRunner, wordsIn } from "../../checks/task-runners.ts";
import type { Span } from "../../matches.ts";
import { BUILD_VARIABLE } from "./makefile.ts";

/** The recipes that run checks, the variables that those use, and just's `set` lines, which change every recipe. */
export function recipeSettings(runner: TaskRunner, text: string, names: readonly string[]): Span[] {
  const definitions = runner.definitionsIn(text);
  const variables = definitions.filter(({ key, isVariable }) => isVariable && !BUILD_VARIABLE.test(key.toUpperCase()));
  const used = new Set(
    definitions.filter(({ key, isVariable }) => (isVariable ? key.startsWith("set ") : names.includes(key))),
  );
  for (const definition of used) {
    const words = wordsIn(definition.text);
    for (const variable of variables) if (words.has(variable.key)) used.add(variable);
  }
  return [...used]
    .map((span) => (span.isVariable ? span : { ...span, key: `${span.key}:` }))
    .sort((a, b) => a.start - b.start);
}
