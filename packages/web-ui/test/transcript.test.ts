import { expect, test } from "vitest";
import { Transcript } from "../src/parts/transcript.ts";

const said = (text, more) => ({ type: "message", role: "user", text, ...more });
const START = { type: "goal_start", goal: "Fix it", until: ["make"] };
const END = { type: "goal_end", report: { goal: "Fix it", checks: [{ name: "make" }] } };
const LOGGED = said("Goal: Fix it");
const WORK = [said("Goal: Fix it\nThis is round 1.", { generated: true }), said("Be brief")];

test.each([
  ["live, in place", [START, ...WORK, END]],
  ["replayed, in place", [...WORK, END]],
  ["live, on a branch", [START, LOGGED, ...WORK, END]],
  ["replayed, on a branch", [LOGGED, ...WORK, END]],
  ["joined on a branch", [LOGGED, ...WORK, START, END]],
])("a steered goal is shown once, before its work: %s", (_, events) => {
  const transcript = new Transcript();
  for (const event of events) transcript.show(event);
  expect(transcript.items.map(({ kind }) => kind)).toEqual(["goal", "aside", "user", "report"]);
});
