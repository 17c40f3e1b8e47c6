import { expect, test } from "vitest";
import { call } from "#test-support";
import { exportSession, readSetup } from "../src/manage/index.ts";
import { AS_TEXT, CALC, goalIn, round, SUB, TEST_SUB } from "./goal-project.ts";
import { LAB, setUp } from "./harness.ts";

const endingsIn = (events) =>
  events
    .filter(({ type }) => ["error", "turn_complete", "goal_end"].includes(type))
    .map(({ type, outcome, reason, message, text, denied, report }) => ({
      type,
      outcome,
      reason,
      message,
      text,
      denied,
      report,
    }));
const messagesIn = (events) => events.filter(({ type }) => type === "message").map(({ role, text }) => [role, text]);
const replayed = async (session, last) => (await session.execute({ type: "transcript", last })).events;

async function exported(home) {
  let text = "";
  const setup = await readSetup({ cwd: `${home}/app`, env: { HOME: home } });
  await exportSession(setup, undefined, "markdown", (more) => {
    text += more;
  });
  return text;
}

test("how each turn ended is replayed after a resume, is exported, and is not sent to the model", async () => {
  const script = [
    call("write_file", { path: "a", content: "" }),
    "One.",
    { error: { status: 400, body: { error: { message: "No such thing" } } } },
    "Three.",
  ];
  const { open, events, home, sent } = await setUp(script, LAB);
  const first = await open({ mode: "read-only" });
  await first.run("one");
  await first.run("two");
  for await (const event of first.prompt("stopped")) if (event.type === "turn_start") break;
  await first.close();
  const live = endingsIn(events);
  expect(live.map(({ outcome }) => outcome)).toEqual(["done", undefined, "failed", "aborted"]);
  expect(live[0].denied).toHaveLength(1);

  const resumed = await open({ continue: true });
  expect(endingsIn(await replayed(resumed))).toEqual(live);
  expect(endingsIn(await replayed(resumed, 1))).toEqual(live.slice(3));
  expect((await exported(home)).match(/The turn ended: \w+/g)).toEqual([
    "The turn ended: failed",
    "The turn ended: aborted",
  ]);
  expect(await exported(home)).toContain("No such thing");
  await resumed.run("three");
  expect(JSON.stringify(sent())).not.toContain("No such thing");
});

test("undo takes a turn's ending back, and redo brings it again", async () => {
  const session = await (await setUp(["One.", "Two."], LAB)).open();
  const texts = async () => endingsIn(await replayed(session)).map(({ text }) => text);
  await session.run("one");
  await session.run("two");
  await session.execute({ type: "undo" });
  expect(await texts()).toEqual(["One."]);
  await session.execute({ type: "redo" });
  expect(await texts()).toEqual(["One.", "Two."]);
});

test("a goal's report is replayed and exported", async (context) => {
  const { open, events, home, report } = await goalIn(context, CALC, round(AS_TEXT), { max_turns: 1 });
  expect(report.outcome).not.toBe("done");
  expect(endingsIn(await replayed(await open({ continue: true })))).toEqual(endingsIn(events));
  expect(await exported(home)).toMatch(new RegExp(`The goal ended: ${report.outcome}.*changed calc.py`, "s"));
});

test("a goal on a branch has its transcript and diff in its own session, also when the branch is gone", async (context) => {
  const project = { ...CALC, files: { ...CALC.files, "old.pem": "not-for-the-log\n" } };
  const script = round(`${SUB}${TEST_SUB}mv old.pem moved.txt`, "I added sub.");
  const { open, events, home, report, sh, sent } = await goalIn(context, project, script, { branch: "work" });
  expect(report).toMatchObject({ outcome: "done", branch: "work" });
  sh("git branch -D work");

  const session = await open({ continue: true });
  const again = await replayed(session);
  expect(messagesIn(again).slice(2)).toEqual(messagesIn(events.filter(({ agent_id }) => !agent_id)));
  const [[, toReviewer]] = messagesIn(events.filter(({ agent_id }) => agent_id === "reviewer"));
  expect(toReviewer).toContain("== added: moved.txt (not shown: secret)");
  expect(endingsIn(again)).toEqual(endingsIn(events));
  const { patch, files, not_shown, notices } = await session.execute({ type: "diff" });
  const names = (list) => list.map(({ path }) => path.split("/").at(-1));
  expect([names(files), names(not_shown)]).toEqual([
    ["calc.py", "moved.txt", "old.pem", "test_calc.py"],
    ["moved.txt", "old.pem"],
  ]);
  expect(patch).toContain("+def sub(a, b):");
  expect(notices).toEqual([expect.stringContaining("on the branch work")]);
  const text = await exported(home);
  expect(text).toMatch(/I added sub.*The goal ended: done.*\+def sub/s);
  expect(patch + text).not.toContain("not-for-the-log");

  await session.run("next");
  // The model hears how the goal went, and gets none of the other agent's steps.
  expect(new Set(sent().messages.map(({ role }) => role))).toEqual(new Set(["system", "user"]));
  expect(JSON.stringify(sent())).toMatch(/on the branch work.*said: I added sub\./);
  expect((await session.execute({ type: "diff", last_turn: true })).patch).toBe("");
});
