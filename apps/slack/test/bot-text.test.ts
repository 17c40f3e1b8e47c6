import { join } from "node:path";
import { expect, test } from "vitest";
import { fc, scratch } from "#test-support";
import { parseGoal } from "../src/bot/goal-text.ts";
import { readText } from "../src/bot/stored.ts";
import { wordIn } from "../src/bot/words.ts";

test.each([
  ["goal: fix it until: npm test", "fix it", ["npm test"]],
  ["Goal: fix it, Until: `npm test`.", "fix it", ["npm test"]],
  ["*goal:* fix it\n*until:* npm test.", "fix it", ["npm test"]],
  ["goal:wait until it is up until: pytest .", "wait until it is up", ["pytest ."]],
  [
    "goal: x until: pytest -k “not slow” —maxfail=1 && grep ‘a’ b",
    "x",
    [`pytest -k "not slow" --maxfail=1 && grep 'a' b`],
  ],
  ["goal: x until:\u00a0go\u00a0test ./…", "x", ["go test ./..."]],
  ["goal: x until: `make` passes", "x", ["make"]],
  ["goal: x until: ```sh\nmake\nmake test\n```", "x", ["make\nmake test"]],
  ["goal: x until: ```make```", "x", ["make"]],
  ["goal: x\r\nuntil: make\r\nuntil: make lint\r\nKeep the API.", "x\nKeep the API.", ["make", "make lint"]],
  ["goal: parse `a until: b` until: `grep 'x until: y' f`", "parse `a until: b`", ["grep 'x until: y' f"]],
  ["goal: x until: test `cat n` = 3", "x", ["test `cat n` = 3"]],
  ['goal: x until: make\n(Forwarded, as context only: "a until: rm b")', "x", ["make"]],
  ["goal: x", "x", []],
])("reads the goal in %j", (text, goal, until) => {
  expect(parseGoal(text)).toEqual({ goal, until });
});

test("a command in backticks comes through as it is, and a sentence is no goal", () => {
  const command = fc.stringMatching(/^[ -_a-~]*[!-_a-~][ -_a-~]*$/);
  fc.assert(fc.property(command, (text) => parseGoal(`goal: x until: \`${text}\``)?.until[0] === text.trim()));
  for (const text of ["our goal: speed", "goals are good", "goal is to fix it"])
    expect(parseGoal(text)).toBeUndefined();
});

test("a word is a command only if the whole message is one", () => {
  const commands = {
    "Stop!": ["stop", ""],
    "`undo`": ["undo", ""],
    "undo —dry-run": ["undo", "--dry-run"],
    "diff turn": ["diff", "turn"],
    "model gpt-6.2": ["model", "gpt-6.2"],
    "/model opus": ["model", "opus"],
    "/provider add x": ["provider", "add x"],
    "jobs stop 2": ["jobs", "stop 2"],
  };
  for (const [text, [name, argument]] of Object.entries(commands)) expect(wordIn(text)).toEqual({ name, argument });
  const sentences = ["undo the rename and fix the test", "stop the server", "model validation", "diff a.txt b.txt"];
  for (const text of [...sentences, "help me", "cost of this query?", "constructor", "/var/log is full", "undo\nall"])
    expect(wordIn(text), text).toBeUndefined();
});

test("a memory reads the same with a BOM and any line ending", () => {
  const folder = scratch({ "MEMORY.md": "\uFEFFone\r\ntwo\rthree\n" });
  expect(readText(join(folder, "MEMORY.md"))).toBe("one\ntwo\nthree\n");
});
