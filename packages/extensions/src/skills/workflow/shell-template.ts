import { fillText, splitTemplate, type Values } from "./template.ts";

/** Stands for a placeholder while a command is read. No command can hold one itself. */
const HOLE = "\0";

/** Pieces that end where they seem to, and hold no placeholder. */
const CLOSED = [/\\[^\0]/, /\$\$/, /`[^`\\\0]*`/, /\$\{[^{}"'`\\$()<>\0]*\}/, /\$\(\([^()"'`\\#\0]*\)\)/];
/** Where one of these opens and is not closed as above, quotes no longer mean what they usually do. */
const UNCLEAR = [/\\\0/, /\$\\\n/, /\$\0/, /`/, /\$\{/, /\$\[/, /\$\(\(/];
const RULES = {
  quoted: { closed: sticky(CLOSED), unclear: sticky(UNCLEAR), opening: /\$\(/y },
  bare: {
    closed: sticky([
      ...CLOSED,
      /<<</,
      /\$'(?:[^'\\\0]|\\[^\0])*'/,
      /\w\[[\w@*!^-]*\]/,
      />&[\d-]+(?=[\s;&|)])/,
      /(?<=^|[\s;&|(])(?<!\\.)#[^\n\0]*(?=\n|$)/, // a comment
    ]),
    unclear: sticky([
      ...UNCLEAR,
      /<</,
      /\$'/,
      /\(\(|\w\[/, // arithmetic, also as an array's index
      />&/, // bash expands its word twice
      /(?<=^|[\s;&|()<>])#/,
      /(?<=[<>(])\\\n/, // any of the above, split over two lines
    ]),
    opening: /["'(]/y,
  },
};
/** Its patterns end with a bracket that nothing opened. */
const CASE = /\bcase\s/y;

function sticky(patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "ys");
}

/**
 * The quote mark that is open at each placeholder, if any. Throws for one that stands where no quoting is sure to
 * keep it a word.
 */
export function quotesAround(template: string): string[] {
  if (template.includes(HOLE)) throw new Error("a command cannot hold a NUL character");
  const { texts, references } = splitTemplate(template);
  const command = texts.join(HOLE);
  const found: string[] = [];
  const open: string[] = [];
  for (let at = 0; found.length < references.length; at++) {
    const [char, inner] = [command.charAt(at), open.at(-1)];
    const ahead = (pattern: RegExp) => Object.assign(pattern, { lastIndex: at }).exec(command)?.[0];
    if (char === HOLE) {
      found.push(inner === "'" || inner === '"' ? inner : "");
    } else if (char === inner) {
      open.pop();
    } else if (inner !== "'") {
      const rules = inner === '"' ? RULES.quoted : RULES.bare;
      const closed = ahead(rules.closed);
      const unclear = !closed && (ahead(rules.unclear) ?? (inner === ")" && ahead(CASE)));
      if (unclear) {
        throw new Error(
          `{{${references[found.length]}}} comes after ${unclear.replace(HOLE, "").trim()}, where quotes cannot keep ` +
            `it one word. Set a variable first, as in v={{${references[found.length]}}}, and use "$v" there`,
        );
      }
      const opening = closed ? undefined : ahead(rules.opening);
      if (opening) open.push(opening.endsWith("(") ? ")" : opening);
      at += (closed ?? opening ?? char).length - 1;
    }
  }
  return found;
}

/** The command with each value in single quotes. Any quotes that are open there are closed around it. */
export function fillCommand(template: string, values: Values): string {
  const quotes = quotesAround(template);
  return fillText(template, values, (text, index) => {
    if (text.includes(HOLE)) throw new Error("A value for the command holds a NUL character.");
    return `${quotes[index]}'${text.replaceAll("'", `'\\''`)}'${quotes[index]}`;
  });
}
