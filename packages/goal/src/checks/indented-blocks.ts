// Reads a file by its indentation alone, which is enough to find the recipes in just, YAML, Ruby and Python. Unlike
// their parsers, it tells where each one stands, and still works on a file that the model has broken.

/** A line, with the more indented ones that follow it. */
export interface Block {
  start: number;
  text: string;
  /** Its first line, after any decorators and without indentation. */
  head: string;
}

const FILLED_LINE = /^\uFEFF?(?<line>(?<indent>[ \t]*)\S.*)/gm;
/** These belong to the block although they are indented no further: a closing bracket, Ruby's `end`, a YAML item. */
const CONTINUES = /^([)\]}]|end\s*(#|$)|- )/;

/** A line that matches `decorator` belongs to the block below it. */
export function blocksOf(text: string, decorator?: RegExp): Block[] {
  const blocks: Block[] = [];
  let depth = 0;
  for (const match of text.matchAll(FILLED_LINE)) {
    const { line = "", indent = "" } = match.groups ?? {};
    const [head, end, open] = [line.trim(), match.index + match[0].length, blocks.at(-1)];
    const isIndented = open !== undefined && indent.length > depth;
    // A comment ends no block, and is part of one only if more of it follows.
    if (head.startsWith("#") && !isIndented) continue;
    const isInside = isIndented || (indent.length === depth && CONTINUES.test(head));
    if (open && (isInside || decorator?.test(open.head))) {
      open.text = text.slice(open.start, end);
      if (!isInside) open.head = head;
    } else {
      blocks.push({ start: end - line.length, text: line, head });
      depth = indent.length;
    }
  }
  return blocks;
}

/** The blocks below the first line of this one. */
export function innerBlocksOf({ start, text }: Block): Block[] {
  const body = text.indexOf("\n") + 1;
  return body === 0 ? [] : blocksOf(text.slice(body)).map((block) => ({ ...block, start: start + body + block.start }));
}
