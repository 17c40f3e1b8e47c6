import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { existsSync, mkdirSync, statfsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { namesIn, raw, statOf } from "./disk.ts";

const FILES = {
  // Whatever the project's .gitattributes say, bytes are stored as they are. Filters need a config to do anything.
  "info/attributes": "* -text -ident -working-tree-encoding\n",
  config: `[core]
repositoryFormatVersion = 0
fileMode = true
compression = 1
quotePath = false
protectNTFS = false
untrackedCache = false
hooksPath = /dev/null
`,
  // Last, since its presence says that the other files are there.
  HEAD: "ref: refs/heads/none\n",
};

const MAX_NAMED = 200;

/** These are given trees by their hashes, so their answers never change. A goal asks for the same ones many times. */
const OF_TREES = ["ls-tree", "diff-tree"];
const MAX_REMEMBERED = { answers: 32, bytes: 64 * 1024 };

interface GitOptions {
  workTree?: string;
  index?: string;
  /** Another repository's objects, to read from. */
  borrow?: string;
  input?: string;
  timeoutMs?: number;
  /** Gets what git wrote to stderr. */
  onWarnings?: (text: string) => void;
}

export class GitTimeout extends Error {}

/** Runs git on our own repository, with none of the user's configuration, hooks or `GIT_*` variables. */
export class Git {
  readonly folder: string;
  readonly #path: string | undefined;
  readonly #defaults: GitOptions;
  readonly #remembered = new Map<string, Buffer>();

  constructor(folder: string, path: string | undefined, defaults: GitOptions = {}) {
    this.folder = folder;
    this.#path = path;
    this.#defaults = defaults;
  }

  /** By hand, which saves a process and leaves out the templates. */
  initialise(): void {
    // Git needs `refs` even though it is empty, and some ways of copying a folder drop the empty ones in it.
    if (["HEAD", "refs"].every((name) => existsSync(join(this.folder, name)))) return;
    for (const name of ["objects/pack", "refs", "info"])
      mkdirSync(join(this.folder, name), { recursive: true, mode: 0o700 });
    for (const [name, text] of Object.entries(FILES)) writeFileSync(join(this.folder, name), text);
  }

  /** Another repository of our own. */
  at(folder: string): Git {
    return new Git(folder, this.#path);
  }

  with(defaults: GitOptions): Git {
    return new Git(this.folder, this.#path, { ...this.#defaults, ...defaults });
  }

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.run(args, options)).toString().trimEnd();
  }

  /** For commands that are given `-z`. */
  async list(args: string[], options?: GitOptions): Promise<string[]> {
    if (!OF_TREES.includes(args[0] ?? "")) return namesIn(await this.run(args, options));
    const key = args.join("\0");
    const answer = this.#remembered.get(key) ?? (await this.run(args, options));
    if (this.#remembered.size === MAX_REMEMBERED.answers) this.#remembered.clear();
    if (answer.length <= MAX_REMEMBERED.bytes) this.#remembered.set(key, answer);
    return namesIn(answer);
  }

  /** The rows for `paths`, and perhaps others: a command line takes only so many names, and only UTF-8. */
  async listAbout(args: string[], paths: readonly string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const fit = paths.length <= MAX_NAMED && paths.every((path) => path.isWellFormed());
    return this.list(fit ? [...args, "--", ...paths] : args);
  }

  /** Runs `update-index` on the items, if there are any. */
  async update(args: string[], items: readonly string[], config: string[] = []): Promise<void> {
    if (items.length > 0)
      await this.run([...config, "update-index", "-z", ...args], { input: `${items.join("\0")}\0` });
  }

  run(args: string[], options: GitOptions = {}): Promise<Buffer> {
    const { workTree, index, borrow, input = "", timeoutMs, onWarnings } = { ...this.#defaults, ...options };
    const env = {
      PATH: this.#path,
      GIT_DIR: this.folder,
      GIT_WORK_TREE: workTree,
      GIT_INDEX_FILE: index,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: borrow && JSON.stringify(borrow),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ATTR_NOSYSTEM: "1",
      GIT_LITERAL_PATHSPECS: "1",
    };
    return new Promise((resolve, reject) => {
      // Detached, so that the Ctrl-C that ends a turn does not also end the snapshot of what it did.
      const child = spawn("git", args, { cwd: workTree ?? this.folder, env, detached: true });
      const timer = timeoutMs ? setTimeout(() => child.kill(), timeoutMs) : undefined;
      const output: Buffer[] = [];
      let complaint = "";
      child.stdout.on("data", (chunk: Buffer) => output.push(chunk));
      child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
        complaint += chunk;
      });
      // If git stops reading, its exit status says why.
      child.stdin.on("error", () => {}).end(raw(input));
      child.on("error", (error: NodeJS.ErrnoException) => {
        reject(error.code === "ENOENT" ? new Error("git is not installed, or not on the PATH") : error);
      });
      child.on("close", (status) => {
        clearTimeout(timer);
        onWarnings?.(complaint);
        if (status === 0) resolve(Buffer.concat(output));
        else if (child.killed) reject(new GitTimeout("git took too long"));
        // Git does not always say so.
        else if (orNothing(() => statfsSync(this.folder).bavail) === 0) reject(new Error("no space left on device"));
        else reject(new Error(`git failed (${complaint.trim().split("\n").slice(-2).join("; ")})`));
      });
    });
  }
}

export interface Repository {
  /** Holds the index. */
  own: string;
  /** Holds the objects; it differs from `own` in a linked worktree. */
  common: string;
}

/** The user's repository at `root`. Found by hand, since git would read its config, which can name programs to run. */
export function repositoryAt(root: string): Repository {
  // This runs around every command, and an error costs more than the look that avoids it.
  const isFile = (path: string) => fs.statSync(path, { throwIfNoEntry: false })?.isFile();
  const pointer = (path: string) =>
    orNothing(() =>
      isFile(path)
        ? fs
            .readFileSync(path, "utf8")
            .replace(/^gitdir: /, "")
            .trim()
        : undefined,
    );
  const dotGit = join(root, ".git");
  const linked = statOf(dotGit)?.isSymbolicLink() ? orNothing(() => fs.realpathSync(dotGit)) : undefined;
  const own = resolve(root, pointer(dotGit) ?? linked ?? ".git");
  return { own, common: resolve(own, pointer(join(own, "commondir")) ?? ".") };
}
