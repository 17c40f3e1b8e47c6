// Tests that share a file with the source: Rust's test modules, Vitest's blocks, and doctests.
import { withLineEndingsOf } from "../line-endings.ts";
import { type DocSyntax, examplesIn, withExamplesOf } from "./doc-examples.ts";
import { itemsOf, RUST_DOCS, withTestItemsOf } from "./rust.ts";
import { vitestBlocksIn, withVitestBlocksOf } from "./vitest.ts";

export interface InlineSyntax {
  /** The tests in a file, in a form that can be compared. */
  testsIn(text: string): string[];
  /** One version's source with another's tests. `needs` says which modules only that other has tests in. */
  combine(source: string, tests: string, needs: (module: string) => boolean): string;
}

const RUST: InlineSyntax = {
  testsIn: (text) => [
    ...itemsOf(text).flatMap((item) => (item.isTest ? item.text.trim().replaceAll("\r", "") : [])),
    ...examplesIn(RUST_DOCS, text),
  ],
  combine: (source, other, needs) => {
    const tests = withLineEndingsOf(source, other);
    return withExamplesOf(RUST_DOCS, withTestItemsOf(source, tests, needs), tests);
  },
};

const VITEST: InlineSyntax = {
  testsIn: (text) => vitestBlocksIn(text).map((block) => block.trim().replaceAll("\r", "")),
  combine: withVitestBlocksOf,
};

const PYTHON: InlineSyntax = {
  testsIn: (text) => (text.includes(">>>") ? examplesIn(PYTHON_DOCS, text) : []),
  combine: (source, tests) => withExamplesOf(PYTHON_DOCS, source, withLineEndingsOf(source, tests)),
};

const PROSE: InlineSyntax = {
  testsIn: (text) => [doctestsIn(text)].filter(Boolean),
  combine: (source, tests) => (doctestsIn(source) === doctestsIn(tests) ? source : tests),
};

/** `doctests`: the project runs Python's doctest. */
export function inlineSyntaxOf(path: string, doctests = false): InlineSyntax | undefined {
  if (path.endsWith(".rs")) return RUST;
  if (/\.[cm]?[jt]sx?$/.test(path)) return VITEST;
  if (!doctests) return undefined;
  return path.endsWith(".py") ? PYTHON : /\.(md|rst|txt)$/.test(path) ? PROSE : undefined;
}

const DOCSTRING = String.raw`[ \t]*[rRuU]?(?:"""[\s\S]*?"""|'''[\s\S]*?''')[ \t]*\r?\n`;
const HEADER = String.raw`^[ \t]*(?:async )?((?:def|class) \w+)(?:[^\n]*|\([^:]{0,2000}?(?::[^\n][^:]{0,2000}?){0,50}?\)[^:\n]*):[ \t]*(?:#.*)?\r?\n`;
const DEFINITION = new RegExp(`${HEADER}(${DOCSTRING})?`, "gm");
const MODULE = new RegExp(String.raw`^(?:(?:#.*)?\r?\n)*(${DOCSTRING})?`);

/** Each prompt, with the lines up to the next blank one. */
const doctestsIn = (text: string): string =>
  (text.replace(/"""|'''/g, "").match(/^[ \t]*>>>.*(?:\r?\n[ \t]*\S.*)*/gm) ?? []).join("\n").replace(/^\s+|\r/gm, "");

const PYTHON_DOCS: DocSyntax = {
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
