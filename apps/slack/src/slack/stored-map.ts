import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";

/** A map that outlives the process. Each change adds a line to its file, so a kill loses at most that change. */
export class StoredMap<Value> {
  readonly #entries = new Map<string, Value>();
  readonly #file: string;
  readonly #log: (line: string) => void;
  #lines = 0;

  constructor(file: string, log: (line: string) => void) {
    this.#file = file;
    this.#log = log;
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
    for (const line of lines.map((line) => line.trim()).filter(Boolean)) {
      try {
        const [key, value]: [string, Value?] = JSON.parse(line);
        if (value === undefined) this.#entries.delete(key);
        else this.#entries.set(key, value);
      } catch {
        log(`A damaged line of ${file} is left out.`);
      }
    }
    this.#rewrite();
  }

  get(key: string): Value | undefined {
    return this.#entries.get(key);
  }

  entries(): [string, Value][] {
    return [...this.#entries];
  }

  /** False if the change is only in memory, as when the disk is full. The next change tries to save it again. */
  set(key: string, value: Value): boolean {
    this.#entries.set(key, value);
    return this.#save([key, value]);
  }

  delete(key: string): boolean {
    return !this.#entries.delete(key) || this.#save([key]);
  }

  #save(change: [string, Value?]): boolean {
    try {
      if (++this.#lines > 2 * this.#entries.size + 1000) this.#rewrite();
      else appendFileSync(this.#file, `${JSON.stringify(change)}\n`, { mode: 0o600 });
      return true;
    } catch (error) {
      if (Number.isFinite(this.#lines)) this.#log(`Cannot write ${this.#file}: ${(error as Error).message}`);
      this.#lines = Number.POSITIVE_INFINITY;
      return false;
    }
  }

  #rewrite(): void {
    const text = this.entries().map((entry) => `${JSON.stringify(entry)}\n`);
    writeFileSync(`${this.#file}.new`, text.join(""), { mode: 0o600, flush: true });
    renameSync(`${this.#file}.new`, this.#file);
    this.#lines = text.length;
  }
}
