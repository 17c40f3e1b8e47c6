import type { Row } from "./style.ts";

/** A piece of the transcript. It is asked only while it is in view, at every frame, so it should remember its rows. */
export interface Block {
  rows(width: number): readonly Row[];
  /** It follows the block before it with no empty row between. */
  readonly tight?: boolean;
}

/** A block that lays itself out again only when the width, or what `version` answers, has changed. */
export function block(layOut: (width: number) => readonly Row[], version: () => unknown = () => 0): Block {
  let known: { width: number; version: unknown; rows: readonly Row[] } | undefined;
  return {
    rows(width) {
      if (known?.width !== width || known.version !== version())
        known = { width, version: version(), rows: layOut(width) };
      return known.rows;
    },
  };
}

/** Row -1 of a block is the gap before it. */
interface RowPosition {
  block: number;
  row: number;
}

const GAP: Row = [];

/** The transcript, and a window on it. A frame costs what is in view, however much lies above. */
export class Scrollback {
  /** @internal Stays below the others. */
  pinned?: Block;
  readonly #blocks: Block[] = [];
  /** The top of the window while the user reads. Without one, the window follows the end. */
  #anchor?: RowPosition;
  #width = 80;
  #height = 24;

  get following(): boolean {
    return this.#anchor === undefined;
  }

  /** @internal Whether any of the pinned block is in the window. */
  get showsPinned(): boolean {
    return (
      !this.#anchor || !isBefore(this.#moved(this.#anchor, this.#height - 1), { block: this.#blocks.length, row: 0 })
    );
  }

  get last(): Block | undefined {
    return this.#blocks.at(-1);
  }

  /** @internal */
  get lastButOne(): Block | undefined {
    return this.#blocks.at(-2);
  }

  add<Added extends Block>(block: Added): Added {
    this.#blocks.push(block);
    return block;
  }

  remove(block: Block): void {
    const index = this.#blocks.lastIndexOf(block);
    if (index < 0) return;
    this.#blocks.splice(index, 1);
    if (this.#anchor && this.#anchor.block > index) this.#anchor.block--;
  }

  clear(): void {
    this.#blocks.length = 0;
    this.follow();
  }

  follow(): void {
    this.#anchor = undefined;
  }

  /** @internal Puts the top of the window at this block, unless all from there on fits. */
  showFrom(block: Block): void {
    const index = this.#blocks.lastIndexOf(block);
    if (index < 0) return;
    this.#anchor = { block: index, row: 0 };
    this.scroll(0);
  }

  /** @internal By rows, of which a negative number goes up. At the end it follows again. */
  scroll(rows: number): void {
    const last = this.#lastTop();
    const next = this.#moved(this.#anchor ?? last, rows);
    this.#anchor = isBefore(next, last) ? next : undefined;
  }

  /** @internal */
  page(direction: -1 | 1): void {
    this.scroll(direction * Math.max(1, this.#height - 2));
  }

  /** @internal At most `height` rows. */
  view(width: number, height: number): Row[] {
    [this.#width, this.#height] = [width, height];
    // A block may have shrunk under the anchor.
    if (this.#anchor) this.scroll(0);
    return this.#from(this.#anchor ?? this.#lastTop(), height);
  }

  /** @internal The last rows, wherever the window is. */
  tail(width: number, count: number): Row[] {
    this.#width = width;
    return this.#from(this.#moved(this.#end, -count), count);
  }

  get #end(): RowPosition {
    return { block: this.#blocks.length + 1, row: 0 };
  }

  #lastTop(): RowPosition {
    return this.#moved(this.#end, -this.#height);
  }

  #extent(index: number): { first: number; rows: readonly Row[] } {
    const block = index === this.#blocks.length ? this.pinned : this.#blocks[index];
    const rows = block?.rows(this.#width) ?? [];
    return { first: rows.length === 0 || block?.tight || index === 0 ? 0 : -1, rows };
  }

  #moved(from: RowPosition, by: number): RowPosition {
    let { block } = from;
    let { first, rows } = this.#extent(block);
    let row = Math.min(from.row, rows.length) + by;
    while (row < first && block > 0) {
      const over = first - row;
      ({ first, rows } = this.#extent(--block));
      row = rows.length - over;
    }
    while (row >= rows.length && block < this.#end.block) {
      const over = row - rows.length;
      ({ first, rows } = this.#extent(++block));
      row = first + over;
    }
    return { block, row: Math.max(row, first) };
  }

  #from(top: RowPosition, count: number): Row[] {
    const found: Row[] = [];
    for (let block = top.block; block < this.#end.block && found.length < count; block++) {
      const { first, rows } = this.#extent(block);
      for (let row = block === top.block ? top.row : first; row < rows.length && found.length < count; row++)
        found.push(rows[row] ?? GAP);
    }
    return found;
  }
}

const isBefore = (a: RowPosition, b: RowPosition) => a.block < b.block || (a.block === b.block && a.row < b.row);
