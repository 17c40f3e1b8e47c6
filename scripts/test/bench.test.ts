import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { judge } from "../../bench/race/targets.ts";
import { root } from "../workspace.mjs";

const measured = (samples) =>
  judge(samples)
    .filter(({ figure }) => !Number.isNaN(figure))
    .map(({ target, figure, holds }) => [target, figure, holds]);

test("a cost is judged by its median: a ratio may reach its limit, and a tie with Codex is a miss", () => {
  expect(measured({ "stream.ms": { pi2: [900, 20, 30, 1], pi: [100], codex: [25] } })).toEqual([
    ["pi2 at most 0.25× pi", 0.25, true],
    ["pi2 under 1× codex", 1, false],
  ]);
});

test("one bad round misses a target on the work done", () => {
  expect(measured({ "read.filesKept": { pi2: [100, 99, 100] }, "read.prefixBreaks": { pi2: [0, 0] } })).toEqual([
    ["pi2 at 100 in every round", 99, false],
    ["pi2 at 0 in every round", 0, true],
  ]);
});

test("the wires are held to Chat, and growth to the work", () => {
  const samples = {
    "hello.rssMb": { "pi2-chat": [100], "pi2-messages": [130], "pi2-responses": [131] },
    "scaling.deltasMs@1": { pi2: [10] },
    "scaling.deltasMs@10": { pi2: [110] },
  };
  expect(measured(samples)).toEqual([
    ["pi2-messages at most 1.3× pi2-chat", 1.3, true],
    ["pi2-responses at most 1.3× pi2-chat", 1.31, false],
    ["pi2 at most 10× for ten times the work", 11, false],
  ]);
});

test("no target holds unmeasured", () => {
  expect(new Set(judge({ "stream.ms": { pi2: [1] } }).map(({ holds }) => holds))).toEqual(new Set([false]));
});

test("an unknown benchmark gets the list, each with what it measures", () => {
  const { status, stderr } = spawnSync(process.execPath, ["scripts/run.mjs", "bench", "rase"], {
    cwd: root,
    encoding: "utf8",
  });
  expect(status).toBe(2);
  expect(stderr).toMatch(/no benchmark "rase".*\n {2}race +pi2 against/s);
  expect(stderr).not.toMatch(/^ {2}\S+ *$/m);
});
