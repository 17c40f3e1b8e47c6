// Makes a task from a commit: where to start, what to ask for, and the change that answers it.
import { git, outputOf } from "./commands.ts";

export interface FileVersion {
  /** As git writes it, such as 100644. */
  mode: string;
  content: Buffer;
}

/** A version is missing where the file does not exist. */
export interface FileChange {
  path: string;
  before?: FileVersion;
  after?: FileVersion;
}

export interface Task {
  commit: string;
  parent: string;
  subject: string;
  /** From the parent to the commit. */
  whole: FileChange[];
  /** From the parent to the parent with the commit's tests. */
  tests: FileChange[];
  /** From there to the commit. */
  source: FileChange[];
}

export const SYMLINK = "120000";
export const EXECUTABLE = "100755";
const SUBMODULE = "160000";

// pi2's own rules are not used here, so that a test which they overlook shows in the results.
const TEST_PATHS = [
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|testdata|fixtures)\//,
  /(^|\/)test_[^/]*$/,
  /([._-]spec|tests?)\.\w+$/,
  /Tests?\.\w+$/,
];
export const isTestPath = (path: string) => TEST_PATHS.some((pattern) => pattern.test(path));
const RUST_TEST_MODULE = /^#\[cfg\(test\)\]\s+mod \w+ \{/m;

/** Only reads `repo`. A merge is compared with its first parent. */
export async function taskFromCommit(repo: string, revision: string): Promise<Task> {
  const described = await git(repo, "log", "-1", "--format=%H%n%P%n%s", "--end-of-options", revision, "--");
  const [commit = "", parents = "", subject = ""] = described.split("\n");
  const [parent] = parents.split(" ");
  if (!parent) throw new Error(`${revision} has no parent to start from.`);

  const task: Task = { commit, parent, subject, whole: [], tests: [], source: [] };
  const listing = await git(repo, "diff-tree", "-r", "-z", "--no-renames", parent, commit);
  for (const [, oldMode, newMode, oldId, newId, path = ""] of listing.matchAll(
    /:(\d+) (\d+) (\w+) (\w+) \w\0(.+?)\0/gs,
  )) {
    if (oldMode === SUBMODULE || newMode === SUBMODULE) throw new Error(`${revision} changes the submodule ${path}.`);
    const change = { path, before: await read(repo, oldMode, oldId), after: await read(repo, newMode, newId) };
    const between = withTestsOnly(change);
    task.whole.push(change);
    if (!sameVersion(change.before, between)) task.tests.push({ ...change, after: between });
    if (!sameVersion(between, change.after)) task.source.push({ ...change, before: between });
  }
  return task;
}

async function read(repo: string, mode = "", id = ""): Promise<FileVersion | undefined> {
  if (Number(mode) === 0) return undefined;
  return { mode, content: await outputOf("git", ["cat-file", "blob", id], { cwd: repo }) };
}

const sameVersion = (a?: FileVersion, b?: FileVersion) =>
  a && b ? a.mode === b.mode && a.content.equals(b.content) : a === b;

/** The file with the commit's tests and the parent's source. Rust keeps both in one file, with the tests last. */
function withTestsOnly({ path, before, after }: FileChange): FileVersion | undefined {
  if (isTestPath(path)) return after;
  if (!path.endsWith(".rs") || !before || !after) return before;
  const [source] = splitRust(before);
  const [, tests] = splitRust(after);
  return { mode: before.mode, content: Buffer.from(source + tests) };
}

export function splitRust({ content }: FileVersion): [source: string, tests: string] {
  const text = content.toString();
  const start = RUST_TEST_MODULE.exec(text)?.index ?? text.length;
  return [text.slice(0, start), text.slice(start)];
}
