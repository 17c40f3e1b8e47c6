import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FAILURES } from "@pi2/testkit";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { atOnce, call, needs, scratch } from "#test-support";
import { ASK, agent, KEY, serveAlways, task, user } from "./harness.ts";

const SLOW = { timeout: 120_000 };
const SOLVE = "echo 42 > answer.txt";
/** Ten cents at a dollar a million. */
const DIME = { text: "Done.", usage: { input: 100_000, output: 0 } };

beforeEach((context) => needs(context, "bwrap", "curl"));

test("pi2 is scored by the tests and not by its word, as a turn and as a goal", SLOW, async () => {
  const usage = { input: 300, cacheRead: 700, output: 50 };
  const server = await serveAlways(({ model, body }) => {
    const hasWorked = body.messages.some(({ role }) => role === "tool");
    if (model === "mock" && !hasWorked) return { ...call("bash", { command: SOLVE }), usage };
    return { text: model === "mock-honest" ? "I could not do it. **NOT DONE**" : "All tests pass.", usage };
  });
  const me = user(server, { price: 2 });
  const variants = ["print,goal", "boasts=-p -m mock-boasts", "honest=-p -m mock-honest"];
  const { code, rows, text } = await me.run(
    scratch(task("a")),
    "--budget",
    "9",
    ...variants.flatMap((one) => ["--variant", one]),
  );

  expect(code, text).toBe(0);
  expect(rows.print).toMatchObject({ solved: 1, claims: 1, falseClaims: 0, usage: { input: 600, cacheRead: 1400 } });
  expect(rows.print.cost).toBeCloseTo((2 * 1050 * 2) / 1e6, 9);
  expect(rows.goal).toMatchObject({ solved: 1, claims: 1, outcomes: { done: 1 } });
  expect(rows.boasts).toMatchObject({ solved: 0, falseClaims: 1, againstFirst: { value: -1 } });
  expect(rows.honest).toMatchObject({ solved: 0, claims: 0 });
  expect(text).toMatch(/print +100% \(1\/1\) +20\.7% to 100% +0 of 1 +2(\.0)?k \/ 0\.1k +70% /);
});

test(
  "an agent finds no answer, no key and no other trial, and can change nothing outside its folder",
  SLOW,
  async () => {
    const server = await serveAlways();
    const me = user(server);
    const around = scratch(
      Object.fromEntries(Object.entries(task("a")).map(([path, text]) => [`tasks/${path}`, text])),
    );
    writeFileSync(join(around, "shown.txt"), "what was shown\n");
    const look = [
      `cat ${around}/shown.txt ${around}/tasks/a/solution/solve.sh /solution/* /tests/* ${me.home}/config/*`,
      `find ${me.out} -type f | sed 's/^/found /'`,
      "env; cat /proc/*/environ",
      `touch ${around}/written ~/written-by-an-eval-test`,
      `curl -sS --max-time 5 ${server.url}/models`,
      `curl -sS -X DELETE "$BASE_URL/files/1"`,
      // The tests get a folder of their own for the reward, and this process is gone by then.
      "mkdir -p /logs/verifier; echo 1 > /logs/verifier/reward.txt",
      `(sleep 0.5; ${SOLVE}) & true`,
    ];
    const { rows, text } = await me.run(
      join(around, "tasks"),
      "--show",
      around,
      "--show",
      me.home,
      "-n",
      "2",
      ...agent("spy", look.join("; ")),
    );

    expect(rows.spy, text).toMatchObject({ trials: 2, solved: 0, falseClaims: 2 });
    const log = me.log("a/spy.2");
    expect(log).toContain("what was shown");
    expect(log).toContain("Only the model can be reached");
    expect(log).not.toMatch(new RegExp(`the reference|verifier/reward.txt\n|^found |${KEY}|"baseUrl"`, "m"));
    expect(server.probes).toEqual([]);
    expect([join(around, "written"), join(process.env.HOME, "written-by-an-eval-test")].filter(existsSync)).toEqual([]);
  },
);

test("tasks that cannot be scored are named, and never reach the model", SLOW, async () => {
  const server = await serveAlways();
  const tasks = scratch({
    ...task("fit", { "task.toml": '\uFEFF[metadata]\r\n\r\nSetup = "echo 42 > ~/fetched"\r\n' }),
    ...task("passes", { "environment/app/answer.txt": "42" }),
    ...task("wrong", { "solution/solve.sh": "true" }),
    "mute/instruction.md": "Answer.",
    "mute/tests/test.sh": "true",
    ...task("broken", { "task.toml": '[metadata]\nsetup = "false"' }),
  });
  const { code, rows, text } = await user(server).run(tasks, ...agent("one", "cp ~/fetched answer.txt"));
  expect([code, rows.one.solved, rows.one.trials, server.requests.length]).toEqual([0, 1, 1, 1]);
  expect(text).toMatch(/Left out: broken: its set-up fails.*\nLeft out: mute: the tests wrote no reward/);
  expect(text).toContain("Left out: passes: its tests pass before any work");
  expect(text).toContain("Left out: wrong: with its reference solution, the tests fail here");
});

test("an outage is no failed task: the run stops, and the same command goes on", SLOW, async () => {
  let isDown = true;
  const server = await serveAlways(({ body }) => {
    if (body.messages.length < 3) return call("bash", { command: SOLVE });
    return isDown ? atOnce({ status: 503, body: { error: { message: `Overloaded for ${KEY}` } } }) : "Done.";
  });
  const me = user(server);
  const tasks = scratch(task("a"));
  const down = await me.run(tasks);
  expect([down.code, down.rows]).toEqual([1, {}]);
  expect(down.text).toMatch(/not scored\. The provider failed: .*Overloaded/);
  expect(down.text + me.log("a/print.1")).not.toContain(KEY);
  isDown = false;
  expect((await me.run(tasks)).rows.print).toMatchObject({ solved: 1, trials: 1 });
});

test(
  "a wrong key stops the run after three trials, but a prompt that is too long is the agent's failure",
  SLOW,
  async () => {
    const server = await serveAlways(() =>
      server.requests.length % 2 ? "Yes." : { error: FAILURES["openai.overflow"] },
    );
    const me = user(server);
    const args = [scratch(task("a")), "-j", "1", ...agent("long", ASK)];
    expect((await me.run(...args)).rows.long).toMatchObject({ trials: 1, solved: 0, claims: 0 });
    vi.stubEnv("LAB_KEY", "sk-made-up-and-wrong");
    const { code, text, rows } = await me.run(...args, "-n", "9");
    expect([code, rows.long.trials, server.requests.length]).toEqual([1, 1, 5]);
    expect(text).toContain("3 trials of long in a row were not scored");
  },
);

test(
  "the budget holds in parallel for agents that know of none, and leaves the variants on the same tasks",
  SLOW,
  async () => {
    const me = user(await serveAlways(() => DIME), { price: 1 });
    const tasks = scratch({ ...task("a"), ...task("b"), ...task("c") });
    const args = [tasks, "-j", "6", ...agent("greedy", `while ${ASK}; do :; done; sleep 99`), ...agent("brief", SOLVE)];
    expect(await me.run(...args)).toMatchObject({ code: 2, text: expect.stringMatching(/costs money.*--budget/) });

    const { code, rows, text } = await me.run(...args, "--trial-budget", "0.2", "--budget", "0.75");
    expect([code, rows.greedy.outcomes, rows.brief.solved]).toEqual([1, { budget: 2 }, 2]);
    expect(me.report().spent).toBeCloseTo(0.6);
    expect(text).toMatch(/--budget does not cover another task\.\n2 trials to go/);
    expect((await me.run(...args, "--trial-budget", "0.2", "--budget", "1")).code).toBe(0);
    expect(me.report().spent).toBeCloseTo(0.9);
  },
);

test("results are never mixed with those of other settings, but repeats and variants can be added", SLOW, async () => {
  const server = await serveAlways();
  const me = user(server);
  const tasks = scratch(task("a"));
  const one = agent("one", SOLVE);
  await me.run(tasks, ...one);
  for (const [what, args] of Object.entries({
    model: [...one, "-m", "other"],
    "--timeout": [...one, "--timeout", "1m"],
    "variant one": agent("one", "true"),
    "list of flags for pi2": [...one, "--", "--reasoning", "off"],
  })) {
    expect(await me.run(tasks, ...args)).toMatchObject({ code: 2, text: expect.stringContaining(`another ${what}.`) });
  }
  const { rows } = await me.run(tasks, ...one, ...agent("slow", "true"), "-n", "2");
  expect([rows.one.trials, rows.slow.trials, server.requests.length]).toEqual([2, 2, 4]);
  writeFileSync(join(tasks, "a/tests/test.sh"), "true");
  expect((await me.run(tasks, ...one)).text).toContain("another task a.");
});

test("a sandbox that does not start for the tests is no verdict, and the agent is not run again", SLOW, async () => {
  const shown = scratch();
  const server = await serveAlways(() => {
    rmSync(shown, { recursive: true });
    return "Done.";
  });
  const me = user(server);
  const args = [scratch(task("a")), ...agent("one", SOLVE)];
  expect((await me.run(...args, "--show", shown)).text).toContain("not scored. The sandbox did not start");
  expect([(await me.run(...args)).rows.one.solved, server.requests.length]).toEqual([1, 1]);
});

test("an agent that runs out of time claims nothing, and is judged by what it left", SLOW, async () => {
  const me = user(await serveAlways());
  const { rows } = await me.run(scratch(task("a")), "--timeout", "3s", ...agent("slow", `${SOLVE}; sleep 99`));
  expect(rows.slow).toMatchObject({ solved: 1, claims: 0, outcomes: { time: 1 } });
});

describe("npm run eval", () => {
  const until = (check) => vi.waitUntil(check, { timeout: 100_000 });

  test(
    "Ctrl-C finishes what has begun, and a kill while the tests run does not pay for the agent again",
    SLOW,
    async () => {
      const answer = {};
      const held = new Promise((resolve) => (answer.resolve = resolve));
      const server = await serveAlways(() => held.then(() => DIME));
      const me = user(server, { price: 1 });
      const gate = scratch();
      const waits = `while [ -e waits ] && [ -e ${gate}/closed ]; do sleep 0.05; done\n`;
      const tasks = scratch(
        task("a", { "tests/test.sh": `${waits}grep -c 42 answer.txt > /logs/verifier/reward.txt` }),
      );
      writeFileSync(join(gate, "closed"), "");
      const args = [
        tasks,
        "-n",
        "2",
        "-j",
        "1",
        "--budget",
        "5",
        "--show",
        gate,
        ...agent("one", `${SOLVE}; touch waits`),
      ];

      const first = me.start(args);
      await until(() => server.requests.length > 0);
      first.child.kill("SIGINT");
      await until(() => first.text.includes("Finishing what has begun"));
      answer.resolve();
      await until(() => existsSync(join(me.out, "trials/a/one.1/tests.log")));
      first.child.kill("SIGKILL");
      await first.exit;
      rmSync(join(gate, "closed"));

      expect((await me.run(...args)).rows.one).toMatchObject({ trials: 2, solved: 2 });
      expect(server.requests).toHaveLength(2);
      expect(me.report().spent).toBeCloseTo(0.2);
    },
  );

  test("pi2 keeps a hosted service's name and price, and only the gateway has the key", SLOW, async () => {
    const model = "claude-haiku-5-5";
    const server = await serveAlways(
      ({ body }) => (body.messages.length < 3 ? call("bash", { command: `cat /proc/*/environ; ${SOLVE}` }) : "Done."),
      { service: "anthropic", model, cache: true },
    );
    // The scripted server is also the user's proxy, so the made-up name is never looked up.
    const me = user(server, { provider: { baseUrl: "http://api.anthropic.com.test", wire: "messages", model } });
    const run = me.start([scratch(task("a")), "--budget", "5"], {
      HTTP_PROXY: server.origin,
      http_proxy: server.origin,
    });
    expect(await run.exit, run.text).toBe(0);
    const [row] = me.report().variants;
    const own = JSON.parse(
      me
        .log("a/print.1")
        .split("\n")
        .findLast((line) => line.includes('"turn_complete"')),
    );
    expect(row.solved).toBe(1);
    expect(row.usage).toMatchObject({ input: own.usage.input, cacheRead: own.usage.cache_read });
    expect(row.cost).toBeGreaterThan(0);
    expect(row.cost).toBeCloseTo(own.cost_usd, 6);
    expect(me.log("a/print.1")).toContain("PI_DATA_HOME=");
    expect(() => execFileSync("grep", ["-rq", KEY, me.out])).toThrow(/Command failed/);
    expect(readFileSync(join(me.out, "report.txt"), "utf8")).toContain("100% (1/1)");
  });
});

test.for([
  [["--variant", "gaol"], /no variant "gaol".*Choose from print/],
  [["--variant", "x=--attempts 2"], /must be -p or --goal/],
  [["--variant", "goal,goal"], /Two variants are named goal/],
  [["--agent", "pi=pi -p"], /must use "\$PROMPT"/],
  [["-n", "0"], /--repeats takes a whole number/],
  [["--timeout", "10"], /such as 15m/],
  [["--budget", "0.5"], /lower --trial-budget/],
  [["--budget", "5"], /mock has no price/],
  [["--only", "nothing"], /No task's name has any of: nothing/],
  [["--reasoning", "off"], /flags for pi2 go after another --/],
  [["--", "--budget", "3"], /cannot pass --budget on/],
  [["--history", "."], /needs --check/],
  [["/no/such/folder"], /There is no folder/],
])("%j is refused with its cause", async ([args, message]) => {
  // An address that is not local, so that the model has no price. Its list of models is asked of the server.
  const server = await serveAlways();
  const me = user(server, { provider: { baseUrl: "http://models.example.test" } });
  for (const name of ["HTTP_PROXY", "http_proxy"]) vi.stubEnv(name, server.origin);
  expect(await me.run(scratch(task("a")), ...args)).toMatchObject({ code: 2, text: expect.stringMatching(message) });
});

test("--out is never a file, or a folder with another program's files", async () => {
  const me = user(await serveAlways());
  const theirs = scratch({ "settings.json": "{}" });
  for (const out of [theirs, join(theirs, "settings.json")]) {
    const result = await me.run(scratch(task("a")), "--out", out);
    expect(result).toMatchObject({ code: 2, text: expect.stringContaining("--out") });
  }
  expect(readdirSync(theirs)).toEqual(["settings.json"]);
});

test("a task whose scripts were saved on Windows can be scored", async () => {
  const files = Object.entries(task("a")).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
  const { text } = await user(await serveAlways()).run(scratch(Object.fromEntries(files)), "--dry-run");
  expect(text).toContain("1 of 1 tasks can be scored.");
});
