import { type SlashCommand, usageOf } from "@pi2/client";
import type { Console, Row } from "@pi2/tui";
import { optionRows } from "@pi2/tui";
import fuzzysort from "fuzzysort";
import { entriesLike, mentioned, mentionOf } from "../mentions.ts";

const SHOWN = 8;
const MAX_FILES = 50;

interface Sources {
  cwd: string;
  slashes(): Map<string, SlashCommand>;
  files(): Promise<string[]>;
}

/** Replacements for the draft from `start` to the caret. */
interface Suggestions {
  kind: "command" | "file";
  start: number;
  values: string[];
}

/** The preview above the input box: commands after `/`, and files after `@`. */
export class Completion {
  readonly #screen: Console;
  readonly #sources: Sources;
  #files?: string[];
  #cached?: { before: string; suggestions?: Suggestions };
  /** Unset until an arrow key has been pressed. */
  #selected?: number;

  constructor(screen: Console, sources: Sources) {
    this.#screen = screen;
    this.#sources = sources;
  }

  /** Makes the next `@` list the files anew. */
  forgetFiles(): void {
    this.#files = undefined;
  }

  rows(width: number): Row[] {
    const suggestions = this.#suggestions();
    if (suggestions?.kind === "file")
      return optionRows(
        suggestions.values.map((label) => ({ label })),
        this.#selected ?? 0,
        width,
        SHOWN,
      );
    // Once the name is whole, its line stays as a reminder.
    const names = suggestions?.values ?? /^\/(\S+) [^\n]*$/.exec(this.#screen.editor.text)?.slice(1) ?? [];
    const options = names.flatMap((name) => {
      const slash = this.#sources.slashes().get(name);
      return slash ? { label: usageOf(name, slash), detail: slash.help } : [];
    });
    return optionRows(options, this.#selected ?? -1, width, SHOWN);
  }

  /** Returns true if it consumed the key. */
  handle(key: string): boolean {
    const suggestions = this.#suggestions();
    if (!suggestions?.values.length) return false;
    const { kind, start, values } = suggestions;
    const { editor, history } = this.#screen;
    if ((key === "up" || key === "down") && !history.browsing) {
      const from = this.#selected ?? (kind === "file" || key === "up" ? 0 : -1);
      this.#selected = (from + (key === "up" ? values.length - 1 : 1)) % values.length;
      return true;
    }
    if (key === "escape") this.#cached = { before: this.#before };
    if (key !== "tab" && !(key === "enter" && this.#enterAccepts(suggestions))) return key === "escape";
    const chosen = values[this.#selected ?? (kind === "file" || values.length === 1 ? 0 : -1)];
    const command = chosen ? `/${chosen} ` : `/${commonPrefix(values)}`;
    const file = chosen?.endsWith("/") ? mentionOf(chosen).replace(/"$/, "") : `${mentionOf(chosen ?? "")} `;
    editor.replace(start, editor.caret, kind === "command" ? command : file);
    // Enter on a command also runs it.
    return key === "tab" || kind === "file";
  }

  /** A file is always highlighted, so Enter accepts it, unless the draft already names one. */
  #enterAccepts({ kind, start }: Suggestions): boolean {
    if (this.#selected !== undefined) return true;
    const mention = this.#before.slice(start);
    return kind === "file" && mention !== "@" && mentioned(mention, this.#sources.cwd).length === 0;
  }

  get #before(): string {
    const { text, caret } = this.#screen.editor;
    return text.slice(0, caret);
  }

  #suggestions(): Suggestions | undefined {
    const before = this.#before;
    if (this.#cached?.before === before) return this.#cached.suggestions;
    this.#selected = undefined;
    this.#cached = { before, suggestions: this.#suggestAfter(before) };
    return this.#cached.suggestions;
  }

  #suggestAfter(before: string): Suggestions | undefined {
    if (/^\/\S*$/.test(before)) {
      const values = [...this.#sources.slashes().keys()].filter((name) =>
        name.startsWith(before.slice(1).toLowerCase()),
      );
      return { kind: "command", start: 0, values };
    }
    const [mention, quoted, bare = ""] = /(?<=^|\s)@(?:"([^"\n]*)|(\S*))$/.exec(before.slice(-500)) ?? [];
    if (mention === undefined) return undefined;
    if (!this.#files) this.#listFiles();
    const typed = quoted ?? bare;
    const values = [
      ...entriesLike(typed, this.#sources.cwd),
      ...(typed ? bestMatches(typed, this.#files ?? [], MAX_FILES) : []),
    ];
    return { kind: "file", start: before.length - mention.length, values: [...new Set(values)].slice(0, MAX_FILES) };
  }

  #listFiles(): void {
    this.#files = [];
    this.#sources.files().then(
      (files) => {
        [this.#files, this.#cached] = [files, undefined];
        this.#screen.refresh();
      },
      // The folder's own entries are still offered.
      () => {},
    );
  }
}

/** The candidates that hold the letters of `query` in order, best first. */
function bestMatches(query: string, candidates: readonly string[], limit: number): string[] {
  return query
    ? fuzzysort.go(query, candidates, { limit, threshold: 0 }).map(({ target }) => target)
    : candidates.slice(0, limit);
}

function commonPrefix([first = "", ...others]: readonly string[]): string {
  const characters = [...first];
  while (!others.every((other) => other.startsWith(characters.join("")))) characters.pop();
  return characters.join("");
}
