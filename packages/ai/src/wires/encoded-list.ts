const LISTS = new WeakMap<object, EncodedList>();
const FIRST_BYTES = 16 * 1024;

/** A request's messages as JSON bytes. The next request mostly repeats them, so each is encoded once. */
export class EncodedList {
  /** Stands for the list in the JSON that the SDK writes. */
  readonly #mark = `list ${Math.random()}`;
  #items: readonly unknown[] = [];
  /** Where each item's bytes end. All but the first start with their comma. */
  readonly #ends: number[] = [];
  #bytes = Buffer.allocUnsafe(FIRST_BYTES);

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
    for (const item of items.slice(kept)) this.#append(`${this.#ends.length > 0 ? "," : ""}${JSON.stringify(item)}`);
    return Object.assign([], { toJSON: () => this.#mark });
  }

  /** The pieces of the real body. */
  fillIn(json: string): Uint8Array[] {
    const [before, after] = json.split(`"${this.#mark}"`);
    if (after === undefined) return [Buffer.from(json)];
    return [Buffer.from(`${before}[`), this.#bytes.subarray(0, this.#ends.at(-1) ?? 0), Buffer.from(`]${after}`)];
  }

  #append(json: string): void {
    const start = this.#ends.at(-1) ?? 0;
    const end = start + Buffer.byteLength(json);
    if (end > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(2 * end);
      this.#bytes.copy(larger, 0, 0, start);
      this.#bytes = larger;
    }
    this.#bytes.write(json, start);
    this.#ends.push(end);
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
