// What the two SDKs get in place of Node's own classes, the first touch of which loads all of its `fetch`.
// They only collect a few headers of their own in them, which our transport sends.

export class Headers extends Map<string, string> {
  constructor(given: Iterable<[string, string]> | Record<string, string> = []) {
    super(Symbol.iterator in given ? given : Object.entries(given));
  }

  override get(name: string): string | undefined {
    return super.get(name.toLowerCase());
  }

  override has(name: string): boolean {
    return super.has(name.toLowerCase());
  }

  override set(name: string, value: string): this {
    return super.set(name.toLowerCase(), value);
  }

  override delete(name: string): boolean {
    return super.delete(name.toLowerCase());
  }

  append(name: string, value: string): void {
    this.set(name, this.has(name) ? `${this.get(name)}, ${value}` : value);
  }
}

/** They only ask whether a body is one, and ours never is. */
export class FormData {}
