import { mkdirSync } from "node:fs";
import { Repository } from "../git/repository.ts";
import { type Env, runGit } from "../git/run-git.ts";
import { slots } from "../tasks/scheduler.ts";
import type { GitRemote } from "./contract.ts";
import { commitId, RemoteRepository } from "./repository.ts";

/** How many commits a model can look back on. */
const DEPTH = 50;

/** A worker's own copy of what it has needed from one remote, shared by its jobs. */
export class Mirror {
  readonly root: string;
  readonly env: Env;
  readonly #have = new Set<string>();
  /** Jobs that start together want the same commits, which are then fetched once. */
  readonly #inTurn = slots(1);

  constructor(root: string, env: Env) {
    this.root = root;
    this.env = env;
  }

  async obtain(repository: RemoteRepository, commits: string[]): Promise<void> {
    const missing = () => commits.map((commit) => repository.refOf(commit)).filter((ref) => !this.#have.has(ref));
    if (missing().length === 0) return;
    await this.#inTurn(async () => {
      if (this.#have.size === 0) await initialise(this.root, this.env, commits[0]);
      const refs = missing();
      if (refs.length > 0) await repository.fetch(refs.map((ref) => `${ref}:${ref}`));
      for (const ref of refs) this.#have.add(ref);
    });
  }

  /** For commits that were made here. */
  remember(refs: string[]): void {
    for (const ref of refs) this.#have.add(ref);
  }
}

/** A mirror as one job sees it. */
export class JobRepository extends RemoteRepository {
  readonly #mirror: Mirror;
  readonly #tips: [head: string, start: string];

  /** A clone stands at `head`, and has `start` too. */
  constructor(mirror: Mirror, gitRemote: GitRemote, head: string, start = head) {
    super(mirror.root, mirror.env, gitRemote);
    this.#mirror = mirror;
    this.#tips = [commitId(head), commitId(start)];
  }

  override obtain(...commits: (string | undefined)[]): Promise<void> {
    const wanted = commits.filter((commit) => commit !== undefined);
    return this.#mirror.obtain(this, wanted);
  }

  override async send(...commits: string[]): Promise<void> {
    await super.send(...commits);
    this.#mirror.remember(commits.map((commit) => this.refOf(commit)));
  }

  /** Stores text from a model or a command on the remote. Resolves to a reference, for `readNote`. */
  async writeNote(text: string): Promise<string> {
    const [head] = this.#tips;
    const commit = await this.commitTree(`${head}^{tree}`, head, text);
    await this.send(commit);
    return `pi2-note ${commit}`;
  }

  /** With objects of its own, since the sandbox hides the mirror. */
  override async clone(path: string): Promise<void> {
    const [head] = this.#tips;
    await initialise(path, this.env, head);
    const clone = new Repository(path, this.env);
    const only = ["--quiet", "--no-tags", "--no-recurse-submodules", `--depth=${DEPTH}`];
    await clone.git(["-c", "protocol.version=2", "fetch", ...only, "--", this.root, ...new Set(this.#tips)]);
    await clone.git(["update-ref", "HEAD", head]);
    for (const [key, value] of Object.entries(this.gitRemote.author)) await clone.git(["config", `user.${key}`, value]);
  }
}

/** A new repository, for commits whose ids look like `sample`. */
async function initialise(root: string, env: Env, sample = ""): Promise<void> {
  mkdirSync(root, { recursive: true });
  const format = `--object-format=${sample.length === 64 ? "sha256" : "sha1"}`;
  await runGit(["init", "--quiet", "--template=", format], { cwd: root, env });
}
