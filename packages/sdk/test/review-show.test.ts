import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { freshBranchName } from "../src/manage/index.ts";
import { AS_TEXT, bash, CALC, round } from "./goal-project.ts";
import { repository } from "./review-harness.ts";

const SECRET = "made-up-Zq81xT4vLm09pWe7";
const PYTHON = Object.fromEntries(Object.entries(CALC.files).map(([path, text]) => [`app/${path}`, text]));
const pathsOf = ({ files }) => files.map(({ path }) => path);

test.for([undefined, "work"])(
  "the account of a goal has its changed tests first (branch: %s)",
  async (branch, context) => {
    const script = [bash(`${AS_TEXT}; echo x > 'a "b" é.txt'; rm notes.txt`), "Changed.", "The goal demands it."];
    const { goal, show, sh } = await repository(context, script, PYTHON);
    const run = await goal({ goal: "Make add return text.", until: ["python3 -B -m unittest"], branch });
    sh("echo mine > later.txt");
    const review = await show(run);
    expect(review).toMatchObject({
      state: "review",
      request: "Make add return text.",
      reason: expect.stringContaining("changes what passing tests expected"),
      checks: [{ name: "python3 -B -m unittest", ok: true, passed: 1 }],
      changed_tests: ["test_calc.py"],
      summary: "The goal demands it.",
      branch: branch ?? null,
      cost_usd: run.report.cost_usd,
      actions: ["accept", ...(branch ? ["merge"] : []), "resume", "discard"],
      files: [
        {
          path: "test_calc.py",
          test: true,
          added: 1,
          removed: 1,
          patch: expect.stringContaining('+        self.assertEqual(calc.add(2, 3), "5")'),
        },
        { path: 'a "b" é.txt', change: "added", added: 1, not_shown: null },
        { path: "calc.py", test: false },
        { path: "notes.txt", change: "deleted", added: 0, removed: 12 },
      ],
    });
    expect(review.cost_usd).toBeGreaterThan(0);
  },
);

test("secrets are masked, even for a goal in yolo, and a secret file has no diff", async (context) => {
  const script = round('echo "# $(cat .env)" > made; echo MORE=1 >> .env', `The token is ${SECRET}.`);
  const { goal, show } = await repository(context, script, { "app/.env": `API_TOKEN=${SECRET}\n` });
  const review = await show(await goal());
  expect(JSON.stringify(review)).not.toContain(SECRET);
  expect(review.files).toMatchObject([
    { path: ".env", not_shown: "secret", patch: "" },
    { path: "made", added: 1 },
  ]);
});

test("a secret in the goal's text is in no event, commit, log or branch name, not even in part", async (context) => {
  needs(context, "bwrap");
  const { goal, sh, events, setup, accept } = await repository(context, round("touch made"), {
    "app/.env": `API_TOKEN=${SECRET}\n`,
  });
  const text = `${"a".repeat(58)}/${SECRET} is the address`;
  const { session } = await goal({ goal: text, branch: "work" }, { mode: "auto" });
  const name = await freshBranchName(await setup(), `Use ${SECRET}`);
  const answers = [await accept({}), await accept({ id: "none" }).catch(({ message }) => message)];
  const written = [
    JSON.stringify([events, answers]),
    sh(`git log work; cat '${session}' ~/.local/share/pi2/goals/*/*/*.json`),
    name,
  ].join("\n");
  expect(written).toContain("REDACTED");
  expect(written.toLowerCase()).not.toContain("made-up");
});

test("one huge file does not hide the diff of the others", async (context) => {
  const { goal, show } = await repository(context, round("seq 400000 > big; echo yes > made"));
  const { files } = await show(await goal({ branch: "work" }));
  expect(files).toMatchObject([
    { path: "big", not_shown: "too_large" },
    { path: "made", added: 1, not_shown: null },
  ]);
});

test.for([undefined, "work"])(
  "a running goal shows what there is so far, and cannot be discarded (branch: %s)",
  async (branch, context) => {
    let seen;
    const look = async ({ events, show, discard }) => {
      const run = { id: events.find(({ type }) => type === "goal_start").id, kind: "goal", session: "" };
      seen = [await show(run), await discard({ ...run, state: "running" }).catch(({ message }) => message)];
      return bash("touch made");
    };
    const { goal } = await repository(context, [bash("echo half > half.txt"), look]);
    expect((await goal({ branch })).report.outcome).toBe("done");
    expect(seen[0]).toMatchObject({
      state: "running",
      actions: [],
      files: [{ path: "half.txt", added: 1 }],
      checks: [{ ok: false }],
    });
    expect(seen[1]).toContain("pi2 stop");
  },
);

test("a goal that stopped short shows the work that it could not commit, and what was refused", async (context) => {
  const script = [
    bash("echo half > half.txt"),
    call("read_file", { path: "notes.txt" }),
    call("report_blocked", { reason: "I need the notes." }),
  ];
  const { goal, show } = await repository(context, script);
  const review = await show(await goal({ branch: "work" }, { deny: ["read(notes.txt)"] }));
  expect(review).toMatchObject({
    state: "blocked",
    kept: ["work-unmerged"],
    summary: "I need the notes.",
    refused: [{ tool: "read_file" }],
  });
  expect(pathsOf(review)).toEqual(["half.txt"]);
});

test("old goals stay while they await something, and the others can still be shown and discarded", async (context) => {
  const script = [...round("touch made"), ...round("touch made"), "No.", ...round("echo yes > made")];
  const { goal, show, sh, left, merge, discard } = await repository(context, script);
  const runs = {
    unmerged: await goal({ branch: "one" }),
    merged: await goal({ branch: "two" }),
    stopped: await goal({ branch: "three", max_turns: 1 }),
    inPlace: await goal(),
  };
  sh("mv made ..");
  await merge(runs.merged);
  sh("git reset -q --hard HEAD^; mv ../made .; cd ~/.local/share/pi2/goals/*; for n in $(seq 20); do mkdir 9$n; done");
  await goal({ until: ["false"], branch: "four", max_turns: 1 });
  expect(Object.keys(runs).filter((name) => left().includes(runs[name].id))).toEqual(["unmerged", "stopped"]);
  expect(await show(runs.merged)).toMatchObject({ state: "done", branch: "two", files: [{ path: "made" }] });
  expect(await show(runs.inPlace)).toMatchObject({
    files: [{ patch: expect.stringContaining("+yes") }],
    actions: ["discard"],
  });
  await discard(runs.inPlace);
  expect(sh("git status --short")).toBe("");
});

test("a detached conversation shows and discards only its own turns", async (context) => {
  const write = (path) => [call("write_file", { path, content: "x\n" }), `Wrote ${path}.`];
  const { open, show, discard, sh } = await repository(context, ["before", "one", "two", "after"].flatMap(write));
  const session = await open();
  const now = () => new Promise((resolve) => setTimeout(() => resolve(new Date().toISOString()), 3));
  await session.say("Before");
  const started_at = await now();
  await session.say("One");
  sh("echo mine >> notes.txt; git commit -qm Mine notes.txt");
  await session.say("Two");
  const run = { id: "ab", kind: "session", session: session.file, state: "done", started_at, updated_at: await now() };
  await now();
  await session.say("After");
  const review = await show(run);
  expect(review).toMatchObject({
    request: "One",
    messages: ["Two"],
    summary: "Wrote two.",
    rounds: null,
    actions: ["discard"],
  });
  expect(pathsOf(review)).toEqual(["one", "two"]);
  await discard(run);
  expect(sh("git status --short")).toBe("?? after\n?? before");
});
