import type { DocSyntax } from "./doc-examples.ts";

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']{0,8}|[^'\\])'/gu;
const TEST_HEAD = /#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:test|rstest|bench)\b)|\bmod tests?\s*$/;

interface Item {
  /** With the comments and blank lines before it. */
  text: string;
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
    items.push({
      text: text.slice(start, index + mark.length),
      isTest: TEST_HEAD.test(own.split("{", 1)[0] ?? ""),
      module: /\bmod (\w+);$/.exec(own)?.[1],
    });
    start = index + mark.length;
  }
  return [...items, { text: text.slice(start), isTest: false }];
}

/** `source` with the test items of `tests` in place of its own, and with those of its modules that `needs` names. */
export function withTestItemsOf(source: string, tests: string, needs: (module: string) => boolean): string {
  const [ours, theirs] = [itemsOf(source), itemsOf(tests)];
  // The file's own documentation belongs to no item, and must stay first.
  const FILE_DOC = /^[ \t]*\/\/!.*\n/gm;
  const isMissing = (name: string) => needs(name) && !ours.some(({ module }) => module === name);
  const added = theirs.flatMap(({ text, isTest, module }) => {
    if (isTest) return text.replace(FILE_DOC, "");
    return module && isMissing(module) ? `\n\n#[allow(warnings)]\nmod ${module};` : [];
  });
  const kept = ours.map(({ text, isTest }) => (isTest ? (text.match(FILE_DOC) ?? []).join("") : text));
  const whole = kept.join("").trimEnd() + added.map((text) => (text.startsWith("\n") ? text : `\n${text}`)).join("");
  return whole && `${whole}\n`;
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
