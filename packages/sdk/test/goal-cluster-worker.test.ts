// A cluster's goal without Temporal: the driver hands its jobs straight to two workers that share only a remote.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { RemoteDriver } from "@pi2/goal/workflow";
import { expect, onTestFinished, test } from "vitest";
import { call, scratch, serve } from "#test-support";
import { ClusterWorker } from "../src/cluster/worker.ts";
import { createSession } from "../src/index.ts";

const machine = (files) => {
  const home = scratch(files);
  return { cwd: home, env: { HOME: home, PATH: process.env.PATH } };
};

/** `around` gets each job as a function that does it on the next worker, and its name and request. */
async function setUp(files, model, around = (job) => job()) {
  const reply = ({ body: { messages } }) =>
    messages.at(-1).role === "tool" ? "Done." : model(JSON.stringify(messages));
  const server = await serve(Array(30).fill(reply));
  const open = () => ClusterWorker.open({ ...machine(), endpoint: server.url, model: "mock", mode: "yolo" });
  const workers = [await open(), await open()];
  onTestFinished(() => Promise.all(workers.map((worker) => worker.close())).then(() => {}));
  const jobContext = { signal: new AbortController().signal, onRound() {}, spend() {}, stored: async () => {} };
  let turn = 0;
  const job = (name) => (request) =>
    around((given = request) => workers[turn++ % 2].run(name, structuredClone(given), jobContext), name, request);
  const jobs = new Proxy({}, { get: (_, name) => job(name) });

  let result;
  const cluster = {
    async start(_, state) {
      result = new RemoteDriver(structuredClone(state), jobs).run();
    },
    view: async () => ({ said: [] }),
    result: () => result,
    close: async () => {},
  };
  const { env } = machine();
  const [cwd, remote] = [scratch(files), join(scratch(), "remote.git")];
  const sh = (line) => execFileSync("sh", ["-ec", line], { cwd, env: { ...env, remote }, encoding: "utf8" }).trim();
  sh(`git init -q -b main; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm Start
    git init -q --bare "$remote"`);
  const session = async (options) => {
    const opened = await createSession({ cwd, env, mode: "yolo", unattended: true, ...options });
    onTestFinished(() => opened.close());
    return opened;
  };
  const own = await session({ goalCluster: { address: "cluster:1", remote, connect: async () => cluster } });
  const goal = async (until, more) =>
    (await own.execute({ type: "goal", goal: "Build", until, parallel: true, branch: "result", ...more })).report;
  return { goal, sh, session, cluster, remote };
}

const bash = (command) => call("bash", { command });

test("when every job runs twice, each task is merged once", async () => {
  let attempts = 0;
  const { goal, sh } = await setUp(
    { "PLAN.md": "- [ ] {a} A (files: a)\n- [ ] {b} B (needs: a)\n" },
    (text) => bash(text.includes("task, {a}") ? `echo ${++attempts} > a` : "git show HEAD:a > b; cat PLAN.md >> b"),
    (job) => job().then(() => job()),
  );
  expect(await goal(["cat a b"])).toMatchObject({ outcome: "done", rounds: 1 });
  expect(sh('cd "$remote"; git log --format=%s result; git for-each-ref --format="%(refname)"')).toBe(
    "B\nA\nStart\nrefs/heads/result",
  );
  expect(sh("git show result:b")).toMatch(/^2\n- \[x\] \{a\}.*\n- \[ \] \{b\}/);
});

test("the lead can bring back the best round, which another machine has checked", async () => {
  const { goal, sh } = await setUp({ "PLAN.md": "- [x] Old\n", good: "1" }, (text) =>
    text.includes("did better") ? call("restore_best_round") : bash("rm good; touch bad"),
  );
  expect(await goal(["test -f good", "test -f never"], { max_turns: 2 })).toMatchObject({
    outcome: "limit",
    changed: [],
  });
  expect(sh("git rev-list --count result")).toBe("3");
});

test("what setup leaves is not committed, and changes to tests are reported where they are allowed", async () => {
  const files = { "PLAN.md": "- [x] Old\n", "test/a.test.js": "// old\n" };
  const { goal } = await setUp(files, () => bash("cp installed a; echo '// new' > test/a.test.js"));
  expect(await goal(["cat installed a"], { setup: "touch installed", allow_test_changes: true })).toMatchObject({
    outcome: "done",
    changed: [{ path: "a" }, { path: "test/a.test.js" }],
    test_changes: expect.stringContaining("+// new"),
  });
});

test("a branch that someone else has made meanwhile stays, and only the command line resumes the goal", async () => {
  const { goal, sh, session } = await setUp({ "PLAN.md": "- [ ] {a} A\n" }, () => {
    sh(
      `git -c user.name=A -c user.email=a@example.com commit -qm Theirs --allow-empty; git push -q "$remote" main:result`,
    );
    return bash("touch a");
  });
  expect(await goal(["test -f a"])).toMatchObject({ outcome: "failed", reason: expect.stringContaining("rejected") });
  expect(sh('git -C "$remote" log -1 --format=%s result; git log -1 --format=%s result')).toBe("Theirs\nA");
  await expect((await session()).execute({ type: "resume_goal" })).rejects.toThrow("runs on a cluster");
});

test("the deny rules of the project's config hold on the workers", async () => {
  const files = {
    "PLAN.md": "- [ ] {a} A\n",
    ".pi2/config.yaml": 'permissions: { deny: ["write(b)", "no_such_tool"] }',
  };
  const calls = ["a", "b"].map((path) => ({ name: "write_file", input: { path, content: "" } }));
  const { goal } = await setUp(files, () => ({ calls }));
  expect(await goal(["test -f a"])).toMatchObject({ outcome: "done", changed: [{ path: "a" }] });
});

test.each([
  [{ subfolder: "../.." }, "leads out of the repository"],
  [{ start: "--help" }, "is not the id of a commit"],
])("a worker refuses a request with %j", async (change, message) => {
  const { goal } = await setUp({ a: "" }, undefined, (job, _, request) => job({ ...request, ...change }));
  await expect(goal(["false"])).rejects.toThrow(message);
});

test("a goal and a plan that would not fit in a cluster's messages are refused", async () => {
  const plan = Array.from({ length: 60 }, () => `- [ ] ${"word ".repeat(1900)}\n`).join("");
  let heard;
  const { goal } = await setUp({ "PLAN.md": plan }, (text) => {
    heard = text;
    return "I cannot.";
  });
  await expect(goal(["false"], { goal: "x".repeat(32_000) })).rejects.toThrow("on a cluster may have 32 kB");
  expect((await goal(["false"], { max_turns: 1 })).outcome).toBe("limit");
  expect(heard).toContain("the tasks may have 500 kB in all");
});

test("with no worker, a cancelled goal lets the terminal go; if it never had a baseline, it is then forgotten", async () => {
  const { session, cluster, remote } = await setUp({ a: "" });
  let [state, cancelled] = [];
  Object.assign(cluster, {
    async start(_, given) {
      state = structuredClone(given);
      await expect(own.execute({ type: "steer", text: "Also" })).rejects.toThrow("takes no messages");
      own.execute({ type: "abort" });
    },
    view: async () => undefined,
    result: () => new Promise(() => {}),
    cancel: async () => {
      cancelled = true;
    },
  });
  const notices = [];
  const goalCluster = { address: "cluster:1", remote, connect: async () => cluster, cancels: () => true };
  const own = await session({ goalCluster, onEvent: ({ message }) => message && notices.push(message) });
  await expect(own.execute({ type: "goal", goal: "Build", until: ["false"], parallel: true })).rejects.toThrow();
  expect([cancelled, notices.at(-1)]).toEqual([true, expect.stringContaining("ends as soon as a worker is there")]);

  cluster.result = async () => ({ ending: { outcome: "aborted", reason: "" }, state, said: [], delivered: false });
  expect((await own.execute({ type: "resume_goal" })).report.branch).toBeUndefined();
  await expect(own.execute({ type: "resume_goal" })).rejects.toThrow("has had no goal");
});
