import type { Console, Row } from "@pi2/tui";
import { optionRows } from "@pi2/tui/internal";
import { entriesLike, mentioned, mentionOf } from "../slash/mentions.ts";
import type { Slash } from "../slash/slash.ts";
import { usageOf } from "../slash/table.ts";
import { bestMatches, commonPrefix } from "./matching.ts";

const SHOWN = 8;
const MAX_FILES = 50;

interface Sources {
  cwd: string;
  slashes(): Map<string, Slash>;
  files(): Promise<string[]>;
}

/** What could stand in the draft from `start` to the caret. */
interface Offer {
  kind: "command" | "file";
  start: number;
  values: string[];
}

/** The preview above the input box: commands after `/`, and files after `@`. */
export class Completion {
  readonly #screen: Console;
  readonly #sources: Sources;
  #files?: string[];
  #known?: { before: string; offer?: Offer };
  /** Nothing until an arrow has been pressed. */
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
    const offer = this.#offer();
    if (offer?.kind === "file")
      return optionRows(
        offer.values.map((label) => ({ label })),
        this.#selected ?? 0,
        width,
        SHOWN,
      );
    // Once the name is whole, its line stays as a reminder.
    const names = offer?.values ?? /^\/(\S+) [^\n]*$/.exec(this.#screen.editor.text)?.slice(1) ?? [];
    const options = names.flatMap((name) => {
      const slash = this.#sources.slashes().get(name);
      return slash ? { label: usageOf(name, slash), detail: slash.help } : [];
    });
    return optionRows(options, this.#selected ?? -1, width, SHOWN);
  }

  /** True if the key was for the preview, and nothing else is to come of it. */
  handle(key: string): boolean {
    const offer = this.#offer();
    if (!offer?.values.length) return false;
    const { kind, start, values } = offer;
    const { editor, history } = this.#screen;
    if ((key === "up" || key === "down") && !history.browsing) {
      const from = this.#selected ?? (kind === "file" || key === "up" ? 0 : -1);
      this.#selected = (from + (key === "up" ? values.length - 1 : 1)) % values.length;
      return true;
    }
    if (key === "escape") this.#known = { before: this.#before };
    if (key !== "tab" && !(key === "enter" && this.#enterTakes(offer))) return key === "escape";
    const chosen = values[this.#selected ?? (kind === "file" || values.length === 1 ? 0 : -1)];
    const command = chosen ? `/${chosen} ` : `/${commonPrefix(values)}`;
    const file = chosen?.endsWith("/") ? mentionOf(chosen).replace(/"$/, "") : `${mentionOf(chosen ?? "")} `;
    editor.replace(start, editor.caret, kind === "command" ? command : file);
    // Enter on a command also runs it.
    return key === "tab" || kind === "file";
  }

  /** A file is always marked, so Enter takes it, unless the draft already names one. */
  #enterTakes({ kind, start }: Offer): boolean {
    if (this.#selected !== undefined) return true;
    const mention = this.#before.slice(start);
    return kind === "file" && mention !== "@" && mentioned(mention, this.#sources.cwd).length === 0;
  }

  get #before(): string {
    const { text, caret } = this.#screen.editor;
    return text.slice(0, caret);
  }

  #offer(): Offer | undefined {
    const before = this.#before;
    if (this.#known?.before === before) return this.#known.offer;
    this.#selected = undefined;
    this.#known = { before, offer: this.#offerAfter(before) };
    return this.#known.offer;
  }

  #offerAfter(before: string): Offer | undefined {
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
        [this.#files, this.#known] = [files, undefined];
        this.#screen.refresh();
      },
      // The folder's own entries are still offered.
      () => {},
    );
  }
}
