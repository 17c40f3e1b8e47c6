import { expect, test } from "vitest";
import { fc } from "#test-support";
import { NEW_MONITOR, observe, remedyFor } from "../src/monitor.ts";
import { waitOutOutages } from "../src/outages.ts";

const red = (failed, passed = 10 - failed) => ({
  ok: false,
  exitCode: 1,
  passed,
  failed,
  skipped: 0,
  loadError: false,
});
const broken = (errors = 1) => ({ ...red(errors, 0), loadError: true });

/** For each round after the baseline: `+` for progress, `-` for a regression, else `.` */
function marks(...rounds) {
  let monitor = NEW_MONITOR;
  return rounds
    .map((checks, round) => {
      const seen = observe(monitor, { round, checks: [checks].flat(), verifiedTasks: checks.tasks ?? 0 });
      monitor = seen.monitor;
      return seen.progress ? "+" : seen.trend === "worse" ? "-" : ".";
    })
    .slice(1)
    .join("");
}

test.each([
  ["failures that swing", [5, 6, 5, 6].map((n) => red(n)), "-.-"],
  ["a load error, then fewer and fewer failures", [broken(), red(8), red(5), red(2)], "+++"],
  ["tests that run at last, though all fail", [broken(), red(10)], "+"],
  ["a load error, which ranks below any run", [red(9), broken(5), broken(1)], "--"],
  ["fewer compile errors before any test has run", [broken(20), broken(7), broken(7)], "+."],
  ["a linter's errors", [red(30, 0), red(12, 0), red(12, 0)], "+."],
  ["fewer failures from fewer tests", [red(5, 5), red(2, 5)], "."],
  ["tasks that finish while the check stays red", [0, 1, 2, 3].map((tasks) => ({ ...red(5), tasks })), "+++"],
  ["a forged report, which sets no mark to beat", [red(5), { ...red(0, 999), exitCode: 0 }, red(4)], "-+"],
  [
    "one check that improves beside one that is broken",
    [
      [broken(), red(9, 0)],
      [broken(), red(4, 0)],
    ],
    "+",
  ],
])("%s", (_, rounds, expected) => {
  expect(marks(...rounds)).toBe(expected);
});

test("a state that was seen before is never progress", () => {
  const state = fc.oneof(
    fc.nat(10).map((failed) => red(failed)),
    fc.nat(5).map(broken),
  );
  fc.assert(
    fc.property(fc.array(state, { minLength: 1 }), fc.nat(), (rounds, pick) => {
      expect(marks(...rounds, rounds[pick % rounds.length]).at(-1)).not.toBe("+");
    }),
  );
});

test("the remedies come in order: the ladder, a new plan, the end", () => {
  const stale = { ...NEW_MONITOR, stale: 2 };
  expect([
    remedyFor(stale, 3, true),
    remedyFor(stale, 2, true),
    remedyFor(stale, 2, false),
    remedyFor({ ...stale, replanned: true }, 2, false),
  ]).toEqual([undefined, "escalate", "replan", "stop"]);
});

test("an outage of any length is waited out, five minutes at a time at most", () => {
  const wait = (hook, error = {}) =>
    hook.onRequestError(
      { error: { retryable: true, ...error }, recovery: { action: "fail" } },
      { setup: {}, configure() {} },
    )?.delayMs;
  const hook = waitOutOutages();
  expect(Array.from({ length: 11 }, () => wait(hook) / 1000)).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
  const once = (error) => wait(waitOutOutages(), error);
  expect([{ retryAfterMs: 90_000 }, { retryAfterMs: 9e6 }, { retryable: false }].map(once)).toEqual([
    90_000,
    300_000,
    undefined,
  ]);
});
