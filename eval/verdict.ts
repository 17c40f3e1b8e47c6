// Judges a folder once its agent has ended. Nothing in that folder is run, or followed, outside the sandbox.
import { spawnSync } from "node:child_process";
import { mkdir, readdir, readFile, readlink, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { apply } from "../bench/replay/clone.ts";
import { copyExactly, differences, statOf } from "../bench/replay/restore.ts";
import { EXECUTABLE, type FileChange, type FileVersion, SYMLINK, splitRust } from "../bench/replay/task.ts";
import { plain, readReport, totalOf } from "../packages/goal/src/checks/report.ts";
import { type Mount, remove, type Sandbox } from "./sandbox.ts";
import { type CheckJudge, type ScriptJudge, type Task, textOf } from "./sources/task.ts";

/** A task that has been set up. */
export interface Prepared {
  task: Task;
  /** The starting files, which no agent touches. */
  start: string;
  home: string;
  /** How many tests must be reported as passed, so that an early exit with 0 is no solution. */
  needed: number;
}

export interface Verdict {
  solved: boolean;
  /** Why not. */
  why?: string;
  passed: number;
  ran: number;
}

export interface Judging {
  sandbox: Sandbox;
  testTimeoutMs: number;
}

/** Catch2 and JUnit's console, whose reports pi2 does not read. */
const OTHER_COUNT = /^All tests passed \(\d+ assertions? in (\d+) test|^\[\s*(\d+) tests successful/m;
export const NO_REWARD = "the tests wrote no reward.txt";
const MAX_FILE_BYTES = 64_000_000;

/** Leaves `work` as it is, and writes the tests' output to `log`. */
export async function judge(prepared: Prepared, work: string, log: string, judging: Judging): Promise<Verdict> {
  const scratch = `${log}.scratch`;
  await remove(scratch);
  await mkdir(scratch);
  try {
    const { judge } = prepared.task;
    const run = { prepared, work, log, scratch, ...judging };
    return await ("check" in judge ? byCheck(judge, run) : byScript(judge, run));
  } finally {
    await remove(scratch);
  }
}

type Run = Judging & { prepared: Prepared; work: string; log: string; scratch: string };

/** Shows a task's `folder` at `at`. Bash misreads a script that was saved on Windows, so a clean `copy` stands in for it. */
export async function withScript(folder: string, at: string, script: string, copy: string): Promise<Mount[]> {
  const file = join(folder, script);
  if (!/^\uFEFF|^.*\r\n/.test(await readFile(file, "utf8"))) return [{ from: folder, at }];
  await writeFile(copy, textOf(file));
  return [
    { from: folder, at },
    { from: copy, at: join(at, script) },
  ];
}

async function byScript({ testsFolder }: ScriptJudge, run: Run): Promise<Verdict> {
  const [work, logs] = [join(run.scratch, "app"), join(run.scratch, "logs")];
  await mkdir(logs);
  await copyExactly(run.work, work);
  const { timedOut } = await run.sandbox.run({
    argv: ["bash", "/tests/test.sh"],
    work,
    home: run.prepared.home,
    mounts: [
      ...(await withScript(testsFolder, "/tests", "test.sh", join(run.scratch, "test.sh"))),
      { from: logs, at: "/logs/verifier", writable: true },
    ],
    log: run.log,
    timeoutMs: run.testTimeoutMs,
  });
  const reward = (await versionOf(logs, "reward.txt"))?.content.toString().trim();
  const solved = !timedOut && Number(reward) >= 1;
  const why = timedOut ? "the tests ran out of time" : reward ? "the tests fail" : NO_REWARD;
  return { solved, why: solved ? undefined : why, passed: 0, ran: 0 };
}

async function byCheck(judge: CheckJudge, run: Run): Promise<Verdict> {
  const { start, home, needed } = run.prepared;
  const work = join(run.scratch, "app");
  await copyExactly(start, work);
  await apply(work, judge.tests);
  const changes: FileChange[] = [];
  for (const path of await changedFiles(start, run.work, judge.counts)) {
    const [before, mine] = await Promise.all([versionOf(work, path), versionOf(run.work, path)]);
    changes.push({ path, before, after: mine && before ? withTestsOf(before, mine, path) : mine });
  }
  const removals = changes.filter(({ before, after }) => before && !after);
  for (const { path } of removals) await rm(join(work, path));
  for (const { path, after } of changes) if (after && (await isFree(work, path))) await apply(work, [{ path, after }]);

  const argv = ["bash", "-o", "pipefail", "-c", judge.check];
  const { code, timedOut, output } = await run.sandbox.run({
    argv,
    work,
    home,
    log: run.log,
    timeoutMs: run.testTimeoutMs,
  });
  const tally = totalOf(readReport(output));
  const [, catch2, junit] = OTHER_COUNT.exec(plain(output)) ?? [];
  const passed = Number(catch2 ?? junit ?? tally.passed);
  const why = timedOut
    ? "the tests ran out of time"
    : code !== 0
      ? "the tests fail"
      : passed < needed
        ? `${passed} of ${needed} tests were reported as passed`
        : undefined;
  return { solved: !why, why, passed, ran: tally.ran };
}

/** A Rust file holds its own tests, which stay the task's. */
function withTestsOf(pristine: FileVersion, mine: FileVersion, path: string): FileVersion {
  const [, tests] = path.endsWith(".rs") ? splitRust(pristine) : [];
  if (!tests || mine.content.includes(tests)) return mine;
  return { ...mine, content: Buffer.from(splitRust(mine)[0] + tests) };
}

/** The files that count and that `work` has changed, less those that git ignores by the rules of `start`. */
async function changedFiles(start: string, work: string, counts: (path: string) => boolean): Promise<string[]> {
  async function filesAt(root: string, path: string): Promise<string[]> {
    const stats = await statOf(join(root, path));
    if (!stats?.isDirectory()) return stats ? [path] : [];
    const names = await readdir(join(root, path)).catch(() => []);
    return (await Promise.all(names.map((name) => filesAt(root, join(path, name))))).flat();
  }
  const differing = await differences(start, work);
  const found = await Promise.all(differing.flatMap((path) => [filesAt(start, path), filesAt(work, path)]));
  const paths = [...new Set(found.flat())].filter((path) => !path.split("/").includes(".git") && counts(path));
  // Git stops at a path that leads through a link.
  const direct = await Promise.all(paths.map((path) => isDirect(start, path)));
  const { stdout, status, stderr } = spawnSync("git", ["-c", "core.excludesFile=", "check-ignore", "-z", "--stdin"], {
    cwd: start,
    env: { PATH: process.env.PATH },
    input: paths.map((path, index) => (direct[index] ? `./${path}\0` : "")).join(""),
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status === null) throw new Error(`git check-ignore was cut off. ${stderr ?? ""}`);
  const ignored = new Set(stdout.split("\0"));
  return paths.filter((path) => !ignored.has(`./${path}`));
}

/** Whether every step to `path` is a real folder, or missing. Through a link, a read or a write could land anywhere. */
async function isDirect(root: string, path: string): Promise<boolean> {
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    if ((await statOf(join(root, folder)))?.isDirectory() === false) return false;
  }
  return true;
}

/** Whether a file can be written at `path` without taking the place of a folder that still has files, such as tests. */
async function isFree(root: string, path: string): Promise<boolean> {
  if (!(await isDirect(root, path))) return false;
  if (!(await statOf(join(root, path)))?.isDirectory()) return true;
  return (await readdir(join(root, path), { recursive: true, withFileTypes: true })).every((one) => one.isDirectory());
}

async function versionOf(root: string, path: string): Promise<FileVersion | undefined> {
  const file = join(root, path);
  const stats = (await isDirect(root, path)) ? await statOf(file) : undefined;
  if (stats?.isSymbolicLink()) return { mode: SYMLINK, content: await readlink(file, "buffer") };
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  const content = await readFile(file).catch(() => undefined);
  return content && { mode: stats.mode & 0o100n ? EXECUTABLE : "100644", content };
}
