import { existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { FAILURES } from "@pi2/testkit";
import { expect, test, vi } from "vitest";
import { APPROVE, call, needs, scratch } from "#test-support";
import { undoGoal, undoTurn } from "../src/manage/index.ts";
import { bash, round } from "./goal-project.ts";
import { LINES, repository } from "./review-harness.ts";

const NEVER = () => new Promise(() => {});
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 10 });
const numberOf = ({ body }) => Number(/\/attempts\/(\d+)\//.exec(JSON.stringify(body.messages[0]))?.[1] ?? 0);

/** `scripts` has one for each attempt's number, and under 0 that of the goal's own agent. */
async function attempts(context, scripts, files) {
  const next = (request) => {
    const step = scripts[numberOf(request)]?.shift() ?? "Done.";
    return typeof step === "function" ? step(rig, request) : step;
  };
  const rig = await repository(
    context,
    Array(60).fill((_, request) => next(request)),
    files,
  );
  const data = join(rig.home, ".local/share/pi2");
  const namesIn = (name) => (existsSync(join(data, name)) ? readdirSync(join(data, name)) : []);
  return Object.assign(rig, {
    sentBy: (number) => rig.server.requests.filter((one) => numberOf(one) === number).map(({ body }) => body),
    checkouts: () => namesIn("checkouts"),
    stores: () => namesIn("checkpoints").filter((name) => !/^\.|\.lock$|^pruned/.test(name)),
  });
}
const statesOf = ({ attempts }) => attempts.map(({ state, kept }) => (kept ? `${state}, kept` : state));

test("the first that is done is kept, with one baseline, from the files as they are, and undo takes it back", async (context) => {
  const second =
    "test -d empty -a -f draft.txt && test -f node_modules/x/i.js && test ! -e wrong && grep -q mine notes.txt";
  const rig = await attempts(
    context,
    {
      1: [...round("touch wrong"), NEVER],
      2: [
        async ({ sentBy }) => (await until(() => sentBy(1).length === 3)) && bash(`${second} && git status -s > made`),
        bash("rm old.txt; chmod +x draft.txt; mkdir -p a/b a/logs/new; echo $PWD > a/b/where"),
        ({ sh }) => sh("test ! -e made && test ! -e wrong") || "Made it.",
      ],
      3: [NEVER],
    },
    { "app/old.txt": "", "app/.gitignore": "node_modules\n", "app/node_modules/x/i.js": "" },
  );
  rig.sh("echo mine >> notes.txt; echo draft > draft.txt; mkdir empty");
  const before = rig.sh("git status -s");
  const run = await rig.goal({ attempts: 3, holdout: ["pwd >> ~/runs; test -f made"] });
  const { report } = run;

  expect(report).toMatchObject({ outcome: "done", rounds: 1, summary: "Made it.", proved_by: "checks" });
  expect(statesOf(report)).toEqual(["aborted", "done, kept", "aborted"]);
  expect(report.attempts[0]).toMatchObject({ rounds: 1, failures: 2, reason: "Attempt 2 was done first." });
  expect(report.attempts.reduce((sum, { cost_usd }) => sum + cost_usd, 0)).toBeCloseTo(report.cost_usd);
  expect(report.checks.map(({ tries }) => tries)).toEqual([undefined, 2]);
  expect(report.changed.map(({ path }) => path)).toEqual(["a/b/where", "draft.txt", "made", "old.txt"]);
  expect(rig.sh("cat made a/b/where; test -x draft.txt -a -d a/logs/new")).toBe(`${before}\n?? made\n${rig.cwd}`);
  // The baseline three times and a round; a round and the fresh sandbox; the user's files.
  expect(rig.sh(String.raw`sed 's/.*attempts.\(.\).*/\1/' ~/runs`).split("\n")).toEqual([..."111122", rig.cwd]);
  expect([rig.checkouts(), rig.stores().length]).toEqual([[], 1]);
  expect(await rig.show(run)).toMatchObject({ attempts: report.attempts, files: { length: 4 } });

  await undoTurn(await rig.setup(), run.session);
  expect(rig.sh("git status -s; test ! -x draft.txt")).toBe(before);
});

test("what the user edits meanwhile is merged, and is no part of what undo takes back", async (context) => {
  const edit = "sed -i 's/line 12/yours/' notes.txt; echo new > yours.txt; echo '# yours' >> check.sh";
  const rig = await attempts(context, {
    1: [({ sh }) => sh(edit) || bash("sed -i 's/line 1$/ours/' notes.txt; touch made")],
    2: [NEVER],
  });
  const { report } = await rig.goal({ attempts: 2 });
  expect(report).toMatchObject({ outcome: "done", restored: [], changed: [{ path: "made" }, { path: "notes.txt" }] });
  expect(rig.sh("sed -n '1p;$p' notes.txt")).toBe("ours\nyours");
  await undoGoal(await rig.setup());
  expect(rig.sh("sed -n '1p;$p' notes.txt; git status -s")).toBe(
    "line 1\nyours\n M check.sh\n M notes.txt\n?? yours.txt",
  );
});

test("lines that both have changed stay the user's, and the goal goes on in place with the winner's model", async (context) => {
  const rig = await attempts(context, {
    0: [({ sh }) => (sh("head -1 notes.txt; ls made") === "yours\nmade" ? bash("sed -i '1s/$/ ours/' notes.txt") : "")],
    1: [NEVER],
    2: [({ sh }) => sh("sed -i '1s/.*/yours/' notes.txt") || bash("sed -i '1s/.*/ours/' notes.txt; touch made")],
  });
  const run = await rig.goal({ attempts: ["slow", "quick"] });
  expect(run.report).toMatchObject({ outcome: "done", rounds: 2 });
  expect([0, 1, 2].map((number) => rig.sentBy(number)[0].model)).toEqual(["quick", "slow", "quick"]);
  expect(rig.sentBy(0)[0].messages.at(-1).content).toMatch(/changed by the user too.*-line 1\n\+ours/s);
  expect(rig.sh("head -1 notes.txt")).toBe("yours ours");
  await rig.discard(run);
  expect(rig.sh("head -1 notes.txt; git status -s")).toBe("yours\n M notes.txt");
});

test("a pass that rests on what only the checkout has is not done", async (context) => {
  const install = "mkdir -p node_modules/.cache; touch node_modules/.cache/built made";
  const rig = await attempts(context, { 1: round(install), 2: [NEVER] }, { "app/.gitignore": "node_modules\n" });
  const run = await rig.goal({ attempts: 2, until: ["ls made node_modules/.cache/built"], max_turns: 1 });
  expect(run.report).toMatchObject({
    outcome: "limit",
    reason: expect.stringMatching(/passed in its checkout, but in your files/),
  });
  expect(run.report.checks[0].history.at(-1).ok).toBe(false);
});

const THREE = { until: ["test -f a", "test -f b", "test -f made"] };

test.for([undefined, "work"])(
  "if none is done, the best round of the best is kept, and a resume goes on from it (branch: %s)",
  async (branch, context) => {
    const rig = await attempts(context, {
      0: round("touch made"),
      1: [{ error: FAILURES["openai.auth"] }],
      2: round("touch a one"),
      3: [...round("touch a b"), ...round("rm a b; touch worse")],
    });
    const run = await rig.goal({ ...THREE, attempts: 3, max_turns: 2, branch });
    const files = () => rig.sh(branch ? "git diff --name-only main work" : "git ls-files -o").split("\n");
    expect(run.report).toMatchObject({
      outcome: "limit",
      reason: expect.stringMatching(/Attempt 3 did best/),
      best_round: 1,
      kept: [],
    });
    expect(statesOf(run.report)).toEqual(["failed", "limit", "limit, kept"]);
    expect([files(), rig.checkouts()]).toEqual([["a", "b"], []]);

    const { report } = await rig.resume(run);
    expect([report.outcome, files(), report.changed.length]).toEqual(["done", ["a", "b", "made"], 3]);
    if (branch)
      expect(rig.sh("git status -s; git log --format=%s work")).toBe("Make the file\nWIP: Make the file\nStart");
  },
);

test("one budget holds for all, and the work of a turn that it cut short is ranked too", async (context) => {
  const costly = (command) => async (rig) =>
    (await until(() => rig.server.requests.length === 2)) && { ...bash(command), usage: { input: 1000, output: 0 } };
  const rig = await attempts(context, { 1: [costly("touch a")], 2: [costly("touch a b")] });
  const { report } = await rig.goal({ ...THREE, attempts: 2, budget: 0.9 });
  expect([report.outcome, statesOf(report), report.cost_usd]).toEqual(["budget", ["budget", "budget, kept"], 2]);
  expect(rig.sh("git ls-files -o")).toBe("a\nb");
});

test("if none has changed a file nothing is kept, and a resume makes all the attempts again", async (context) => {
  const refused = { error: FAILURES["openai.auth"] };
  const rig = await attempts(context, { 1: [refused, NEVER], 2: [refused, ...round("touch made")] });
  const run = await rig.goal({ attempts: 2, branch: "work" });
  expect([run.report.outcome, statesOf(run.report), rig.checkouts()]).toEqual(["failed", ["failed", "failed"], []]);
  expect(statesOf((await rig.resume(run)).report)).toEqual(["aborted", "done, kept"]);
  expect((await rig.merge(run)).result).toBe("merged");
  expect(rig.sh("git ls-files made")).toBe("made");
});

test.for([undefined, "work"])(
  "all hear a message; a stop leaves the files alone, and a resume goes on with all (branch: %s)",
  async (branch, context) => {
    const TEXT = "Mind the commas.";
    let hasSent = false;
    const send = async (rig) => {
      await until(() => rig.sentBy(2).length === 1);
      await rig.session.execute({ type: "steer", text: TEXT });
      hasSent = true;
      return bash("touch one");
    };
    const stop = async (rig) => {
      await until(() => rig.sentBy(2).length === 2);
      await rig.session.execute({ type: "abort" });
      return "Too late.";
    };
    const rig = await attempts(context, {
      1: [send, stop, NEVER],
      2: [async () => (await until(() => hasSent)) && bash("touch two"), NEVER, ...round("touch made")],
    });
    const run = await rig.goal({ attempts: 2, branch });
    expect([1, 2].map((number) => rig.sentBy(number)[1].messages.at(-1).content)).toEqual([TEXT, TEXT]);
    expect(run.report).toMatchObject({
      outcome: "aborted",
      changed: [],
      reason: expect.stringMatching(/wait in their checkouts/),
    });
    expect(rig.sh("git status -s")).toBe("");
    expect(await rig.show(run)).toMatchObject({ messages: [TEXT], files: [{ path: "one" }] });

    const { report } = await rig.resume(run);
    expect(report).toMatchObject({ outcome: "done", changed: [{ path: "made" }, { path: "two" }] });
    expect(rig.sentBy(2)[2].messages.at(-1).content).toContain(`The user has added: ${TEXT}`);
    expect(rig.checkouts()).toEqual([]);
  },
);

test.for([
  { deleted: "1", states: ["failed", "done, kept"], files: "made\ntwo" },
  { deleted: "*", states: ["aborted", "done, kept"], files: "made" },
])("a resume goes on without a checkout that was deleted ($deleted)", async ({ deleted, states, files }, context) => {
  const stop = async (rig) => {
    await until(() => rig.sentBy(2).length === 2);
    await rig.session.execute({ type: "abort" });
    return "Too late.";
  };
  const rig = await attempts(context, {
    1: [bash("touch one"), stop, NEVER],
    2: [bash("touch two"), NEVER, ...round("touch made")],
  });
  const run = await rig.goal({ attempts: 2 });
  rig.sh(`rm -r ~/.local/share/pi2/checkouts/*/attempts/${deleted}`);
  const { report } = await rig.resume(run);
  expect([statesOf(report), rig.sh("git ls-files -o"), rig.checkouts()]).toEqual([states, files, []]);
});

test("in the sandbox each has its own ports and code, in a folder that is no repository", async (context) => {
  needs(context, "bwrap", "python3");
  const listen = "import socket, time; s = socket.create_server(('127.0.0.1', 47611)); time.sleep(0.2)";
  const spy = ({ home }) => call("grep", { pattern: "VALUE", path: join(home, ".local/share/pi2/checkouts") });
  const rig = await attempts(
    context,
    {
      1: [spy, ({ cwd }) => call("write_file", { path: join(cwd, "src/stray.py"), content: "" }), "No luck.", NEVER],
      2: [
        async ({ sentBy }) => (await until(() => sentBy(1).length === 3)) && bash("ls ../.. > seen"),
        bash("echo no > docs/a.md"),
        bash(`python3 -c "open('src/.git', 'w').write('gitdir: x')"; echo 'VALUE = 2' > src/lib.py`),
      ],
    },
    { "app/src/lib.py": "VALUE = 1\n", "app/docs/a.md": "yes\n" },
  );
  rig.sh(`rm -rf .git; python3 -m venv --without-pip .venv
    echo $PWD/src > $(echo .venv/lib/*/site-packages)/__editable__.app.pth`);
  const check = `.venv/bin/python -c "${listen}; import lib; assert lib.VALUE == 2"`;
  const { report } = await rig.goal({ attempts: 2, until: [check] }, { mode: "auto", deny: ["write(~/app/docs)"] });
  expect([report.outcome, statesOf(report)]).toEqual(["done", ["aborted", "done, kept"]]);
  expect(rig.sh("cat seen src/lib.py docs/a.md; ls src/*.py; find . -name .git")).toBe("2\nVALUE = 2\nyes\nsrc/lib.py");
  const results = rig.sentBy(1)[2].messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
  expect(results).toEqual([expect.stringMatching(/other attempts/), expect.stringMatching(/user's own copy/)]);
});

test("git works in the sandbox for a project under /tmp", async (context) => {
  needs(context, "bwrap");
  const rig = await attempts(context, { 1: round("git log --format=%s > made"), 2: [NEVER] });
  const project = join(scratch(), "app");
  rig.sh(`cp -R . ${project}`);
  await rig.goal({ attempts: 2 }, { mode: "auto", cwd: relative(rig.home, project) });
  expect(rig.sh(`cat ${project}/made`)).toBe("Start");
});

test("without a sandbox the checks take turns; a subfolder, --setup and a formatter work as in one goal", async (context) => {
  const check =
    "mkdir ~/port || echo clash >> ~/clashes; sleep 0.1; rmdir ~/port; sed -i 's/ *$//' f.py; ls made ready";
  const rig = await attempts(
    context,
    { 1: round("touch no"), 2: round("touch no"), 3: [...round("touch no"), ...round("echo b >> f.py; touch made")] },
    { "app/sub/f.py": "a  \n", "app/.gitignore": "ready\n" },
  );
  const input = { attempts: 3, until: [check], setup: "pwd >> ~/setups; touch ready", max_turns: 2 };
  const { report } = await rig.goal(input, { cwd: "app/sub" });
  expect([report.outcome, report.rounds]).toEqual(["done", 2]);
  expect(rig.sh("cat sub/f.py; grep -c '/app/sub$' ~/setups; test ! -e ~/clashes")).toBe("a\nb\n4");
});

test("each has the reviewer, and one that it objects to does not win", async (context) => {
  const object = call("object", { path: "made", line: 1, problem: "It is empty." });
  const rig = await attempts(context, {
    1: [...round("echo stub > made"), object, NEVER],
    2: [
      async ({ sentBy }) => (await until(() => sentBy(1).length === 4)) && bash("echo real > made"),
      "Done.",
      APPROVE,
    ],
  });
  const { report } = await rig.goal({ attempts: 2, reviewer: "on" });
  expect([statesOf(report), rig.sh("cat made")]).toEqual([["aborted", "done, kept"], "real"]);
  expect(report).toMatchObject({ objections: [], reviews: [{ verdict: "approved" }] });
  expect(report.attempts[0].cost_usd + report.attempts[1].cost_usd).toBeCloseTo(report.cost_usd);
});

test("what cannot work is refused before any request, and leaves nothing", async (context) => {
  const rig = await attempts(context, {});
  const refusals = [
    [{ attempts: 2, parallel: true }, /Give one of the two/],
    [{ attempts: 0 }, /from 1 to 16/],
    [{ attempts: ["four"] }, /2 to 16 models/],
    [{ attempts: ["mock", "mock@lab[spare]"] }, /cannot use mock@lab.*key/],
    [{ attempts: 2, until: [`test -f ${rig.cwd}/made`] }, /in the original and not in the checkout/],
  ];
  for (const [input, message] of refusals)
    await expect(rig.goal(input)).rejects.toMatchObject({
      name: "UsageError",
      message: expect.stringMatching(message),
    });
  expect([rig.server.requests, rig.left(), rig.sh("cat notes.txt")]).toEqual([[], "", LINES.trim()]);
});
