import { withLineEndingsOf } from "../line-endings.ts";
import type { DocSyntax } from "./doc-examples.ts";

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']{0,8}|[^'\\])'/gu;
const TEST_HEAD = /#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:test|rstest|bench)\b)|\bmod tests?\s*$/;
/** The byte order mark and the file's own documentation belong to no item, and must stay first. */
const FILE_HEAD = /^\uFEFF?(?:(?:[^\n]*\n)*[ \t]*\/\/![^\n]*\n)?/;
const REST_OF_LINE = /[ \t]*(?:\/\/(?![/!]).*)?(?:\r?\n|$)/y;

interface Item {
  /** With the comments and blank lines before it, and the rest of its last line. */
  text: string;
  /** What tells it from the others in another version, such as `mod tests`. Empty if it has no code. */
  name: string;
  isTest: boolean;
  /** For `mod name;`. */
  module?: string;
}

/** The top-level items of a file. Their texts add up to the file. */
export function itemsOf(text: string): Item[] {
  const code = text.replace(COMMENT_OR_LITERAL, (match) => " ".repeat(match.length));
  const items: Item[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of code.matchAll(/[{[(;]|[}\])];?/g)) {
    if ("{[(".includes(mark)) depth++;
    else if (mark !== ";") depth--;
    if (depth !== 0) continue;
    const own = code.slice(start, index + mark.length);
    const isInnerAttribute = mark === "]" && /^\s*#!/.test(own);
    if (!/[};]/.test(mark) && !isInnerAttribute) continue;
    const fileHead = FILE_HEAD.exec(text.slice(start, start + own.search(/\S/)))?.[0] ?? "";
    if (fileHead) items.push({ text: fileHead, name: "", isTest: false });
    REST_OF_LINE.lastIndex = index + mark.length;
    const end = index + mark.length + (REST_OF_LINE.exec(text)?.[0].length ?? 0);
    const head = own.split("{", 1)[0] ?? "";
    items.push({
      text: text.slice(start + fileHead.length, end),
      name: /\b(?:mod|fn) \w+/.exec(head)?.[0] ?? (head.trim() || mark),
      isTest: TEST_HEAD.test(head),
      module: /\bmod (\w+);$/.exec(own)?.[1],
    });
    start = end;
  }
  return [...items, { text: text.slice(start), name: "", isTest: false }];
}

/** `source` with the test items of `tests` in place of its own, and with those of its modules that `needs` names. */
export function withTestItemsOf(source: string, tests: string, needs: (module: string) => boolean): string {
  const [ours, theirs] = [itemsOf(source), itemsOf(tests)];
  const namesOf = (isTest: boolean) => new Set(theirs.filter((item) => item.isTest === isTest).map(({ name }) => name));
  const [testNames, sourceNames] = [namesOf(true), namesOf(false)];
  // A test that has lost its attribute is still that test.
  const isTest = (item: Item) => item.isTest || (testNames.has(item.name) && !sourceNames.has(item.name));
  const sourceIn = (items: Item[]) => items.flatMap((item) => (isTest(item) ? [] : item.text.trim() || [])).join("\n");
  if (sourceIn(ours) === sourceIn(theirs)) return tests;

  const parts = ours.map((item) => ({ item, inserted: [] as string[], text: isTest(item) ? "" : item.text }));
  const unmatched = new Set(parts.slice(0, -1));
  // Backwards, so that an item which `source` lacks goes before the one that followed it.
  let next = parts.at(-1);
  for (const item of theirs.slice(0, -1).reverse()) {
    const part = [...unmatched].findLast((each) => each.item.name === item.name && isTest(each.item) === item.isTest);
    if (part && item.name) {
      unmatched.delete(part);
      if (item.isTest) part.text = item.text;
      next = part;
    } else if (next && item.isTest) next.inserted.unshift(item.text);
    else if (next && item.module && needs(item.module) && !ours.some(({ module }) => module === item.module))
      next.inserted.unshift(withLineEndingsOf(source, `\n#[allow(warnings)]\nmod ${item.module};\n`));
  }
  const pieces = parts.flatMap(({ inserted, text }) => [...inserted, text]).filter(Boolean);
  // What ended its file with a comment must not comment out what now follows.
  const ended = (piece: string) => (/\/\/[^\n]*$/.test(piece) ? piece + withLineEndingsOf(source, "\n") : piece);
  return [...pieces.slice(0, -1).map(ended), ...pieces.slice(-1)].join("");
}

const DOCUMENTED =
  /^((?:[ \t]*\/\/\/.*\r?\n)*)(?:[ \t]*#\[.*\r?\n)*(?:[ \t]*(?:pub(?:\(.*?\))? |(?:async|const|unsafe|extern \S+) )*((?:fn|struct|enum|trait|type|mod|macro_rules!) \w+))?/gm;

function fencedCode(comment: string): string {
  const markdown = comment.replace(/^[ \t]*\/\/[/!] ?|\r/gm, "");
  return (markdown.match(/^ *```[\s\S]*?^ *```/gm) ?? []).join("\n");
}

export const RUST_DOCS: DocSyntax = {
  blocksIn(text) {
    const own = /^(?:[ \t]*\/\/!.*\r?\n)+/m.exec(text);
    const file = { owner: "file", start: own?.index ?? 0, text: own?.[0] ?? "" };
    const items = [...text.matchAll(DOCUMENTED)]
      .filter(([, comment, owner]) => comment || owner)
      .map(({ 1: comment = "", 2: owner = "other", index }) => ({ owner, start: index, text: comment }));
    return [file, ...items]
      .sort((a, b) => a.start - b.start)
      .map((block) => ({ ...block, examples: fencedCode(block.text) }));
  },
  standalone: (blocks) =>
    blocks
      .map(({ owner, examples }, at) => {
        const name = `${owner.split(" ").at(-1)}_${at}`;
        return `\n${examples.replace(/^/gm, "/// ")}\n#[cfg(doctest)]\n#[allow(warnings)]\npub struct ${name};\n`;
      })
      .join(""),
};
