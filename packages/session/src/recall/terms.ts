/** The scripts that put no space between words, and Korean, which joins its particles on. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{scx=${script}}`)
  .join("");
const LETTER = "[\\p{L}\\p{N}\\p{M}]";
const SPACED_LETTER = `[${LETTER}--[${UNSPACED}]]`;
const RUN = new RegExp(`([${LETTER}&&[${UNSPACED}]]+)|${SPACED_LETTER}+`, "gv");
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, "v");

const FILLERS = new Set(
  "a an and are as at be by did do does for from how i in is it of on or our that the this to was we were what when where which who why with you".split(
    " ",
  ),
);
const MAX_TERMS = 30;

/** Without accents or width variants. */
export function withoutAccents(text: string): string {
  if (Buffer.byteLength(text) === text.length) return text;
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize();
}

/** As it is searched: unadorned, in lower case, and with the later parts of `camelCase` words added at the end. */
export function fold(text: string): string {
  const plain = withoutAccents(text);
  const humps = plain.match(/(?<=[a-z\d])[A-Z][a-z]+/g);
  return (humps ? `${plain} ${humps.join(" ")}` : plain).toLowerCase();
}

/** The words of folded text. Where words are not marked, every character and every pair stands in for one. */
export function tokensOf(folded: string): string[] {
  return [...folded.matchAll(RUN)].flatMap(([run, unspaced]) => (unspaced ? [...run, ...pairsOf(run)] : run));
}

/** What to look for. An English word loses its ending, and then matches as a prefix. */
export function termsOf(query: string): string[] {
  const all = [...fold(query).matchAll(RUN)].flatMap(([run, unspaced]) => (unspaced ? pairsOf(run) : run));
  const telling = all.filter((term) => !FILLERS.has(term));
  const stems = (telling.length > 0 ? telling : all).map((term) =>
    term.replace(/(?<=^[a-z]{4,})(ing|i?e[ds]|[esy])$/, ""),
  );
  return [...new Set(stems)].slice(0, MAX_TERMS);
}

const isPrefix = (term: string) => term.length > 2;

export const matches = (term: string, token: string) => (isPrefix(term) ? token.startsWith(term) : token === term);

/** Tells whether folded text has a token that `term` matches, far faster than listing the tokens would. */
export function testFor(term: string): (folded: string) => boolean {
  if (IS_UNSPACED.test(term)) return (folded) => folded.includes(term);
  const word = new RegExp(`${term}(?<!${SPACED_LETTER}${term})${isPrefix(term) ? "" : `(?!${SPACED_LETTER})`}`, "v");
  return (folded) => word.test(folded);
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.length > 1 ? characters.slice(1).map((second, at) => characters[at] + second) : characters;
}
