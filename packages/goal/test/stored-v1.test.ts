// The fixtures were left by pi2 0.1, and never change. packages/sdk/test/goal-stored-v1.test.ts goes on from each.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { GoalError } from "../src/errors.ts";
import { loadState } from "../src/guard/state.ts";
import { NewerVersionError } from "../src/stored.ts";
import { StoredGoal } from "../src/stored-goal.ts";

const V1 = join(import.meta.dirname, "fixtures/v1");

const counts = { timedOut: false, passed: 0, failed: 0, skipped: 0, loadError: false, excerpt: "" };
const failing = (ms, excerpt) => ({
  ...counts,
  name: "node --test",
  holdout: false,
  ok: false,
  exitCode: 1,
  failed: 1,
  ms,
  excerpt,
});
const holdout = (ms) => ({ ...counts, name: "holdout 1", holdout: true, ok: true, exitCode: 0, ms });
const round = { passed: false, objections: [], restored: [], setAside: [] };
const TAP = expect.stringContaining("not ok 1 - adds");

test("a goal's state", () => {
  expect(new StoredGoal(undefined, join(V1, "sequential/goal")).state).toEqual({
    id: "goal",
    byproducts: [],
    asked: [],
    summary: "",
    spec: {
      keepGreen: false,
      ...{ goal: "Make sum add", until: ["node --test"], holdout: ["test -f sum.js"], budget: 10 },
      ...{ maxRounds: 20, patience: 2, checkTimeoutSeconds: 300, parallel: false, workers: 4 },
      ...{ protect: [], unprotect: [], allowTestChanges: false },
    },
    subfolder: "",
    session: expect.stringMatching(/\.jsonl$/),
    confinement: { mode: "yolo", deny: ["read(secrets/**)"] },
    rounds: [
      { ...round, checks: [failing(742, ""), holdout(39)] },
      {
        ...round,
        checks: [failing(435, TAP), holdout(10)],
        restored: [{ path: "sum.test.js", savedAs: expect.stringMatching(/replaced\/vmhNbq5\/sum.test.js$/) }],
      },
    ],
    monitor: {
      bests: { checks: 1, tasks: 0, "passed 0": 0, "loads 0": 1, "failures 0 of 0": -1, "passed 1": 0, "loads 1": 0 },
      ...{ stale: 1, replanned: false, best: { round: 0, rank: [1, 2, 0, 0, -1] } },
    },
    snapshots: { start: "iix5zok610", best: "iix5zok610" },
    ...{ advice: [], verified: [], failedTasks: [], kept: [], leftovers: [], refused: [], escalations: 0 },
    origin: { commit: "9740421887c38199734f167a71d96be6452258e8", branch: "main" },
    usage: { input: 4000, output: 40, cache_read: 0, cache_write: 0 },
    cost: 4,
  });
});

test("the guard's state", () => {
  const report = { tests: {}, unfinished: [], errors: {}, failureLines: 0, loadTrouble: false, stoppedEarly: false };
  const tally = { passed: 0, failed: 1, skipped: 0, ran: 1, unloaded: 0, names: ["adds"], broken: [], silent: [] };
  expect(loadState(join(V1, "sequential/goal/guard"))).toEqual({
    files: [{ path: "package.json", settings: ['["scripts","test"]'] }, { path: "sum.test.js" }],
    usage: { tools: ["node:test", "test"], scripts: [], targets: [] },
    ...{ ignoreRules: {}, known: [], hadTests: true, hadSkips: false, inlineTests: [], wasIdle: [false, false] },
    baseline: {
      verification: { ...round, checks: [failing(742, TAP), holdout(39)], notes: [] },
      runs: [
        { ok: false, report: { ...report, tests: { "node:test": tally }, failureLines: 3 } },
        { ok: true, report },
      ],
    },
  });
});

test("where a goal on a cluster stands", () => {
  const task = (id, verify, done) => ({ id, done, text: `Write ${id}`, needs: [], files: [`${id}.txt`], verify });
  const b = task("b", "grep whole b.txt", false);
  expect(new StoredGoal(undefined, join(V1, "cluster/goal")).state.remote).toEqual({
    gitRemote: {
      url: "$HOME/remote.git",
      run: "2026-12-26-5f3e389a",
      author: { name: "Owner", email: "o@example.com" },
    },
    revision: { head: "b23bd4bca3511e9d379568598c22f07e74b14eaf", id: "2da30e832bd9c1882a399982a01d252f720193ae" },
    guard: "ccf571f5650e1fc2bb961f4a048c2e8489db037d",
    ...{ address: "127.0.0.1:44697", model: {}, resumeCount: 0, started: false, protectedFiles: ["test/expected.txt"] },
    plan: { tasks: [task("a", "test -f a.txt", true), b], problems: [] },
    unmerged: [{ task: b, commit: "b0b3e8e506d70178a88cce0451a2bb6920388a76" }],
  });
});

test.each([
  ['{"version":3}', NewerVersionError, "written by a newer pi2"],
  ['{"version":1}', GoalError, "is damaged"],
  ['{"vers', GoalError, "is damaged"],
  ["null", GoalError, "is damaged"],
])("a record that reads %s is refused, and left as it is", (text, kind, words) => {
  const folder = scratch();
  cpSync(join(V1, "sequential/goal"), folder, { recursive: true });
  const readers = {
    "state.json": () => new StoredGoal(undefined, folder),
    "guard/guard.json": () => loadState(join(folder, "guard")),
  };
  for (const [name, read] of Object.entries(readers)) {
    writeFileSync(join(folder, name), text);
    expect(read).toThrow(kind);
    expect(read).toThrow(words);
    expect(readFileSync(join(folder, name), "utf8")).toBe(text);
  }
});
