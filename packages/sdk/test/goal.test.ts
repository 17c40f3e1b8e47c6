import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GoalStore } from "@pi2/goal";
import { FAILURES } from "@pi2/testkit";
import { beforeEach, describe, expect, test } from "vitest";
import { atOnce, call, needs } from "#test-support";
import { CONFIG, LAB, setUp } from "./harness.ts";

beforeEach((context) => needs(context, "bash", "git"));

/** Fails with as many errors as the file `left` says. */
const CHECK = 'for n in $(seq $(cat left)); do echo "error: number $n"; done; [ "$(cat left)" = 0 ]';
const leave = (count) => [call("bash", { command: `echo ${count} > left` }), `Left ${count}.`];

async function goalWith(script, { files = {}, session: options = {}, ...input } = {}) {
  const all = await setUp(script, { ...LAB, "app/left": "5", ...files });
  const session = await all.open({ mode: "yolo", ...options });
  const prompts = () =>
    all.events
      .filter(({ type, role, injected }) => type === "message" && role === "user" && !injected)
      .map(({ text }) => text);
  const said = () => all.events.flatMap(({ type, text }) => (type === "goal_status" && text ? text : []));
  const run = (more) => session.execute({ type: "goal", goal: "Leave none.", until: [CHECK], ...input, ...more });
  return { ...all, session, prompts, said, run };
}

test("only the checks decide: 'done' goes on while they fail, and the model is shown why", async () => {
  const { run, prompts, events } = await goalWith(["All done!", ...leave(2), ...leave(0)]);
  const { outcome, report } = await run();
  expect([outcome, report.rounds, report.changed]).toEqual(["done", 3, [{ path: "left", change: "changed" }]]);
  expect(report.checks[0].history.map(({ failed }) => failed)).toEqual([5, 5, 2, 0]);
  expect(prompts()[2]).toMatch(
    /^Goal: Leave none\.\n\nThis is round 3 of at most 20\.[\s\S]*fails \(exit 1\):\n<output>\nerror: number 1\nerror: number 2\n<\/output>/,
  );
  expect(events.filter(({ type }) => type === "goal_status").at(-1)).toMatchObject({
    round: 3,
    trend: [5, 5, 2, 0],
    checks: [{ ok: true }],
  });
  expect([events.find(({ type }) => type === "goal_start").max_turns, events.at(-1).type]).toEqual([20, "goal_end"]);
});

test("a green baseline is named for what it is, and a turn that fails there fails the goal", async () => {
  const refused = await goalWith([{ error: FAILURES["openai.auth"] }], { files: { "app/left": "0" } });
  expect((await refused.run()).outcome).toBe("failed");
  expect(refused.said().join()).toContain("a new test must prove the work");
});

test.each([
  [{ until: ["no-such-program --all"] }, "no-such-program"],
  [{ setup: "echo no compiler; exit 3" }, "no compiler"],
  [{ holdout: ["cat /no/such/holdout"] }, "a file that it names was not found"],
  [{ until: ["npm tset"] }, "no such command"],
  [{ report: "." }, "is a folder"],
  [{ until: [] }, "until must"],
])("%j is a usage error before any request", async (input, words) => {
  const { run, server, session } = await goalWith(["never"], input);
  await expect(run()).rejects.toMatchObject({ name: "UsageError", message: expect.stringContaining(words) });
  await expect(session.execute({ type: "resume_goal" })).rejects.toThrow("has had no goal");
  expect(server.requests).toEqual([]);
});

test("of a holdout the model learns only pass or fail", async () => {
  const snoop = [call("grep", { pattern: "hidden", path: "~" }), call("read_file", { path: "/proc/self/cmdline" })];
  const script = [...snoop, ...leave(0), call("write_file", { path: "more", content: "x" }), "Done."];
  const { run, server, session, prompts } = await goalWith(script, {
    holdout: ["echo hidden-output; test -e more # hidden-command"],
  });
  const { report } = await run();
  expect([report.outcome, report.rounds, prompts()[1]]).toEqual([
    "done",
    2,
    expect.stringContaining("(holdout 1): fails."),
  ]);
  expect(JSON.stringify(server.requests.at(-1).body) + readFileSync(session.file, "utf8")).not.toMatch(
    /hidden-(output|command)/,
  );
});

describe("without progress", () => {
  test("5, 6, 5, 6 asks once for a new plan, and is then stuck", async () => {
    const { run, prompts } = await goalWith([6, 5, 6, 5, 6].flatMap(leave));
    expect((await run()).report).toMatchObject({
      outcome: "stuck",
      rounds: 4,
      best_round: 0,
      next: expect.stringMatching(/pi2 resume \w{8} -m MODEL$/),
    });
    expect(prompts().map((prompt) => prompt.includes("new plan"))).toEqual([false, false, true, false]);
  });

  test("it first climbs the ladder, and stays on that rung", async () => {
    const files = {
      [CONFIG]: `${LAB[CONFIG].replace(", model: mock", "")}escalate: { ladder: [{ model: small }, { model: large }] }`,
    };
    const { run, server, session } = await goalWith(Array(9).fill("Hm."), { files, patience: 1 });
    expect((await run()).outcome).toBe("stuck");
    await session.say("hi");
    expect(server.requests.map(({ body }) => body.model)).toEqual(["small", "large", "large", "small"]);
  });

  test("because every tool is blocked, it stops within a few rounds", async () => {
    const { run } = await goalWith(Array(9).fill(leave(0)).flat(), {
      session: { mode: "read-only", unattended: true },
    });
    expect((await run()).report).toMatchObject({ outcome: "stuck", rounds: 4 });
  });

  test.each([
    ["(verify: true)", "limit"],
    ["(verify: false)", "stuck"],
    ["", "stuck"],
  ])("ticking tasks with %j ends as %s", async (verify, outcome) => {
    const tick = (n) => [call("bash", { command: `sed -i '${n}s/\\[ ]/[x]/' PLAN.md` }), "Ticked."];
    const plan = [1, 2, 3, 4, 5, 6].map((n) => `- [ ] {t${n}} Step ${verify}\n`).join("");
    const { run, events } = await goalWith([1, 2, 3, 4, 5].flatMap(tick), {
      max_turns: 5,
      files: { "app/PLAN.md": plan },
    });
    const { report } = await run();
    expect([report.outcome, events.findLast(({ plan }) => plan).plan]).toEqual([
      outcome,
      { done: report.rounds, total: 6 },
    ]);
  });

  test("tasks that are born ticked are no progress", async () => {
    const invent = (n) => [
      call("bash", { command: `echo '- [x] {t${n}} Nothing (verify: true)' >> PLAN.md` }),
      "Ticked.",
    ];
    expect((await (await goalWith([1, 2, 3, 4, 5].flatMap(invent))).run()).outcome).toBe("stuck");
  });
});

test("after a regression the model is told which round was best, and can get its files back", async () => {
  const script = [
    ...leave(2),
    call("bash", { command: "echo 9 > left; touch junk" }),
    "Oops.",
    call("restore_best_round"),
    "Back.",
  ];
  const { run, prompts, home, session } = await goalWith(script, { max_turns: 3 });
  const { report } = await run();
  expect(prompts()[2]).toContain("did better after round 1");
  expect([report.outcome, readFileSync(join(home, "app/left"), "utf8"), existsSync(join(home, "app/junk"))]).toEqual([
    "limit",
    "2\n",
    false,
  ]);
  expect((await session.execute({ type: "state" })).tools).not.toContain("restore_best_round");
});

test("an outage is waited out, using no round", async () => {
  const { run, events } = await goalWith([...Array(5).fill(atOnce(FAILURES["anthropic.overloaded"])), ...leave(0)], {
    max_turns: 1,
  });
  expect((await run()).report).toMatchObject({ outcome: "done", rounds: 1 });
  expect(events.filter(({ type }) => type === "recover").map(({ delay_ms }) => delay_ms)).toEqual([
    0, 0, 0, 1000, 2000,
  ]);
});

test("the budget covers the whole goal, over resumes", async () => {
  const costly = (steps) =>
    steps.map((step) => ({
      ...(typeof step === "string" ? { text: step } : step),
      usage: { input: 400_000, output: 0 },
    }));
  const files = { [CONFIG]: `${LAB[CONFIG]}pricing: { mock: { input: 1, output: 1 } }` };
  const { run, session } = await goalWith(costly([...leave(3), leave(2)[0], ...leave(0)]), { files, budget: 1 });
  expect(await run()).toMatchObject({ outcome: "budget", turn: 1, cost_usd: expect.closeTo(1.2) });
  expect((await session.execute({ type: "resume_goal" })).outcome).toBe("budget");
  expect(await session.execute({ type: "resume_goal", budget: 5 })).toMatchObject({
    outcome: "done",
    turn: 2,
    cost_usd: expect.closeTo(2),
  });
  await expect(session.execute({ type: "resume_goal" })).rejects.toThrow("is done");
});

test("away from the command line, its commands pass the session's policy", async () => {
  const { run, home } = await goalWith([], { session: { mode: "normal", allow: ["bash(make test)"] } });
  await expect(run({ until: ["touch checked"] })).rejects.toThrow("--allow 'bash(touch checked)'");
  for (const more of [{ setup: "touch made" }, { on_finish: "touch made" }, { report: "../report.json" }]) {
    await expect(run({ until: ["make test"], ...more })).rejects.toThrow("nobody to ask");
  }
  expect(readdirSync(join(home, "app"))).toEqual([".git", "left"]);
});

test("an abort reaches a running check", async () => {
  const { run, session } = await goalWith([call("write_file", { path: "slow", content: "" }), "Done."], {
    until: ["test -e slow && sleep 60"],
  });
  session.on(({ type }) => type === "turn_complete" && setTimeout(() => session.execute({ type: "abort" }), 300));
  expect((await run()).report).toMatchObject({ outcome: "aborted", rounds: 0 });
});

test("a green baseline is not done by a turn that the repeat guard stopped", async () => {
  const { run } = await goalWith(Array(8).fill(call("glob", { pattern: "*" })), {
    files: { "app/left": "0" },
    max_turns: 1,
  });
  expect((await run()).outcome).toBe("limit");
});

test("when the fallback chain runs out in an outage, it waits and goes back to the model that was down", async () => {
  const script = [
    ...Array(4).fill(atOnce(FAILURES["anthropic.overloaded"])),
    { error: FAILURES["openai.quota"] },
    ...leave(0),
  ];
  const { run, server } = await goalWith(script, { session: { fallback: ["spare"] } });
  expect((await run()).outcome).toBe("done");
  expect(server.requests.slice(3).map(({ body }) => body.model)).toEqual(["mock", "spare", "mock", "mock"]);
});

test("the report follows no link that the model has planted", async () => {
  const script = [call("bash", { command: "ln -s ~/victim report.json" }), ...leave(0)];
  const { run, home, notices } = await goalWith(script, { report: "report.json", files: { victim: "mine" } });
  await run();
  expect([readFileSync(join(home, "victim"), "utf8"), notices()]).toEqual([
    "mine",
    [expect.stringContaining("through a link"), expect.stringMatching(/^The report is in .*report\.json/)],
  ]);
});

test("a resume works in the goal's own folder, and is no less confined", async () => {
  const files = { "app/sub/left": "5", "app/sub/private": "hidden text" };
  const options = { cwd: "app/sub", mode: "strict", deny: ["read(private)"], unattended: true };
  const { run, session, open, sent } = await goalWith(["Hm.", call("read_file", { path: "private" }), "Hm."], {
    files,
    session: options,
  });
  await run({ max_turns: 1 });
  await session.close();
  const resumed = await open({ ofGoal: "", unattended: true });
  await resumed.execute({ type: "resume_goal", max_turns: 2 });
  expect([(await resumed.execute({ type: "state" })).mode, sent().messages.at(-1).content]).toEqual([
    "strict",
    expect.stringContaining("deny rule"),
  ]);
});

test("a goal may have 100 kB", async () => {
  const { run } = await goalWith(leave(0));
  await expect(run({ goal: "é".repeat(50_000) })).rejects.toThrow("may have 100 kB");
  expect((await run({ goal: "word ".repeat(4000) })).outcome).toBe("done");
});

const goalsIn = (home) => {
  const all = join(home, ".local/share/pi2/goals");
  const project = join(all, readdirSync(all)[0]);
  return readdirSync(project).map((name) => join(project, name));
};

test.each([
  ['{"vers', "is damaged"],
  ['{"version":3}', "newer pi2"],
])("a last goal that reads %s cannot be resumed, but stops no new one", async (text, words) => {
  const { run, session, home, said } = await goalWith(["Hm.", ...leave(0)]);
  await run({ max_turns: 1 });
  const state = join(goalsIn(home)[0], "state.json");
  writeFileSync(state, text);
  const refusal = { name: "UsageError", message: expect.stringContaining(words) };
  await expect(session.execute({ type: "resume_goal" })).rejects.toMatchObject(refusal);
  expect((await run()).outcome).toBe("done");
  expect([readFileSync(state, "utf8"), said().join()]).toEqual([text, expect.stringContaining("left alone")]);
});

test("the last 20 goals are kept, and any of a newer pi2; the others go with their checkouts", async () => {
  const { run, home } = await goalWith(["Hm.", "Hm."], { max_turns: 1 });
  await run();
  const old = Array.from({ length: 20 }, (_, at) => join(goalsIn(home)[0], `../0${at + 10}`));
  const checkout = join(home, ".local/share/pi2/checkouts/011");
  for (const folder of [...old, checkout]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(old[0], "state.json"), '{"version":3}');
  await run();
  expect([old[0], old[1], old[2], checkout].map(existsSync)).toEqual([true, false, true, false]);
});

test("an old goal stays while it runs, and so does the checkout of one that was killed", async () => {
  const { run, home } = await goalWith(["Hm.", "Hm."], { max_turns: 1 });
  await run();
  const [ended] = goalsIn(home);
  const [running, killed, ...others] = Array.from({ length: 22 }, (_, at) => join(ended, `../0${at + 10}`));
  const checkout = join(home, ".local/share/pi2/checkouts/011");
  for (const folder of [running, killed, checkout, ...others]) mkdirSync(folder, { recursive: true });
  const { outcome: _, ...unfinished } = JSON.parse(readFileSync(join(ended, "state.json"), "utf8"));
  writeFileSync(join(killed, "state.json"), JSON.stringify(unfinished));
  await new GoalStore(join(home, ".local/share/pi2"), join(home, "app")).whileLocked(
    { folder: running, state: { rounds: [] } },
    run,
  );
  expect([running, killed, checkout, others[0]].map(existsSync)).toEqual([true, true, true, false]);
});

test("a second goal in the same files waits for the first to end", async () => {
  let second;
  const startSecond = async () => {
    const other = await open({ mode: "yolo" });
    second = other.execute({ type: "goal", goal: "Again.", until: [CHECK] });
    return leave(0)[0];
  };
  const { run, open } = await goalWith([startSecond, "Done.", "Nothing to do."]);
  expect((await run()).outcome).toBe("done");
  expect((await second).report.checks[0].history[0]).toMatchObject({ round: 0, ok: true });
});
