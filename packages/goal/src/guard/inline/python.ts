import type { DocSyntax } from "./doc-examples.ts";

const DOCSTRING = String.raw`[ \t]*[rRuU]?(?:"""[\s\S]*?"""|'''[\s\S]*?''')[ \t]*\r?\n`;
const HEADER = String.raw`^[ \t]*(?:async )?((?:def|class) \w+)(?:[^\n]*|\([^:]{0,2000}?(?::[^\n][^:]{0,2000}?){0,50}?\)[^:\n]*):[ \t]*(?:#.*)?\r?\n`;
const DEFINITION = new RegExp(`${HEADER}(${DOCSTRING})?`, "gm");
const MODULE = new RegExp(String.raw`^(?:(?:#.*)?\r?\n)*(${DOCSTRING})?`);

/** Each prompt, with the lines up to the next blank one. */
export const doctestsIn = (text: string): string =>
  (text.replace(/"""|'''/g, "").match(/^[ \t]*>>>.*(?:\r?\n[ \t]*\S.*)*/gm) ?? []).join("\n").replace(/^\s+|\r/gm, "");

export const PYTHON_DOCS: DocSyntax = {
  blocksIn(text) {
    const block = (owner: string, end: number, docstring = "") => ({
      owner,
      start: end - docstring.length,
      text: docstring,
      examples: doctestsIn(docstring),
    });
    const [opening = "", own] = MODULE.exec(text) ?? [];
    const definitions = Array.from(text.matchAll(DEFINITION), (match) =>
      block(match[1] ?? "", match.index + match[0].length, match[2]),
    );
    return [block("module", opening.length, own), ...definitions];
  },
  // doctest runs the strings of a module's `__test__` too.
  standalone: (blocks) =>
    `\n\n__test__ = {\n${blocks.map(({ owner, text }, at) => `    "${owner.split(" ").at(-1)}_${at}": ${text.trim()},\n`).join("")}}\n`,
};
