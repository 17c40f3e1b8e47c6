import { relative } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { callSubject, linesByPath, summariseResult } from "../src/index.ts";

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
  [{ details: { exitCode: null, timedOut: true } }, { outcome: "timed out" }],
  [{ details: { diff: "@@ -1 +1 @@\n--- comment\n+++ i" } }, { outcome: "+1 −1" }],
  [{ view: { language: "diff", body: "--- a\n+++ b\n@@ -0,0 +1 @@\n+x" } }, { outcome: "+1 −0" }],
])("the result %j", ([end, summary]) => {
  expect(summariseResult({ content: "", is_error: false, ms: 0, ...end })).toMatchObject(summary);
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
