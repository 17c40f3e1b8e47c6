import type { refractor } from "refractor";
import { type Row, type Span, type Style, THEME } from "../style.ts";
import type { Range } from "../text/rows.ts";
import type { changedWords } from "./changed-words.ts";

type Node = ReturnType<typeof refractor.highlight>["children"][number];

const STYLES: Record<string, Style | undefined> = {
  keyword: THEME.keyword,
  atrule: THEME.keyword,
  important: THEME.keyword,
  tag: THEME.keyword,
  string: THEME.string,
  char: THEME.string,
  regex: THEME.string,
  "attr-value": THEME.string,
  number: THEME.number,
  boolean: THEME.number,
  constant: THEME.number,
  variable: THEME.number,
  function: THEME.name,
  property: THEME.name,
  key: THEME.name,
  selector: THEME.name,
  "attr-name": THEME.name,
  "class-name": THEME.code,
  builtin: THEME.code,
  comment: THEME.comment,
  inserted: THEME.good,
  deleted: THEME.bad,
  coord: THEME.quiet,
};

/** Names and file extensions that the grammars do not know themselves by. */
const ALIASES: Record<string, string | undefined> = {
  tsx: "ts",
  mts: "ts",
  cts: "ts",
  jsx: "js",
  mjs: "js",
  cjs: "js",
  jsonc: "json",
  jsonl: "json",
  zsh: "bash",
  console: "bash",
  rs: "rust",
  h: "c",
  cc: "cpp",
  hpp: "cpp",
  "c++": "cpp",
  toml: "ini",
  golang: "go",
  patch: "diff",
  vue: "html",
};

/** Grammars backtrack on long lines, such as minified code. */
const MAX_LINE = 1000;

/** Colours code. The grammars load when the first code is met, and until then it is plain. */
export class Highlighter {
  #grammars?: typeof refractor;
  #languages: string[] = [];
  #changedWords?: typeof changedWords;
  #loading?: Promise<void>;
  readonly #onReady: () => void;
  readonly #askTerminal: () => void;
  /** @internal The terminal's background as 0xRRGGBB, once it has said so, and if it can be tinted. */
  background?: number;

  /** @internal */
  constructor(onReady: () => void = () => {}, askTerminal: () => void = () => {}) {
    this.#onReady = onReady;
    this.#askTerminal = askTerminal;
  }

  /** What was laid out with this highlighter is worth laying out again when this has changed. */
  get version(): string {
    return `${this.ready} ${this.background}`;
  }

  /** @internal Returns what is known so far. */
  askForBackground(): number | undefined {
    this.#askTerminal();
    return this.background;
  }

  /** @internal Rows that were made before this turned true are worth making again. */
  get ready(): boolean {
    return this.#grammars !== undefined;
  }

  /** @internal */
  load(): Promise<void> {
    this.#loading ??= Promise.all([import("refractor"), import("./changed-words.ts")]).then(
      ([{ refractor }, words]) => {
        this.#grammars = refractor;
        this.#languages = refractor.listLanguages();
        this.#changedWords = words.changedWords;
        this.#onReady();
      },
    );
    return this.#loading;
  }

  /** @internal For each of the lines in turn, the words that changed. It has none until it is ready. */
  changedWords(removed: readonly string[], added: readonly string[]): Range[][] {
    this.load().catch(() => {});
    return this.#changedWords?.(removed, added).flat() ?? [];
  }

  /** `language` is a name or a file extension. */
  highlight(code: string, language = ""): Row {
    if (language) this.load().catch(() => {});
    const lower = language.toLowerCase();
    const name = Object.hasOwn(ALIASES, lower) ? (ALIASES[lower] ?? lower) : lower;
    if (!this.#grammars || !this.#languages.includes(name) || code.split("\n").some((line) => line.length > MAX_LINE))
      return [[code]];
    return this.#grammars.highlight(code, name).children.flatMap((node) => spansOf(node));
  }
}

function spansOf(node: Node, outer?: Style): Span[] {
  if (node.type === "text") return [[node.value, outer]];
  if (node.type !== "element") return [];
  const style = [node.properties.className]
    .flat()
    .map((name) => STYLES[String(name)])
    .find(Boolean);
  return node.children.flatMap((child) => spansOf(child, style ?? outer));
}
