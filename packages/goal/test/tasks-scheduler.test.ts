import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fc } from "#test-support";
import { parsePlan } from "../src/plan/parse.ts";
import { expandPatterns, mayOverlap } from "../src/plan/patterns.ts";
import { schedule } from "../src/tasks/scheduler.ts";

const plan = (...lines) => parsePlan(lines.map((line) => `- [ ] ${line}`).join("\n")).tasks;
const apart = (...ids) => plan(...ids.map((id) => `{${id}} (files: ${id})`));

/** `fate` says how each attempt ends, and `ticks` how long it takes. */
async function play(tasks, { workers = 4, fate = () => "verified", ticks = () => 1 } = {}) {
  const running = new Set();
  const starts = [];
  const merges = [];
  const executor = {
    async run(task, earlier) {
      starts.push({ task, earlier, beside: [...running], merged: [...merges] });
      running.add(task);
      for (let left = 10 * ticks(task); left > 0; left--) await null;
      running.delete(task);
      const outcome = fate(task, earlier !== undefined);
      if (outcome === "stopped") return { outcome, stop: { outcome: "budget", reason: "Spent." } };
      return outcome === "failed" ? { outcome, reason: "Red." } : { outcome: "verified", work: outcome };
    },
    merge: async ({ id }, work) => (work === "conflict" ? "Conflict." : void merges.push(id)),
  };
  const result = await schedule(tasks, { executor, workers });
  return { result, starts, merges, order: starts.map(({ task }) => task.id).join(" ") };
}

test("tasks run together and merge in id order, whichever ends first", async () => {
  const { result, starts } = await play(apart("t10", "t2", "t1"), { ticks: ({ id }) => (id === "t1" ? 9 : 1) });
  expect(starts.map(({ beside }) => beside.length)).toEqual([0, 1, 2]);
  expect(result).toEqual({ merged: ["t1", "t2", "t10"], failed: [] });
});

test("a conflict or a failure is retried after the others, and is told why", async () => {
  const fate = ({ id }, again) => (again ? "verified" : ({ a: "conflict", b: "failed" }[id] ?? "verified"));
  const { order, starts, result } = await play([...apart("a", "b", "c"), ...plan("{d} (needs: c)")], { fate });
  expect(order).toBe("a b c d a b");
  expect(starts.slice(4).map(({ earlier }) => earlier)).toEqual(["Conflict.", "Red."]);
  expect(result.merged).toEqual(["c", "d", "a", "b"]);
});

test("when every worker fails it ends, without retrying them all", async () => {
  const { order, result } = await play([...apart(..."abcde"), ...plan("{f} (needs: a)")], { fate: () => "failed" });
  expect(order).toBe("a b c d e a b c");
  expect(result.failed.map(({ reason }) => reason)).toEqual([
    ...Array(5).fill("Red."),
    expect.stringMatching(/needs a/),
  ]);
});

test("a stop starts nothing more, and what was verified is merged", async () => {
  const fate = ({ id }) => (id === "a" ? "stopped" : "verified");
  const { order, result } = await play(apart("a", "b", "c"), { workers: 2, fate });
  expect(order).toBe("a b");
  expect(result).toEqual({ merged: ["b"], failed: [], stop: { outcome: "budget", reason: "Spent." } });
});

test("an error is thrown only once the other attempts have ended", async () => {
  const ended = [];
  const fate = ({ id }) => {
    if (id === "a") throw new Error("Disk full");
    ended.push(id);
    return "verified";
  };
  await expect(play(apart("a", "b"), { fate, ticks: ({ id }) => (id === "a" ? 1 : 50) })).rejects.toThrow("Disk full");
  expect(ended).toEqual(["b"]);
});

test("any plan keeps the rules, and ends alike at any speed", async () => {
  const outcome = fc.constantFrom("verified", "verified", "failed", "conflict");
  const shape = fc.record({
    needs: fc.array(fc.nat(), { maxLength: 2 }),
    files: fc.subarray(["a", "a/x", "b/**", "c", "d", "e", "*.md"], { maxLength: 2 }),
    fates: fc.tuple(outcome, outcome),
    time: fc.nat(9),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(shape, { maxLength: 12 }), fc.integer({ min: 1, max: 4 }), async (shapes, workers) => {
      const earlier = (needs, at) => (at > 0 ? needs.map((need) => `t${need % at}`) : []);
      const tasks = shapes.map((one, at) => ({ ...one, id: `t${at}`, done: false, needs: earlier(one.needs, at) }));
      const fate = ({ fates }, again) => fates[Number(again)];
      const { result, starts, merges } = await play(tasks, { workers, fate, ticks: ({ time }) => time });
      for (const { task, earlier, beside, merged } of starts) {
        expect(merged).toEqual(expect.arrayContaining(task.needs));
        expect(beside.length).toBeLessThan(earlier ? 1 : workers);
        for (const other of beside) {
          expect(task.files.length * other.files.length).toBeGreaterThan(0);
          expect(mayOverlap(expandPatterns(task.files), expandPatterns(other.files))).toBe(false);
        }
      }
      expect(merges).toEqual(result.merged);
      expect([...merges, ...result.failed.map(({ id }) => id)].sort()).toEqual(tasks.map(({ id }) => id).sort());
      expect((await play(tasks.toReversed(), { fate, ticks: ({ time }) => 9 - time })).result).toEqual(result);
    }),
  );
});

test("the scheduler loads nothing that a replayed workflow may not use", () => {
  const check = (url) => {
    const source = readFileSync(url, "utf8");
    expect(source).not.toMatch(/\b(Date|Math\.random|setTimeout|process|performance|Intl|localeCompare)\b/);
    for (const [, from] of source.matchAll(/^import (?!type )[^;]*"(.+)";/gm)) {
      expect(from).toMatch(/^\./);
      check(new URL(from, url));
    }
  };
  check(new URL("../src/tasks/scheduler.ts", import.meta.url));
});

test("a wave is full at 500 patterns", async () => {
  const files = (id) => Array.from({ length: 100 }, (_, at) => `${id}/${at}`);
  const plan = [..."abcdef"].map((id) => ({ id, text: "", done: false, needs: [], files: files(id) }));
  let log = "";
  const executor = {
    async run({ id }) {
      log += id;
      return { outcome: "verified" };
    },
    async merge({ id }) {
      log += id.toUpperCase();
    },
  };
  await schedule(plan, { executor, workers: 64 });
  expect(log).toBe("abcdeABCDEfF");
});
