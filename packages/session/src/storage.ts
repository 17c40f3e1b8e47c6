/** Bytes that can be read at any position. */
export interface Source {
  readonly size: number;
  /** Fills `buffer` as far as the bytes go, and returns the part that it filled. */
  read(buffer: Buffer, position: number): Buffer;
}

/** Where a journal's lines go. */
export interface Storage extends Source {
  /** Empty if there is no file. */
  readonly path: string;
  /** Stores all of `text` or, throwing, none of it. */
  append(text: string): void;
  /** Stores the first lines. Nobody else sees any of them until all are there. */
  begin(texts: Iterable<string>): void;
  sync(): void;
  close(): void;
  /** Storage of the same kind for a sub-agent's session. */
  child(name: string): Storage;
}

export class MemoryStorage implements Storage {
  readonly path = "";
  size: number;
  #bytes: Buffer;

  constructor(bytes: Buffer = Buffer.alloc(0)) {
    this.#bytes = bytes;
    this.size = bytes.length;
  }

  read(buffer: Buffer, position: number): Buffer {
    return buffer.subarray(0, this.#bytes.copy(buffer, 0, position, this.size));
  }

  append(text: string): void {
    const needed = this.size + Buffer.byteLength(text);
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], needed * 2);
    this.size += this.#bytes.write(text, this.size);
  }

  begin(texts: Iterable<string>): void {
    for (const text of texts) this.append(text);
  }

  sync(): void {}

  close(): void {}

  child(): Storage {
    return new MemoryStorage();
  }
}
