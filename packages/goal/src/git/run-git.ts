import { spawn } from "node:child_process";
import { GoalError } from "../errors.ts";

export type Env = Readonly<Record<string, string | undefined>>;

export interface GitOptions {
  cwd: string;
  env: Env;
  /** Git's own variables, such as GIT_INDEX_FILE. */
  variables?: Env;
  input?: string;
  /** Of the input and the output. `latin1` keeps every byte of a name that is not UTF-8. */
  encoding?: "utf8" | "latin1";
  timeoutMs?: number;
}

/** Git ran and exited with an error. */
export class GitError extends GoalError {}

/** These commands run outside the sandbox, and even the user's own hooks may call scripts that the model has edited. */
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  // Many goals may move their branches at once.
  "core.filesRefLockTimeout=10000",
  "core.packedRefsTimeout=10000",
  "submodule.recurse=false",
  "maintenance.auto=false",
  "gc.auto=0",
  "trailer.separators=:",
].flatMap((setting) => ["-c", setting]);

/** Set when pi2 is itself started by git, they would point every command at that repository. */
const LOCATION = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|NAMESPACE|PREFIX|\w+_PATHSPECS)$/;

/** Resolves to the output, less its last line end. */
export function runGit(args: readonly string[], options: GitOptions): Promise<string> {
  const { cwd, env, variables, input = "", encoding = "utf8", timeoutMs } = options;
  const child = spawn("git", [...SETTINGS, ...args], {
    cwd,
    env: {
      ...Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION.test(name))),
      GIT_TERMINAL_PROMPT: "0",
      GIT_OPTIONAL_LOCKS: "0",
      GIT_LITERAL_PATHSPECS: "1",
      ...variables,
    },
    // Detached, so that a signal to pi2 never makes git leave a lock or half a merge.
    detached: true,
  });
  let [output, errors] = ["", ""];
  child.stdout.setEncoding(encoding).on("data", (text) => {
    output += text;
  });
  child.stderr.setEncoding("utf8").on("data", (text) => {
    errors += text;
  });
  // A git that fails before it has read its input says why in its exit.
  child.stdin.on("error", () => {}).end(input, encoding);
  const giveUp = () => {
    errors += "It took too long, and was stopped.";
    // With its ssh or its HTTP helper, which would keep the pipes open.
    if (child.pid && child.exitCode === null) process.kill(-child.pid);
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
  return new Promise<string>((resolve, reject) => {
    child.on("error", ({ message }) =>
      reject(
        new GoalError(
          `Could not run git in ${cwd} (${message}). --branch, --parallel and --attempts need it on the PATH.`,
        ),
      ),
    );
    child.on("close", (code) => {
      if (code === 0) resolve(output.replace(/\n$/, ""));
      else reject(new GitError(`git ${args[0]} failed: ${errors.trim().slice(0, 2000)}`));
    });
  }).finally(() => clearTimeout(timer));
}

/** Resolves to undefined if git exits with an error. */
export async function unlessRefused<Answer>(answer: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}
