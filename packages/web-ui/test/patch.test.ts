import { execFileSync } from "node:child_process";
import { chmodSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fc, needs, scratch } from "#test-support";
import { readPatch } from "../src/parts/patch.ts";

const headings = (patch) =>
  readPatch(patch).files.map(({ path, remarks, added, removed }) => [path, remarks.join(), added, removed]);

test("git's diff is read by file, whatever the names and the lines look like", (context) => {
  needs(context, "git");
  const cwd = scratch({
    "a b.sql": "-- x\nkept\n",
    gone: "1\n",
    old: "same\n",
    "né\t.bin": "\0",
    run: "",
    "b/é": "1\n",
  });
  const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8", env: { PATH: process.env.PATH } });
  git("init", "-q");
  git("add", "-A");
  const before = git("write-tree").trim();
  writeFileSync(join(cwd, "a b.sql"), "++ y\nkept");
  writeFileSync(join(cwd, "né\t.bin"), "\0\0");
  writeFileSync(join(cwd, "b/é"), "2\n");
  writeFileSync(join(cwd, "made"), "diff --git a/x b/x\n");
  rmSync(join(cwd, "gone"));
  renameSync(join(cwd, "old"), join(cwd, "renamed file"));
  chmodSync(join(cwd, "run"), 0o755);
  git("add", "-A");
  const patch = git("diff", "--cached", before);
  for (const text of [patch, patch.replaceAll("\n", "\r\n")])
    expect(headings(text)).toEqual([
      ["a b.sql", "", 2, 2],
      ["b/é", "", 1, 1],
      ["gone", "deleted", 0, 1],
      ["made", "new", 1, 0],
      ["né\t.bin", "binary", 0, 0],
      ["renamed file", "renamed from old", 0, 0],
      ["run", "mode 755", 0, 0],
    ]);
  expect(readPatch(`${patch}Not shown:\n  big.bin`).notes).toEqual(["Not shown:", "  big.bin"]);
});

test("a model's loose diff is coloured too", () => {
  expect(readPatch("def f():\n-  a\n+  b").files[0].rows.map(({ kind }) => kind)).toEqual(["same", "removed", "added"]);
});

test("every line of a hunk is kept, with its kind and its number", () => {
  const line = fc.tuple(
    fc.constantFrom("+", "-", " "),
    fc.constantFrom("", "x", "-- a/f", "++ b/f", "@@ -1 +1 @@", "index 1..2"),
  );
  fc.assert(
    fc.property(fc.array(fc.array(line, { minLength: 1 })), (files) => {
      const hunks = files.map((lines) => lines.map((parts) => parts.join("")));
      const count = (lines, sign) => lines.filter((text) => !text.startsWith(sign)).length;
      const patch = hunks.map(
        (lines, n) =>
          `--- a/${n}\n+++ b/${n}\n@@ -1,${count(lines, "+")} +1,${count(lines, "-")} @@\n${lines.join("\n")}\n`,
      );
      const read = readPatch(patch.join("")).files.map(({ rows }) => rows.slice(1));
      expect(read.map((rows) => rows.map(({ text }) => text))).toEqual(hunks);
      for (const rows of read) {
        const after = rows.filter(({ kind }) => kind !== "removed");
        expect(after.map(({ number }) => number)).toEqual(after.map((_, n) => n + 1));
      }
    }),
  );
});
