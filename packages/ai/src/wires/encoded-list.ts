const LISTS = new WeakMap<object, EncodedList>();
/** Blocks double in size, so that a short conversation holds little. */
const [MIN_BLOCK_BYTES, MAX_BLOCK_BYTES] = [16 * 1024, 512 * 1024];

/** A request's messages as JSON bytes. The next request mostly repeats them, so each is encoded once. */
export class EncodedList {
  /** Stands for the list in the JSON that the SDK writes. */
  readonly #mark = `list ${Math.random()}`;
  #items: readonly unknown[] = [];
  /** Where each item's bytes end, in blocks that need no copying as they fill. All but the first start with a comma. */
  readonly #ends: { block: Buffer; end: number }[] = [];

  /**
   * The list is cached for as long as `conversation` lives. Its bytes are rewritten in place, so one request uses it at
   * a time.
   */
  static async lend<Result>(conversation: object, request: (list: EncodedList) => Promise<Result>): Promise<Result> {
    const list = LISTS.get(conversation) ?? new EncodedList();
    LISTS.delete(conversation);
    return request(list).finally(() => LISTS.set(conversation, list));
  }

  /** Takes in the items, and returns what to hand to the SDK in their place. */
  hold<Item>(items: Item[]): Item[] {
    let kept = 0;
    while (kept < this.#ends.length && kept < items.length && same(items[kept], this.#items[kept])) kept++;
    this.#ends.length = kept;
    this.#items = items;
    for (const item of items.slice(kept)) this.#append(JSON.stringify(item));
    return Object.assign([], { toJSON: () => this.#mark });
  }

  /** The pieces of the real body. */
  fillIn(json: string): Uint8Array[] {
    const [before, after] = json.split(`"${this.#mark}"`);
    if (after === undefined) return [Buffer.from(json)];
    const lasts = this.#ends.filter(({ block }, index) => block !== this.#ends[index + 1]?.block);
    const filled = lasts.map(({ block, end }) => block.subarray(0, end));
    return [Buffer.from(`${before}[`), ...filled, Buffer.from(`]${after}`)];
  }

  #append(json: string): void {
    const last = this.#ends.at(-1);
    const size = Buffer.byteLength(json) + 1;
    const nextBlockBytes = last ? Math.min(2 * last.block.length, MAX_BLOCK_BYTES) : MIN_BLOCK_BYTES;
    let { block, end } =
      last && last.end + size <= last.block.length
        ? last
        : { block: Buffer.allocUnsafe(Math.max(size, nextBlockBytes)), end: 0 };
    if (last) end += block.write(",", end);
    this.#ends.push({ block, end: end + block.write(json, end) });
  }
}

/** Whether two JSON values are alike. Their long strings are shared, so those compare at once. */
function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b || Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => key in b && same(Reflect.get(a, key), Reflect.get(b, key)))
  );
}
