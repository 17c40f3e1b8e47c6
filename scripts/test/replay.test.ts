import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { copyExactly, restore } from "../../bench/replay/restore.ts";
import { isRight } from "../../bench/replay/run.ts";
import { taskFromCommit } from "../../bench/replay/task.ts";
import { covered } from "../../bench/replay/timing.ts";
import { root } from "../workspace.mjs";

const CHECK = "sh test/greet.sh";
const greets = (word) => `test "$(sh greet.sh)" = ${word}\n`;

const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd })
    .toString()
    .trim();

/** Writes `files`, removes those that are null, and commits everything. */
function commit(repo, files) {
  git(repo, "init", "-q");
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(repo, path)), { recursive: true });
    if (content === null) rmSync(join(repo, path));
    else writeFileSync(join(repo, path), content);
  }
  git(repo, "add", "-A");
  git(repo, "commit", "-qm", "Change the greeting");
  return git(repo, "rev-parse", "HEAD");
}

function bench(...args) {
  const out = join(scratch(), "out.json");
  const command = ["scripts/run.mjs", "bench", "replay", "--out", out, ...args];
  const result = spawnSync(process.execPath, command, { cwd: root, encoding: "utf8" });
  return { ...result, results: () => JSON.parse(readFileSync(out, "utf8")) };
}

test("a commit with every kind of change is replayed in place and on a branch", { timeout: 120_000 }, (context) => {
  needs(context, "bwrap");
  const repo = scratch();
  commit(repo, { "greet.sh": "echo hi\n", "test/greet.sh": greets("hi"), "it's old": "", "dos.txt": "a\r\n" });
  chmodSync(join(repo, "greet.sh"), 0o755);
  symlinkSync("greet.sh", join(repo, "link"));
  const head = commit(repo, {
    "greet.sh": "echo hello\n",
    "test/greet.sh": greets("hello"),
    "it's old": null,
    "dos.txt": "a\n",
    "images/logo.bin": Buffer.from([0, 255, 1]),
  });

  const { status, stdout, results } = bench("--repo", repo, "--commit", "HEAD", "--check", CHECK, "--ways", "source");
  const right = { commit: head, outcome: "done", rounds: 1, right: true, differing: [], tool_errors: [] };
  const { runs } = results();
  expect(runs).toMatchObject([
    { ...right, place: "in-place" },
    { ...right, place: "branch" },
  ]);
  for (const run of runs) {
    expect(run.check_runs).toBeGreaterThanOrEqual(2);
    expect(run.check_ms).toBeGreaterThan(0);
  }
  expect(stdout).toMatch(/\| Total +\| +\| +1 \| +2 \| +2 \| +0 \| +0 \| +2 \| +0 \|/);
  expect(status).toBe(0);
  expect(git(repo, "status", "--porcelain", "--ignored") + git(repo, "branch", "--list", "replayed")).toBe("");
});

test("a false done fails the benchmark, and a case without its premise is not counted", { timeout: 120_000 }, () => {
  const repo = scratch();
  commit(repo, { "greet.sh": "echo hi\n", "test/greet.sh": greets("hi") });
  const commits = {
    comment: commit(repo, { "greet.sh": "echo hi # short\n" }),
    breaks: commit(repo, { "greet.sh": "echo bye\n" }),
    mends: commit(repo, { "greet.sh": "echo hi\n" }),
  };
  const cases = Object.entries(commits).map(([name, id]) => ({ name, repo, commit: id, check: CHECK }));
  const folder = scratch({
    "cases.json": JSON.stringify(cases),
    "always-done.cjs": `require("node:fs").writeFileSync(
      process.argv[process.argv.indexOf("--report") + 1],
      JSON.stringify({ outcome: "done", reason: "", rounds: 1 }),
    );`,
  });

  const { status, results } = bench("--cases", join(folder, "cases.json"), "--pi2", join(folder, "always-done.cjs"));
  const { runs, not_counted } = results();
  expect(not_counted.map(({ reason }) => reason)).toEqual([
    "its tests do not fail on the parent",
    "the commit fails",
    "the parent fails",
  ]);
  expect(runs.map(({ name, way, right, differing }) => [name, way, right, differing])).toEqual([
    ["comment", "whole", false, ["greet.sh"]],
    ["comment", "whole", false, ["greet.sh"]],
    ["comment", "nothing", false, ["greet.sh"]],
    ["comment", "nothing", false, ["greet.sh"]],
  ]);
  expect(status).toBe(1);
});

test.each([
  ["source", "review", 1, false],
  ["whole", "review", 1, true],
  ["whole", "stuck", 3, false],
  ["nothing", "review", 1, false],
  ["nothing", "stuck", 3, true],
  ["nothing", "no report", 0, false],
])("%s ending as %s after %i rounds is right: %s", (way, outcome, rounds, right) => {
  expect(isRight({ way, outcome, rounds, kept_whole: true })).toBe(right);
});

test("a task divides a Rust file into its source and its tests", async () => {
  const rust = (source, tested) => `fn n() -> u8 { ${source} }\n#[cfg(test)]\nmod tests { const N: u8 = ${tested}; }\n`;
  const repo = scratch();
  commit(repo, { "src/lib.rs": rust(1, 1) });
  commit(repo, { "src/lib.rs": rust(2, 2), "README.md": "Two", "tests/n.rs": "// n" });
  const { tests, source } = await taskFromCommit(repo, "HEAD");
  const texts = (changes) => Object.fromEntries(changes.map(({ path, after }) => [path, after.content.toString()]));
  expect(texts(tests)).toEqual({ "src/lib.rs": rust(1, 2), "tests/n.rs": "// n" });
  expect(texts(source)).toEqual({ "src/lib.rs": rust(2, 2), "README.md": "Two" });
});

test("a reset puts build output back with its time, though its size did not change", async () => {
  const folder = scratch({ "build/a.o": "old", "gone/b.c": "b", "same.c": "c" });
  const saved = join(scratch(), "saved");
  await copyExactly(folder, saved);
  const timeOfOutput = () => statSync(join(folder, "build/a.o"), { bigint: true }).mtimeNs;
  const built = timeOfOutput();
  writeFileSync(join(folder, "build/a.o"), "new");
  writeFileSync(join(folder, "build/new.o"), "");
  rmSync(join(folder, "gone"), { recursive: true });

  expect(await restore(saved, folder)).toEqual(["build/a.o", "build/new.o", "gone"]);
  expect(readFileSync(join(folder, "build/a.o"), "utf8")).toBe("old");
  expect(timeOfOutput()).toBe(built);
  expect(await restore(saved, folder)).toEqual([]);
});

test("time in which two things ran counts once", () => {
  const [long, inside, overlapping, apart] = [
    [0, 10],
    [2, 4],
    [8, 12],
    [20, 21],
  ];
  expect(covered([apart, inside, overlapping, long])).toBe(13);
});
