import { Repository } from "./git/repository.ts";
import type { Env } from "./git/run-git.ts";
import type { GoalAgent } from "./ports.ts";

/** Installing can take much longer than a check. */
const LIMITS = { timeoutSeconds: 1800, maxBytes: 4000 };

export interface Setup {
  command: string;
  /** The commit that the goal began at: the last that no model has changed. */
  start?: string;
}

/**
 * Runs `--setup`, and resolves to why it failed, if it did. It runs outside the sandbox, and what it runs, such as a
 * package's install script, may by now be a model's work. So in a fresh `clone` it runs on the starting commit, and
 * then once more inside the sandbox for whatever has changed since.
 */
export async function runSetup(
  { command, start }: Setup,
  agent: Pick<GoalAgent, "exec">,
  signal: AbortSignal,
  clone?: { root: string; env: Env },
): Promise<string | undefined> {
  const repository = clone && new Repository(clone.root, clone.env);
  const head = await repository?.head();
  const moved = repository && head && start && head !== start;
  const show = (commit: string) => repository?.git(["read-tree", "--reset", "-u", commit]);

  if (moved) await show(start);
  const { exitCode, timedOut, output } = await agent.exec(command, { unconfined: true, signal, ...LIMITS });
  if (moved) await show(head);
  if (exitCode !== 0) return `--setup ${timedOut ? "timed out" : "failed"}: ${command}\n${output}`.trim();
  // Without the network this may fail, and then the checks will say what is missing.
  if (moved) await agent.exec(command, { signal, ...LIMITS });
  return undefined;
}
