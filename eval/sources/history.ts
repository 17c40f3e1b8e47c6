// Tasks from a repository's commits: start at the parent, ask for the message, judge by the commit's tests.
import { basename, normalize } from "node:path";
import { checkOut, commitTests } from "../../bench/replay/clone.ts";
import { git } from "../../bench/replay/commands.ts";
import { isTestPath, taskFromCommit } from "../../bench/replay/task.ts";
import { messageOf, UsageError } from "../../packages/ai/src/text/index.ts";
import { digestOf, type Task } from "./task.ts";

export interface History {
  repo: string;
  check: string;
  setup?: string;
  /** As `git log` takes it. */
  commits: string;
}

/** Files that decide which tests run. The agent's version counts only if the commit changed that file too. */
const RUNNER_SETTINGS =
  /^(conftest\.py|sitecustomize\.py|pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml|package\.json|Cargo\.toml|Makefile|pom\.xml|build\.gradle.*|(jest|vite|vitest)\.config\..*|\.mocharc.*)$/;
const PROSE = /\.(md|rst|txt)$/i;
const SEARCHED_COMMITS = 2000;

/** The root of the repository and its git folder, either of which holds the answers. */
export async function foldersOf(repo: string): Promise<string[]> {
  const folders = await git(repo, "rev-parse", "--path-format=absolute", "--git-common-dir").catch(() => {
    throw new UsageError(`${repo} is not a git repository.`);
  });
  return [await git(repo, "rev-parse", "--show-toplevel").catch(() => repo), folders];
}

/** The latest commits that change both tests and source, until `limit` of them are `wanted`. */
export async function historyTasks(
  { repo: given, check, setup, commits }: History,
  { limit, hideTests, wanted }: { limit: number; hideTests: boolean; wanted(name: string): boolean },
): Promise<Task[]> {
  const [repo = given] = await foldersOf(given);
  const listing = ["rev-list", "--no-merges", "--min-parents=1", `--max-count=${SEARCHED_COMMITS}`];
  const ids = await git(repo, ...listing, "--end-of-options", commits, "--").catch((error) => {
    throw new UsageError(`--commits: ${messageOf(error).replace(/.*fatal: /s, "")}`);
  });
  const named = check.split(/[\s;&|'"()]+/).map(normalize);
  const decidesTests = (path: string) =>
    isTestPath(path) || RUNNER_SETTINGS.test(basename(path)) || named.includes(path);
  const tasks: Task[] = [];
  for (const id of ids.split("\n").filter(Boolean)) {
    const name = `${basename(repo)}/${id.slice(0, 10)}`;
    if (tasks.length >= limit) break;
    // It fails for a commit that moves a submodule, which makes no task.
    const commit = wanted(name) ? await taskFromCommit(repo, id).catch(() => undefined) : undefined;
    if (!commit?.tests.length || commit.source.every(({ path }) => PROSE.test(path))) continue;
    const changed = new Set(commit.source.map(({ path }) => path));
    tasks.push({
      name,
      instruction: `Make this change:\n\n${await git(repo, "log", "-1", "--format=%B", id)}`,
      check,
      async populate(path) {
        await checkOut(repo, commit.parent, path);
        if (!hideTests) await commitTests({ path }, commit);
      },
      setup,
      // A later commit's build cache would hold an earlier one's answer.
      home: name,
      judge: {
        check,
        tests: commit.tests,
        reference: commit.source,
        counts: (path) => changed.has(path) || !decidesTests(path),
        fixedCount: false,
      },
      digest: digestOf(id, check, setup, hideTests),
    });
  }
  return tasks;
}
