// Tests that share a file with the source: Rust's test modules, and doctests.
import { withLineEndingsOf } from "../line-endings.ts";
import { examplesIn, withExamplesOf } from "./doc-examples.ts";
import { doctestsIn, PYTHON_DOCS } from "./python.ts";
import { itemsOf, RUST_DOCS, withTestItemsOf } from "./rust.ts";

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
  if (!doctests) return undefined;
  return path.endsWith(".py") ? PYTHON : /\.(md|rst|txt)$/.test(path) ? PROSE : undefined;
}
