// What every source of tasks makes.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { EXECUTABLE, type FileChange } from "../../bench/replay/task.ts";

/** The check is run on a new copy of the start, with the tests and those of the agent's files that count. */
export interface CheckJudge {
  check: string;
  tests: FileChange[];
  reference: FileChange[];
  counts(path: string): boolean;
  /** No test lives in the files that count, so every solution passes as many tests as the reference. */
  fixedCount: boolean;
}

/** Harbor's way: folders with test.sh and solve.sh, which the agent never sees. */
export interface ScriptJudge {
  testsFolder: string;
  solutionFolder?: string;
}

export interface Task {
  name: string;
  instruction: string;
  /** Runs the tests that the agent can see. A goal needs one. */
  check?: string;
  /** Writes the starting files into a new folder. */
  populate(folder: string): Promise<void>;
  /** Run once there, with the network. */
  setup?: string;
  /** Tasks with the same name here share what their set-ups put into the home folder. */
  home: string;
  judge: CheckJudge | ScriptJudge;
  /** Changes when the task does. */
  digest: string;
}

export function digestOf(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

/** The files below `folder`, by their relative paths. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}

export function digestOfFolder(folder: string): string {
  const hash = createHash("sha256");
  for (const path of filesIn(folder)) hash.update(`${path}\0`).update(readFileSync(join(folder, path)));
  return hash.digest("hex").slice(0, 16);
}

export const textOf = (file: string) =>
  readFileSync(file, "utf8")
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n");

/** The change that writes `file`, or `text` in its place, at `path`. */
export const copyOf = (file: string, path: string, text?: string): FileChange => ({
  path,
  after: {
    mode: statSync(file).mode & 0o100 ? EXECUTABLE : "100644",
    content: text === undefined ? readFileSync(file) : Buffer.from(text),
  },
});
