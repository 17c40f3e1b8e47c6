import type { Git } from "./git.ts";

const LISTING_TIMEOUT_MS = 60_000;
/** From this many new objects on, one pack is far quicker to write than a file for each. */
const PACK_FROM = 200;
/** Git's time for a pack grows with the square of the files in it. */
const PACK_FILES = 10_000;
/** Compressing more would keep the model waiting for seconds. */
const MAX_COMPRESSED_BYTES = 64 * 1024 * 1024;
const ADD = ["--add", "--remove", "--replace"];

/** Our own git index of one workspace root. It knows no ignore rules. */
export class RootIndex {
  /** The folders that git could not read, which must not be taken for empty ones. */
  readonly shut = new Set<string>();
  readonly #git: Git;

  constructor(git: Git) {
    this.#git = git;
  }

  /** The entries whose files look different. `gone` includes those that are now beyond a link. */
  async stale(): Promise<{ touched: string[]; gone: string[] }> {
    const fields = await this.#git.list(["diff-files", "-z", "--name-status"]);
    const paths = (gone: boolean) => fields.filter((_, at) => at % 2 === 1 && (fields[at - 1] === "D") === gone);
    return { touched: paths(false), gone: paths(true) };
  }

  /** What is not in the index. A folder that has no entry in it comes whole, with a slash, and is not entered. */
  others(): Promise<string[]> {
    return this.#git.list(["ls-files", "-z", "--others", "--directory"], {
      timeoutMs: LISTING_TIMEOUT_MS,
      onWarnings: (text) => {
        for (const [, folder = ""] of text.matchAll(/could not open directory '(.*)\/': /g)) this.shut.add(folder);
      },
    });
  }

  paths(): Promise<string[]> {
    return this.#git.list(["ls-files", "-z"]);
  }

  remove(paths: readonly string[]): Promise<void> {
    return this.#git.update(["--force-remove", "--stdin"], paths);
  }

  /** Reads the files into the store. Git skips one whose entry looks current, so remove that first if in doubt. */
  async save(paths: readonly string[], bytes: number): Promise<void> {
    const config = [
      ...(paths.length < PACK_FROM ? [] : ["-c", "core.bigFileThreshold=1"]),
      ...(bytes > MAX_COMPRESSED_BYTES ? ["-c", "core.compression=0"] : []),
    ];
    for (let at = 0; at < paths.length; at += PACK_FILES)
      await this.#git.update([...ADD, "--stdin"], paths.slice(at, at + PACK_FILES), config);
  }

  /** Makes entries for the files without storing them, and resolves to the name of each one's content. */
  async describe(paths: readonly string[]): Promise<Map<string, string>> {
    // Above that threshold, git would compress a file even to throw the result away.
    await this.#git.update([...ADD, "--info-only", "--stdin"], paths, ["-c", "core.bigFileThreshold=1000g"]);
    const rows = await this.#git.listAbout(["ls-files", "-z", "--stage"], paths);
    return new Map(rows.map((row) => [row.slice(row.indexOf("\t") + 1), row.slice(7, 47)]));
  }

  /** Such an entry has no times, so the next scan reads its file again. */
  set(path: string, object: string, executable: boolean): Promise<void> {
    return this.#git.update(["--index-info"], [`${executable ? 100755 : 100644} ${object}\t${path}`]);
  }

  writeTree(): Promise<string> {
    // Large files are among the copies, and no objects.
    return this.#git.text(["write-tree", "--missing-ok"]);
  }
}
