// A secret file that was once committed can still be shown by git, so its earlier versions are read too.
import { spawn } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { namedGitFolders } from "../git-folders.ts";
import type { Arg } from "../shell/words.ts";
import { DeniedText } from "./denied-text.ts";
import { type KnownSecrets, MAX_BYTES } from "./known-secrets.ts";
import { gitConfigOf, kindByName, mayHoldPasswords, repositoryOf } from "./sources.ts";

const TIMEOUT_MS = 10_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MAX_COMMITS = 20_000;
const MAX_DENIED_BYTES = 4 * 1024 * 1024;
/** Without an operand or an option that names a commit, these show no more than the index, HEAD and the work tree. */
const SHOWS_TIP = /^(diff|grep|show|diff-files|diff-index)$/;
const SHOWS_HISTORY = /^(blame|annotate|cat-file|diff-tree|format-patch|range-diff|archive|fast-export)$/;
const SHOWS_ON_REQUEST = /^(log|whatchanged|reflog|stash)$/;
const ASKS_FOR_CONTENT = /^-(?!-)\w*[puULc]|^--(patch|unified|cc|word-diff|color-words|remerge|diff-merges|dd)/;

type Depth = "tip" | "history";
type Git = (args: string[], input?: string) => Promise<Buffer>;
type Blob = [id: string, path: string];

const isAnySource = (name: string) => kindByName(name) !== "other";

/** To have git pick the names, with pathspecs, takes ten times as long. */
function secretBlobs(listing: Buffer, row: RegExp, isWanted = mayHoldPasswords): Blob[] {
  const blobs: Blob[] = [];
  for (const [, id = "", path = ""] of String(listing).matchAll(row))
    if (isWanted(basename(path))) blobs.push([id, path]);
  return blobs;
}

function depthOf([subcommand, ...args]: Arg[], folder: string): Depth | undefined {
  const name = subcommand?.value ?? "";
  if (SHOWS_HISTORY.test(name)) return "history";
  if (SHOWS_ON_REQUEST.test(name))
    return args.some(({ value }) => value === undefined || ASKS_FOR_CONTENT.test(value)) ? "history" : undefined;
  if (name === "status") return args.some(({ text }) => /^-\w*v|^--verbose/.test(text)) ? "tip" : undefined;
  if (!SHOWS_TIP.test(name)) return undefined;
  const end = args.findIndex(({ value }) => value === "--");
  const operands = args.slice(0, end === -1 ? undefined : end).filter(({ text }) => !text.startsWith("-"));
  const isCommit = ({ value }: Arg) => value !== "HEAD" && (!value || !existsSync(resolve(folder, value)));
  return name === "show" || operands.slice(name === "grep" ? 1 : 0).some(isCommit) ? "history" : "tip";
}

/** Of the commits and stashes that are not yet in the history of `searched`, to which it adds them. */
async function inCommits(git: Git, searched: Set<string>): Promise<Blob[]> {
  const tips = String(await git(["rev-list", "--no-walk", "--all", "--reflog"])).match(/\w+/g) ?? [];
  const fresh = tips.filter((tip) => !searched.has(tip));
  if (fresh.length === 0) return [];
  const options = ["--objects", "--missing=allow-any", `--max-count=${MAX_COMMITS}`, "--ignore-missing", "--stdin"];
  const commits = [...fresh, ...Array.from(searched, (tip) => `^${tip}`)];
  for (const tip of fresh) searched.add(tip);
  return secretBlobs(await git(["rev-list", ...options], `${commits.join("\n")}\n`), /^(\w+) (.+)/gm);
}

/** By id. `fits` is asked about the smallest first, which also come first, since git's output may be cut short. */
async function contentsOf(ids: string[], git: Git, fits: (id: string, size: number) => boolean) {
  const sizes = await git(["cat-file", "--batch-check"], `${ids.join("\n")}\n`);
  const small = [...String(sizes).matchAll(/^(\w+) blob (\d+)$/gm)]
    .sort((a, b) => Number(a[2]) - Number(b[2]))
    .filter(([, id = "", size]) => fits(id, Number(size)));
  const output = await git(["cat-file", "--batch"], small.map(([, id]) => `${id}\n`).join(""));
  const contents = new Map<string, Buffer>();
  let at = 0;
  for (const [header, id = "", size] of small) {
    const start = at + header.length + 1;
    at = start + Number(size) + 1;
    contents.set(id, output.subarray(start, at - 1));
  }
  return contents;
}

export class GitHistory {
  readonly #toolbox: ToolboxContext;
  readonly #known: KnownSecrets;
  readonly #blobs = new Set<string>();
  /** By repository, the commits whose history has been searched. */
  readonly #searched = new Map<string, Set<string>>();
  readonly #indexes = new Map<string, { stamp: string; blobs: Blob[] }>();
  readonly #denied = new Map<string, { stamp: string; text: DeniedText }>();

  constructor(toolbox: ToolboxContext, known: KnownSecrets) {
    this.#toolbox = toolbox;
    this.#known = known;
  }

  /** Reads the secrets that git could show when it is given `words` in `folder`. Without them, all. */
  async read(folder: string, words: Arg[] | undefined, signal?: AbortSignal): Promise<void> {
    const root = repositoryOf(folder);
    if (!root) return;
    for (const path of gitConfigOf(root)) this.#known.readFile(path, "secrets");
    const depth = words ? depthOf(words, folder) : "history";
    if (!depth) return;
    const git: Git = (args, input = "") => this.#git(root, args, input, signal);
    const searched = new Set(this.#searched.get(root));
    const [indexed, staged, earlier] = await Promise.all([
      this.#inIndex(root, git),
      git(["diff-index", "--cached", "--no-renames", "-z", "HEAD"]),
      depth === "history" ? inCommits(git, searched) : [],
    ]);
    for (const [, path] of indexed) this.#known.readFile(join(root, path), kindByName(basename(path)));
    const blobs = [...indexed, ...secretBlobs(staged, /:\d+ \d+ (\w+) \w+ \w+\0([^\0]+)/g, isAnySource), ...earlier];
    const wanted = new Map(blobs.filter(([id]) => !this.#blobs.has(id)));
    if (wanted.size > 0) await this.#readBlobs(root, wanted, git);
    // Only now, since a call that is interrupted must leave nothing marked as done.
    if (depth === "history") this.#searched.set(root, searched);
  }

  /** What git has, in the repository of `folder`, of the files that may not be read. */
  async deniedText(folder: string, signal?: AbortSignal): Promise<DeniedText | undefined> {
    const { denied } = this.#toolbox;
    const root = denied.hidesAny ? repositoryOf(folder) : undefined;
    if (!root) return undefined;
    const git: Git = (args, input = "") => this.#git(root, args, input, signal);
    const stamp = `${denied.pathRules} ${await git(["rev-list", "--no-walk", "--all", "--reflog"])}`;
    const known = this.#denied.get(root);
    if (known?.stamp === stamp) return known.text;
    const options = ["--objects", "--indexed-objects", "--missing=allow-any", `--max-count=${MAX_COMMITS}`];
    const rows = String(await git(["rev-list", ...options, "--all", "--reflog"])).matchAll(/^(\w+) (.+)/gm);
    const isDenied = (path: string) => denied.path("read", path) && !denied.isTemplate(path);
    const ids = [...rows].flatMap(([, id = "", path = ""]) => (isDenied(join(root, path)) ? id : []));
    let total = 0;
    const contents = await contentsOf(ids, git, (_, size) => {
      total += size;
      return total <= MAX_DENIED_BYTES;
    });
    const text = new DeniedText([...contents.values()]);
    this.#denied.set(root, { stamp, text });
    return text;
  }

  async #readBlobs(root: string, wanted: Map<string, string>, git: Git): Promise<void> {
    const kindOf = (id: string) => kindByName(basename(wanted.get(id) ?? ""));
    for (const [id, bytes] of await contentsOf([...wanted.keys()], git, (id, size) => size <= MAX_BYTES[kindOf(id)]))
      this.#known.addFile(join(root, wanted.get(id) ?? ""), bytes, kindOf(id));
    for (const id of wanted.keys()) this.#blobs.add(id);
  }

  async #inIndex(root: string, git: Git): Promise<Blob[]> {
    const stats = orNothing(() => statSync(join(namedGitFolders(join(root, ".git"))?.own ?? "", "index")));
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    const known = this.#indexes.get(root);
    if (stats && known?.stamp === stamp) return known.blobs;
    const blobs = secretBlobs(await git(["ls-files", "--stage", "-z"]), /\d+ (\w+) \d\t([^\0]+)/g, isAnySource);
    this.#indexes.set(root, { stamp, blobs });
    return blobs;
  }

  /** What git has printed by the time that it ends, fails or takes too long. */
  #git(cwd: string, args: string[], input: string, signal?: AbortSignal): Promise<Buffer> {
    const kept = Object.entries(this.#toolbox.env).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name));
    // A command may have made the repository, so nothing that its config names may run.
    const env = { ...Object.fromEntries(kept), GIT_ALLOW_PROTOCOL: "", GIT_OPTIONAL_LOCKS: "0" };
    const options = { cwd, env, signal, timeout: TIMEOUT_MS };
    const child = spawn("git", ["-c", "core.fsmonitor=false", ...args], {
      ...options,
      stdio: ["pipe", "pipe", "ignore"],
    });
    const chunks: Buffer[] = [];
    let size = 0;
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_OUTPUT_BYTES) child.kill();
    });
    child.stdin.on("error", () => {}).end(input);
    return new Promise((resolve, reject) => {
      // Where git cannot start, the command itself shows nothing either.
      child.on("error", (error) => (signal?.aborted ? reject(error) : resolve(Buffer.of())));
      child.on("close", () => resolve(Buffer.concat(chunks)));
    });
  }
}
