import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "./git.ts";
import type { Repository } from "./seed.ts";

const LISTING_TIMEOUT_MS = 30_000;
const EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";
const PLACEHOLDER = ".pi2-placeholder";
/** From this many new objects on, one pack is far quicker to write than a file for each. */
const PACK_FROM = 200;

/** Our own git index of one workspace root. */
export class RootIndex {
  /** The folders that git could not look into, which must not pass for empty ones. */
  readonly shut = new Set<string>();
  readonly #git: Git;
  readonly #rules: string[];
  #placeholders: string[] = [];

  constructor(git: Git, { common }: Repository, alsoIgnored: string[]) {
    this.#git = git;
    const local = join(common, "info/exclude");
    this.#rules = [
      "--exclude-standard",
      ...(existsSync(local) ? [`--exclude-from=${local}`] : []),
      ...alsoIgnored.map((path) => `--exclude=/${path.replace(/[\\*?[ ]/g, "\\$&")}`),
    ];
  }

  /** The entries whose files look different. `gone` includes those that are now beyond a link. */
  async stale(): Promise<{ touched: string[]; gone: string[] }> {
    const fields = await this.#git.list(["diff-files", "-z", "--name-status"]);
    const paths = (gone: boolean) => fields.filter((_, at) => at % 2 === 1 && (fields[at - 1] === "D") === gone);
    return { touched: paths(false), gone: paths(true) };
  }

  /** What is neither in the index nor ignored. A nested repository comes as a folder, with a slash. */
  others(): Promise<string[]> {
    return this.#list();
  }

  /** Git enters a nested repository only if the index has a file in it, so each is lent one. */
  async enterRepositories(others: string[]): Promise<string[]> {
    const nested = others.filter((path) => path.endsWith("/")).map((folder) => folder + PLACEHOLDER);
    const fresh = nested.filter((path) => !this.#placeholders.includes(path));
    if (fresh.length === 0) return others.filter((path) => !path.endsWith("/"));
    this.#placeholders.push(...fresh);
    const entries = fresh.map((path) => `100644 ${EMPTY_BLOB}\t${path}`);
    await this.#git.update(["--index-info"], entries);
    return this.enterRepositories(await this.others());
  }

  /** Ignored files, and folders that are ignored whole. */
  async ignored(): Promise<string[]> {
    const paths = await this.#list("--ignored", "--directory");
    // A folder that merely holds nothing but ignored files is listed too, just before them.
    const real = paths.filter((path, at) => !(path.endsWith("/") && paths[at + 1]?.startsWith(path)));
    return real.map((path) => path.replace(/\/$/, ""));
  }

  remove(paths: string[]): Promise<void> {
    return this.#git.update(["--force-remove", "--stdin"], paths);
  }

  /** Reads the files into the store. Git skips one whose entry looks current, so remove that first if in doubt. */
  async save(paths: string[]): Promise<void> {
    await this.remove(this.#placeholders.splice(0));
    const config = paths.length < PACK_FROM ? [] : ["-c", "core.bigFileThreshold=1"];
    await this.#git.update(["--add", "--remove", "--replace", "--stdin"], paths, config);
  }

  writeTree(): Promise<string> {
    // Checking that every object exists would cost a system call for each.
    return this.#git.text(["write-tree", "--missing-ok"]);
  }

  #list(...flags: string[]): Promise<string[]> {
    return this.#git.list(["ls-files", "-z", "--others", ...flags, ...this.#rules], {
      timeoutMs: LISTING_TIMEOUT_MS,
      onWarnings: (text) => {
        for (const [, folder = ""] of text.matchAll(/could not open directory '(.*)\/': /g)) this.shut.add(folder);
      },
    });
  }
}
