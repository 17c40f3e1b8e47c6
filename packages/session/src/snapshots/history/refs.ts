import { createHash } from "node:crypto";
import type { Copies } from "../copies.ts";
import type { RepositoryFiles } from "./files.ts";

export const BRANCH = "refs/heads/";
const OBJECT = /^([0-9a-f]{40}|[0-9a-f]{64})$/;
const PACKED_LINE = /^(#.*|\^[0-9a-f]{40,64}|[0-9a-f]{40,64} \S+|)$/;

/** The branches, tags and stash of a repository as a snapshot has it. */
export class SavedRepository {
  readonly files: RepositoryFiles;
  readonly #copies: Copies;
  #refs?: Map<string, string>;

  constructor(files: RepositoryFiles, copies: Copies) {
    this.files = files;
    this.#copies = copies;
  }

  text(name: string): string {
    const file = this.files[name];
    return file ? this.#copies.read(file.object).toString() : "";
  }

  /** Each ref that names an object, but for the stash. */
  get refs(): Map<string, string> {
    this.#refs ??= new Map(
      [
        ...Array.from(this.text("packed-refs").matchAll(/^(\w+) (refs\/\S+)$/gm), ([, tip, name]) => [name, tip]),
        ...Object.keys(this.files).flatMap((name) =>
          name.startsWith("refs/") ? [[name, this.text(name).trim()]] : [],
        ),
      ].flatMap(([name = "", tip = ""]) => (OBJECT.test(tip) && name !== "refs/stash" ? [[name, tip] as const] : [])),
    );
    return this.#refs;
  }

  /** What the names of each checkout's own files start with: nothing, or as in `worktrees/NAME/`. */
  get checkouts(): string[] {
    return Object.keys(this.files).flatMap((name) => /^(worktrees\/[^/]+\/|)HEAD$/.exec(name)?.[1] ?? []);
  }

  /** A ref's name, or a commit. */
  headOf(checkout: string): string {
    return this.text(`${checkout}HEAD`)
      .trim()
      .replace(/^ref: /, "");
  }

  /** The line of each stash entry by its commit, oldest first. */
  get stash(): Map<string, string> {
    const lines = this.text("logs/refs/stash").matchAll(/^\w{40,64} (\w{40,64}) .*$/gm);
    return new Map(Array.from(lines, ([line, commit = ""]) => [commit, line]));
  }

  /** Whether the file is there, and git could read it. */
  isSound(name: string): boolean {
    const file = this.files[name];
    if (!file) return false;
    if (name === "HEAD") return /^refs\/\S+$/.test(this.headOf("")) || OBJECT.test(this.headOf(""));
    if (name.startsWith("refs/")) return /^(ref: refs\/|[0-9a-f]{40})/.test(this.text(name));
    if (name === "config") return /^\s*\[core\]/im.test(this.text(name));
    if (name === "packed-refs")
      return this.text(name)
        .split("\n")
        .every((line) => PACKED_LINE.test(line));
    return name !== "index" || hasChecksum(this.#copies.read(file.object));
  }
}

function hasChecksum(index: Buffer): boolean {
  return Object.entries({ sha1: 20, sha256: 32 }).some(([algorithm, length]) => {
    const sum = index.subarray(-length);
    // Git can be told to leave it zero.
    if (sum.length === length && sum.every((byte) => byte === 0)) return true;
    return sum.equals(createHash(algorithm).update(index.subarray(0, -length)).digest());
  });
}
