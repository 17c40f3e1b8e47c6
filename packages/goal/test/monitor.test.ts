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

test("an outage is waited out five minutes at a time at most, and a limit until the stated time", () => {
  const wait = (hook, error = {}) =>
    hook.onRequestError(
      { error: { retryable: true, ...error }, recovery: { action: "fail" } },
      { setup: {}, configure() {} },
    )?.delayMs;
  const hook = waitOutOutages();
  expect(Array.from({ length: 11 }, () => wait(hook) / 1000)).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
  const once = (error) => wait(waitOutOutages(), error);
  const plan = { retryable: false, resets: true };
  const errors = [{ retryAfterMs: 90_000 }, { ...plan, retryAfterMs: 9e6 }, plan, { retryable: false }];
  expect(errors.map(once)).toEqual([90_000, 9e6, 1000, undefined]);
});

test("when the fallback is down too, the wait is for the model that can be back first", () => {
  const hook = waitOutOutages();
  const chosen = [];
  const fail = (model, error, action) =>
    hook.onRequestError(
      { error, recovery: { action } },
      { setup: { model }, configure: (to) => chosen.push(to.model) },
    );
  fail("plan", { resets: true, retryAfterMs: 9e6 }, "fallback");
  expect(fail("spare", { retryable: true }, "fail").delayMs).toBe(1000);
  expect(fail("spare", { kind: "auth" }, "fail").delayMs).toBeGreaterThan(8e6);
  expect(chosen).toEqual(["spare", "plan"]);
});

test("endless empty replies end the turn, so that the checks decide", () => {
  const hook = waitOutOutages();
  const stops = Array.from({ length: 10 }, () => hook.afterStep({ reply: { content: [] }, results: [] })?.stop.outcome);
  expect(stops).toEqual([...Array(9).fill(undefined), "stuck"]);
});
