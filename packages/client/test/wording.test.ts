import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { callSubject, callTitle, filesOfPatch, linesByPath, summariseReads, summariseResult } from "../src/index.ts";

test.for([
  [{ timeout: 5, command: "make" }, "make"],
  [{ path: "src", pattern: "TODO" }, "TODO"],
  [{ args: ["log", "-1"] }, "log -1"],
  [{ id: 7 }, "7"],
  [{}, ""],
])("the subject of %j is %j", ([input, subject]) => {
  expect(callSubject(input)).toBe(subject);
});

test.for([
  [{ content: "a\nb\n" }, { outcome: "2 lines", error: "", time: "" }],
  [
    { content: "No matches.", ms: 1200 },
    { outcome: "No matches", time: "1.2s" },
  ],
  [
    { is_error: true, content: "No such file.\nTry b." },
    { outcome: "", error: "No such file.\nTry b." },
  ],
  [
    { is_error: true, content: "x\n[Exit code 2.]", details: { exitCode: 2 }, ms: 40 },
    { outcome: "exit 2", error: "[Exit code 2.]", time: "0.1s" },
  ],
  [
    { details: { job: 2, running: true }, ms: 5000 },
    { outcome: "goes on as job 2", running: true, time: "" },
  ],
  [{ name: "ask_user", content: "Three dots" }, { outcome: "Three dots" }],
  [{ details: { exitCode: null, timedOut: true } }, { outcome: "timed out" }],
  [{ details: { diff: "@@ -1 +1 @@\n--- comment\n+++ i" } }, { outcome: "+1 −1" }],
  [{ view: { language: "diff", body: "--- a\n+++ b\n@@ -0,0 +1 @@\n+x" } }, { outcome: "+1 −0" }],
  [{ name: "ask_user", content: "[No answer. Do not ask again.]" }, { outcome: "no answer" }],
  [{ name: "job", details: { job: 1, running: true } }, { outcome: "was still running" }],
])("the result %j", ([end, summary]) => {
  expect(summariseResult({ content: "", is_error: false, ms: 0, ...end })).toMatchObject(summary);
});

test.for([
  ["read_file", { path: "/app/src/a.ts", offset: 10, limit: 5 }, "Read src/a.ts:10-14"],
  ["read_file", { path: "/apple/a.ts", offset: 10 }, "Read /apple/a.ts:10-"],
  ["read_file", { path: "/app" }, "Read ."],
  ["edit_file", { path: 7 }, "Edit"],
  ["str_replace_editor", { command: "view", path: "/app/a" }, "Read a"],
  ["grep", { pattern: "TODO", path: "src", glob: "*.ts" }, "Search for TODO in src, *.ts"],
  ["glob", { pattern: "*.md", path: "." }, "Find *.md"],
  ["git", { args: ["git", "log", "-1"] }, "Run git log -1"],
  ["job", { id: 2, action: "write", input: "next\n" }, "Type into job 2 next"],
  ["mcp__github__list_issues", { repo: "a/b" }, "github: list_issues a/b"],
  ["constructor", {}, "constructor"],
])("%s %j is worded as %j", ([name, input, wanted]) => {
  const { action, subject } = callTitle({ name, input }, "/app");
  expect(`${action} ${subject}`.trim()).toBe(wanted);
});

test("a run of reads names each file once, and by its path only where names clash", () => {
  const reads = ["a/x.ts", "b/x.ts", "b/y.ts", "b/y.ts"].map((path) =>
    callTitle({ name: "read_file", input: { path } }),
  );
  const search = callTitle({ name: "grep", input: { pattern: "z" } });
  expect([summariseReads([...reads, search]), summariseReads([search, search])]).toEqual([
    { action: "Read 3 files, 1 search", subject: "a/x.ts, b/x.ts, y.ts" },
    { action: "2 searches", subject: "z, z" },
  ]);
});

test("a patch from git is split by file, whatever the files are called and hold", () => {
  const cwd = mkdtempSync(join(tmpdir(), "pi2-patch-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const git = (...args) => execFileSync("git", args, { cwd, env: { PATH: process.env.PATH }, encoding: "utf8" });
  const names = ['a "b"\t\\.txt', "x b", "é 漢.md"];
  git("init", "-q");
  writeFileSync(join(cwd, "gone"), "-- a\n");
  writeFileSync(join(cwd, "image"), "\0a");
  git("add", ".");
  const before = git("write-tree").trim();
  rmSync(join(cwd, "gone"));
  writeFileSync(join(cwd, "image"), "\0b");
  for (const name of names) writeFileSync(join(cwd, name), "diff --git a/x b/x\n++ b\r\n");
  git("add", ".");
  const files = filesOfPatch(git("diff-tree", "--patch", before, git("write-tree").trim()));
  expect(files.map(({ path, change, added, removed }) => [path, change, added, removed])).toEqual([
    [names[0], "added", 2, 0],
    ["gone", "deleted", 0, 1],
    ["image", "changed", 0, 0],
    [names[1], "added", 2, 0],
    [names[2], "added", 2, 0],
  ]);
  expect(files[2].patch).toBe("Binary files a/image and b/image differ\n");
});

test("a path is written from the working folder as Node would, unless it is far away", () => {
  const path = fc.array(fc.constantFrom("a", "ab", "b"), { maxLength: 4 }).map((names) => `/${names.join("/")}`);
  fc.assert(
    fc.property(path, path, (cwd, path) => {
      const near = relative(cwd, path) || ".";
      expect(linesByPath([{ path }], cwd, () => ["-"])).toEqual([`  - ${near.startsWith("../../") ? path : near}`]);
    }),
  );
});
