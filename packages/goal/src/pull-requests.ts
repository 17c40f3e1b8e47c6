// Pushes a goal's branch, and opens or updates its pull request with GitHub's own command.
import { spawn } from "node:child_process";
import { quote } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import { GoalError } from "./errors.ts";
import { currentBranch } from "./git/branch-guard.ts";
import { usesLfs } from "./git/lfs.ts";
import { Repository } from "./git/repository.ts";
import { type Env, unlessRefused } from "./git/run-git.ts";
import { requireRepository } from "./git/work-tree.ts";

const ASK_MS = 60_000;
const PUSH_MS = 600_000;

interface PullRequest {
  branch: string;
  title: string;
  body: string;
  draft: boolean;
}

/** Those of one remote of the user's repository. */
export class PullRequests {
  readonly remote: string;
  readonly #repository: Repository;
  /** The branch that they ask to be merged into, if the remote has it. */
  readonly #base?: string;
  /** For gh, where it could take another remote. */
  readonly #url?: string;

  private constructor(repository: Repository, remote: string, base?: string, url?: string) {
    this.#repository = repository;
    this.remote = remote;
    this.#base = base;
    this.#url = url;
  }

  /** For the remote that git would push `base` to, by default the current branch. It contacts nobody. */
  static async open(root: string, env: Env, base?: string): Promise<PullRequests> {
    await requireRepository(root, env);
    const repository = new Repository(root, env);
    const from = base ?? (await currentBranch(root, env));
    const remotes: string[] = (await repository.git(["remote"])).match(/.+/g) ?? [];
    const setting = (key: string) => unlessRefused(repository.git(["config", "--get", key]));
    const chosen = await Promise.all(
      [`branch.${from}.pushRemote`, "remote.pushDefault", `branch.${from}.remote`].map(setting),
    );
    const remote =
      remotes.length === 1 ? remotes[0] : [...chosen, "origin"].find((name) => name && remotes.includes(name));
    if (!remote) {
      throw new GoalError(
        remotes.length === 0
          ? "--pr needs a git remote to push to. Add one: git remote add origin URL"
          : `--pr cannot tell which remote to push to. Choose one of ${remotes.join(", ")}: git config remote.pushDefault NAME`,
      );
    }
    const url = remotes.length > 1 ? await setting(`remote.${remote}.url`) : undefined;
    return new PullRequests(repository, remote, from, url?.replace(/^(https?:\/\/)[^/]*@/i, "$1"));
  }

  /** Rejects unless gh and the remote both answer. `newBranch` must not be there yet. */
  async check(newBranch?: string): Promise<void> {
    await this.#gh(["repo", "view", ...(this.#url ? [this.#url] : []), "--json", "name"]).catch((error: Error) => {
      throw new GoalError(`--pr needs gh, signed in for the repository at ${this.remote}. ${error.message}`);
    });
    const isTaken = await this.#has(newBranch ?? "HEAD").catch((error: Error) => {
      throw new GoalError(
        `--pr cannot reach the remote ${this.remote}. If git needs credentials, try: gh auth setup-git\n${error.message}`,
      );
    });
    if (isTaken)
      throw new GoalError(`The remote ${this.remote} has a branch ${newBranch} already. Choose another name.`);
  }

  /** How many commits of HEAD the remote lacked when it was last fetched. */
  async unpushed(): Promise<number> {
    return Number(await this.#repository.git(["rev-list", "--count", "HEAD", "--not", `--remotes=${this.remote}`]));
  }

  /** Never forced, and with no tag or submodule. */
  async push(branch: string, commit: string): Promise<void> {
    // What LFS's own hook would do.
    if (await usesLfs(this.#repository, commit))
      await this.#repository.git(["lfs", "push", this.remote, commit], { timeoutMs: PUSH_MS });
    const only = ["--quiet", "--no-follow-tags", "--recurse-submodules=no"];
    await this.#repository.git(["push", ...only, "--", this.remote, `${commit}:refs/heads/${branch}`], {
      timeoutMs: PUSH_MS,
    });
  }

  /** Opens one, or updates the one that is open. Resolves to its address. */
  async publish({ branch, title, body, draft }: PullRequest): Promise<string> {
    const repo = this.#url ? [`--repo=${this.#url}`] : [];
    const listed = await this.#gh([
      "pr",
      "list",
      ...repo,
      `--head=${branch}`,
      "--state=open",
      "--json=url,isDraft,isCrossRepository",
    ]).catch(() => "");
    const rows: unknown = orNothing(() => JSON.parse(listed));
    // Anyone can open one from a branch of the same name in a fork.
    const open: { url: string; isDraft: boolean } | undefined = Array.isArray(rows)
      ? rows.find((row) => !row.isCrossRepository)
      : undefined;
    if (open) {
      await this.#gh(["pr", "edit", open.url, "--body-file", "-"], body);
      if (open.isDraft && !draft) await this.#gh(["pr", "ready", open.url]);
      return open.url;
    }
    const base = this.#base && (await this.#has(this.#base)) ? ["--base", this.#base] : [];
    const args = ["pr", "create", ...repo, "--head", branch, ...base, "--title", title, "--body-file", "-"];
    const printed = await this.#gh([...args, ...(draft ? ["--draft"] : [])], body);
    return printed.trim().split("\n").at(-1) ?? "";
  }

  /** For the user to run, where pi2 could not or would not. */
  commands({ branch, title, draft }: PullRequest, bodyFile: string): string {
    const create = `gh pr create --head ${quote(branch)} --title ${quote(title)} --body-file ${quote(bodyFile)}`;
    return `git push ${quote(this.remote)} ${quote(branch)} && ${create}${this.#url ? ` --repo ${quote(this.#url)}` : ""}${draft ? " --draft" : ""}`;
  }

  async #has(branch: string): Promise<boolean> {
    const ref = `refs/heads/${branch}`;
    const found = await this.#repository.git(["ls-remote", "--heads", "--", this.remote, ref], { timeoutMs: ASK_MS });
    return found.split("\n").some((line) => line.endsWith(`\t${ref}`));
  }

  #gh(args: string[], input = ""): Promise<string> {
    const { root, env } = this.#repository;
    const variables = {
      GH_PROMPT_DISABLED: "1",
      GH_NO_UPDATE_NOTIFIER: "1",
      GH_FORCE_TTY: undefined,
      CLICOLOR_FORCE: undefined,
    };
    const child = spawn("gh", args, { cwd: root, env: { ...env, ...variables }, timeout: ASK_MS });
    const said = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        said[name] += text;
      });
    }
    child.stdin.on("error", () => {}).end(input);
    return new Promise((resolve, reject) => {
      child.on("error", () =>
        reject(new GoalError("There is no gh on the PATH. Install the GitHub CLI, and run: gh auth login")),
      );
      child.on("close", (code) => {
        if (code === 0) resolve(said.stdout);
        else
          reject(
            new GoalError(
              `gh ${args[0]} ${args[1]} failed: ${said.stderr.trim().slice(0, 2000) || "it gave no answer"}`,
            ),
          );
      });
    });
  }
}
