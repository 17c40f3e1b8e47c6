import { withLineEndingsOf } from "../line-endings.ts";

/** The documentation of one function, class or module. It is empty where there is none yet. */
export interface DocBlock {
  /** What it documents, such as `fn add`. */
  owner: string;
  start: number;
  text: string;
  /** The code in it that a runner executes, without indentation. */
  examples: string;
}

export interface DocSyntax {
  blocksIn(text: string): DocBlock[];
  /** Code that makes a runner execute blocks whose owners are missing. */
  standalone(blocks: DocBlock[]): string;
}

export const examplesIn = (syntax: DocSyntax, text: string): string[] =>
  syntax.blocksIn(text).flatMap(({ examples }) => examples || []);

/** `source` with the examples of `tests`, each on the owner that it has there if `source` has that owner too. */
export function withExamplesOf(syntax: DocSyntax, source: string, tests: string): string {
  const [ours, theirs] = [syntax.blocksIn(source), syntax.blocksIn(tests)];
  const [present, wanted] = [ours, theirs].map((blocks) => new Set(blocks.map(({ examples }) => examples)));
  const replaceable = ours.filter(({ examples }) => !examples || !wanted?.has(examples));
  const replacements = new Map<DocBlock, string>();
  const ownerless: DocBlock[] = [];
  for (const block of theirs.filter(({ examples }) => examples && !present?.has(examples))) {
    const place = replaceable.find((other) => other.owner === block.owner && !replacements.has(other));
    if (place) replacements.set(place, block.text);
    else ownerless.push(block);
  }

  let [result, at] = ["", 0];
  for (const block of ours.filter((each) => replacements.has(each))) {
    result += source.slice(at, block.start) + replacements.get(block);
    at = block.start + block.text.length;
  }
  return (
    result + source.slice(at) + (ownerless.length > 0 ? withLineEndingsOf(source, syntax.standalone(ownerless)) : "")
  );
}
