import { counted } from "@pi2/client";
import { html, nothing, type PropertyDeclarations, type PropertyValues } from "lit";
import { visible } from "../base/helpers.ts";
import { define, Part } from "../base/part.ts";
import { type FileDiff, readPatch } from "./patch.ts";

/** How many lines are drawn at first, over all files, and how many more for each request. */
const LINES = 1000;

/** `<pi2-diff>`: a unified diff, by file and in colour. */
export class DiffElement extends Part {
  static override properties: PropertyDeclarations = { patch: {} };
  declare patch?: string;
  #files: FileDiff[] = [];
  #notes: string[] = [];
  /** How many of a file's lines are drawn. A file with none is folded. */
  readonly #shown = new Map<FileDiff, number>();

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has("patch")) return;
    ({ files: this.#files, notes: this.#notes } = readPatch(this.patch ?? ""));
    this.#shown.clear();
    let room = LINES;
    for (const file of this.#files) {
      // One long file, such as a lock file, must not fold the short ones after it.
      if (file.rows.length > room && this.#files.length > 1 && file.path) continue;
      this.#shown.set(file, LINES);
      room -= file.rows.length;
    }
  }

  protected override render(): unknown {
    const notes =
      this.#notes.length > 0 ? html`<p class="hint literal">${visible(this.#notes.join("\n"))}</p>` : nothing;
    return html`${this.#files.map((file) => (file.path ? this.#file(file) : this.#rows(file)))}${notes}`;
  }

  #file(file: FileDiff): unknown {
    const { path, remarks, added, removed } = file;
    const open = this.#shown.has(file);
    const toggle = (event: Event) => {
      event.preventDefault();
      this.#show(file, open ? 0 : LINES);
    };
    return html`<details class="file" ?open=${open}>
      <summary @click=${toggle}>
        <span class="path">${visible(path)}</span>
        <span class="hint">${visible(remarks.join(", "))}</span>
        <span class="counts"><ins>+${added}</ins> <del>−${removed}</del></span>
      </summary>
      ${open && file.rows.length > 0 ? this.#rows(file) : nothing}
    </details>`;
  }

  #rows(file: FileDiff): unknown {
    const shown = this.#shown.get(file) ?? 0;
    const more = Math.min(LINES, file.rows.length - shown);
    const rows = file.rows
      .slice(0, shown)
      .map(({ kind, text, number }) => html`<div class=${kind} data-line=${number ?? ""}>${visible(text)}</div>`);
    const button = html`<button class="quiet" type="button" @click=${() => this.#show(file, shown + LINES)}>
      Show ${counted(more, "more line")}
    </button>`;
    return html`<div class="diff">${rows}${more > 0 ? button : nothing}</div>`;
  }

  #show(file: FileDiff, lines: number): void {
    if (lines > 0) this.#shown.set(file, lines);
    else this.#shown.delete(file);
    this.requestUpdate();
  }
}

define("pi2-diff", DiffElement);
