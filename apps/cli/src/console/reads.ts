import { summariseReads } from "@pi2/client";
import { type Block, block, clip, type Row, THEME } from "@pi2/tui";
import type { ViewState } from "./blocks.ts";
import { MARKS, ToolBlock } from "./tool-block.ts";

/** Calls in a row that only look at files, with the thinking between them. They take one line, but for any that failed. */
export class Reads implements Block {
  readonly rows: Block["rows"];
  readonly #first: ToolBlock;
  readonly #members: Block[];
  readonly #calls: ToolBlock[];
  readonly #viewState: ViewState;

  constructor(first: ToolBlock, viewState: ViewState) {
    this.#first = first;
    this.#members = [first];
    this.#calls = [first];
    this.#viewState = viewState;
    this.rows = block(
      (width) => (viewState.expanded ? this.#inFull(width) : this.#folded(width)),
      () => this.#calls.map(({ version }) => version).join(),
    ).rows;
  }

  get tight(): boolean {
    return this.#first.tight;
  }

  get hasBody(): boolean {
    return this.#viewState.expanded || this.#calls.some(({ hasBody }) => hasBody);
  }

  add(member: Block): void {
    this.#members.push(member);
    if (member instanceof ToolBlock) this.#calls.push(member);
  }

  #inFull(width: number): Row[] {
    return this.#members.flatMap((member, index) => [...(index > 0 ? [[]] : []), ...member.rows(width)]);
  }

  #folded(width: number): Row[] {
    const folded = this.#calls.filter(({ hasBody }) => !hasBody);
    if (folded.length < 2) return this.#calls.flatMap((call) => call.rows(width));
    const { action, subject } = summariseReads(folded.map(({ title }) => title));
    const mark = folded.every(({ ended }) => ended) ? MARKS.done : MARKS.running;
    const line: Row = [mark, [action, THEME.strong], [` · ${subject}`, THEME.quiet]];
    return [clip(line, width, "… (Ctrl-O)"), ...this.#calls.flatMap((call) => (call.hasBody ? call.rows(width) : []))];
  }
}
