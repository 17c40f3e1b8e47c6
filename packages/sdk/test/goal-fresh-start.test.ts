// A stuck goal starts afresh.
import { expect, test } from "vitest";
import { call } from "#test-support";
import { having } from "./goal-cheats-projects.ts";
import { bash, CALC, goalIn, round } from "./goal-project.ts";

const BROKEN = having(CALC, { "calc.py": "def add(a, b):\n    return a - b\n", "AGENTS.md": "Use no tabs.\n" });
const edit = (old_string, new_string) => call("edit_file", { path: "calc.py", old_string, new_string });
const STUCK = [
  bash("seq 3000; echo TRAP$((1 + 1))"),
  edit("a - b", "a * b"),
  "I tried multiplying.",
  edit("a * b", "a ** b"),
  "I tried a power.",
];
const FIX = [edit("a ** b", "a + b"), "Added."];
const texts = ({ body }) => body.messages.map(({ content }) => content ?? "");

test("the model gets what was asked and tried in place of its history, which the log and undo keep", async (context) => {
  const steer = (_, session) => session.execute({ type: "steer", text: "Keep the name." }).then(() => STUCK[1]);
  const script = ["Noted: integers.", ...STUCK.with(1, steer), ...FIX];
  const before = (session) => session.say("We only need integers.");
  const { report, server, session, read, open } = await goalIn(context, BROKEN, script, { before });
  expect(report).toMatchObject({ outcome: "done", rounds: 3 });

  const [stuck, fresh] = server.requests.slice(-3).map(texts);
  expect(stuck.join()).toContain("TRAP2");
  expect(fresh.join()).not.toContain("TRAP2");
  expect(fresh.join().length).toBeLessThan(stuck.join().length / 2);
  expect(fresh[0]).toContain("Use no tabs.");
  expect(fresh.slice(1, 3)).toEqual(["We only need integers.", "Noted: integers."]);
  const prompt = fresh.at(-1);
  expect(prompt).toContain("Goal: Change calc.\n\nThe user has added: Keep the name.");
  expect(prompt).toMatch(
    /Round 1:\nedit_file calc.py: a \* b\n.*\nIt said: I tried multiplying.\nResult: .*FAIL: test_add.*6 != 5/,
  );
  expect(prompt).toMatch(/Round 2:\nedit_file calc.py: a \*\* b\nIt said: I tried a power.\nResult: .*8 != 5/);
  expect(prompt).toContain("== changed: calc.py\n1   def add(a, b):\n  -     return a - b\n2 +     return a ** b");

  expect(JSON.stringify(await session.execute({ type: "transcript" }))).toContain("TRAP2");
  const history = async (of) => JSON.stringify(await of.execute({ type: "history" }));
  await session.close();
  const again = await open({ mode: "yolo", continue: true });
  expect(await history(again)).toMatch(/^(?![\s\S]*TRAP2)[\s\S]*<tried>/);
  await again.execute({ type: "undo" });
  expect(read("calc.py")).toContain("a ** b");
  expect(await history(again)).toContain("TRAP2");
});

test("a goal that stopped just before its fresh start has one when it is resumed", async (context) => {
  const script = [...STUCK, ...round("sed -i 's/return .*/return a + b/' calc.py")];
  const { report, resume, server } = await goalIn(context, BROKEN, script, { max_turns: 2, branch: "work" });
  expect(report.outcome).toBe("limit");
  expect(await resume({ max_turns: 3 })).toMatchObject({ outcome: "done" });
  const [, ...fresh] = texts(server.requests.at(-2));
  expect(fresh).toEqual([expect.stringMatching(/It said: I tried multiplying[\s\S]*It said: I tried a power/)]);
});

test("with fresh_start off the model keeps its history", async (context) => {
  const script = [...round("echo TRAP$((1 + 1))"), ...round("sed -i 's/a - b/a + b/' calc.py")];
  const { report, server, prompts } = await goalIn(context, BROKEN, script, { patience: 1, fresh_start: false });
  expect(report.outcome).toBe("done");
  expect(texts(server.requests.at(-1)).join()).toContain("TRAP2");
  expect(prompts()[1]).toMatch(/^(?![\s\S]*<tried>)[\s\S]*write a new plan/);
});
