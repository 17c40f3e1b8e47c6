import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import { orNothing } from "@pi2/ai/internal";
import { BranchLeftError } from "../errors.ts";
import { type Env, runGit, unlessRefused } from "./run-git.ts";

const MOVES_HEAD = /\bgit\b.*\b(checkout|switch|rebase|bisect|branch)\b/s;

/** Nothing if HEAD is detached, as during a rebase, or if there is no repository. */
export async function currentBranch(root: string, env: Env): Promise<string | undefined> {
  const ref = await unlessRefused(runGit(["symbolic-ref", "--quiet", "HEAD"], { cwd: root, env }));
  return ref?.replace(/^refs\/heads\//, "");
}

/** Saves a process before each of the model's commands. False says nothing: other layouts need git. */
function isPlainlyOn(root: string, branch: string): boolean {
  const head = join(root, ".git/HEAD");
  return orNothing(() => statSync(head).isFile() && readFileSync(head, "utf8")) === `ref: refs/heads/${branch}\n`;
}

/** Keeps a goal in the user's own files on the branch that it began on. */
export class BranchGuard {
  /** Nothing for a detached HEAD. */
  readonly branch: string | undefined;
  readonly #root: string;
  readonly #env: Env;

  constructor(root: string, env: Env, branch: string | undefined) {
    this.branch = branch;
    this.#root = root;
    this.#env = env;
  }

  /** Rejects if HEAD is elsewhere. */
  require = async (): Promise<void> => {
    if (this.branch && isPlainlyOn(this.#root, this.branch)) return;
    const now = await currentBranch(this.#root, this.#env);
    if (now === this.branch) return;
    const began = this.branch ? `on the branch ${this.branch}` : "on a detached HEAD";
    const where = now ? `${now} is checked out` : "HEAD is detached, as during a rebase";
    throw new BranchLeftError(`The goal began ${began}, and now ${where}. It writes nothing there, so go back first.`);
  };

  /** For one turn. They stop it if the user leaves the branch, and ask the model back if it does so itself. */
  hooks(): Hooks {
    const problem = () => this.require().catch((error: Error) => error.message);
    const back = `The goal must stay on the branch ${this.branch}. Switch back to it, with your changes, before you go on.`;
    let stop: string | undefined;
    let modelLeft = false;
    let reminded = false;
    return {
      name: "branch guard",
      async beforeToolCall({ effects }) {
        if (modelLeft || effects.every(({ kind }) => kind === "read")) return undefined;
        stop ??= (await problem()) || undefined;
        return stop ? { block: stop } : undefined;
      },
      async afterToolResult({ call }) {
        const mayMove = call.effects.some((effect) => effect.kind === "run" && MOVES_HEAD.test(effect.command));
        if (mayMove || modelLeft) modelLeft = Boolean(await problem());
      },
      afterStep({ results }) {
        if (stop) return { stop: { outcome: "failed", reason: stop } };
        // At once, and once more if it ends its turn there.
        const say = modelLeft && (results.length > 0 ? !reminded : reminded) ? back : undefined;
        reminded = modelLeft && results.length > 0;
        return { say };
      },
    };
  }
}
