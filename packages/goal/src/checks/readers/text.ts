/** Splits off the sections from an `opening` line to a `closing` line, or to the end. */
export function sections(text: string, opening: RegExp, closing: RegExp): { inside: string[]; outside: string } {
  const inside: string[][] = [];
  const outside: string[] = [];
  let current: string[] | undefined;
  for (const line of text.split("\n")) {
    if (!current && opening.test(line)) {
      current = [];
      inside.push(current);
    }
    (current ?? outside).push(line);
    if (current && closing.test(line)) current = undefined;
  }
  return { inside: inside.map((lines) => lines.join("\n")), outside: outside.join("\n") };
}

/** A title without the groups or the file before it. AVA adds the file only once a project has a second one. */
export const ownTitle = (title: string) => title.split(" › ").at(-1) ?? title;

/** Mocha lists these among its failures as if they were tests. */
export const MOCHA_NON_TEST = /"(?:before|after) (?:all|each)" hook|Uncaught error outside test suite/;
