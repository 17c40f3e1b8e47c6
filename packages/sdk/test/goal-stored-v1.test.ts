// Goes on from goals that pi2 0.1 left. `$HOME` in the fixtures stands for the home that they were written in.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { RemoteDriver } from "@pi2/goal/workflow";
import { expect, onTestFinished, test } from "vitest";
import { call, scratch } from "#test-support";
import { ClusterWorker } from "../src/cluster/worker.ts";
import { discardRun, readSetup, reviewRun } from "../src/manage/index.ts";
import { CONFIG, LAB, setUp } from "./harness.ts";

const V1 = join(import.meta.dirname, "../../goal/test/fixtures/v1");
const NAME = "20261226T101922491Z-ao4b49";

/** `prepare` is a script that makes the project. It has the fixture in $from, and the goal's checkouts in $checkouts. */
async function stored(kind, prepare, command, files = {}) {
  const replies = [call("bash", { command }), { text: "Done." }];
  const rig = await setUp(
    replies.map((reply) => ({ ...reply, usage: { input: 1000, output: 10 } })),
    { [CONFIG]: `${LAB[CONFIG]}pricing: { mock: { input: 1000, output: 0 } }`, ...files },
  );
  const [cwd, data] = [join(rig.home, "app"), join(rig.home, ".local/share/pi2")];
  const goal = join(data, "goals", createHash("sha256").update(cwd).digest("hex").slice(0, 16), NAME);
  const places = { goal, from: join(V1, kind), checkouts: join(data, "checkouts", NAME) };
  const env = { HOME: rig.home, PATH: process.env.PATH, ...places };
  const sh = (script) => execFileSync("sh", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  sh(`rm -r .git; git init -qb main; mkdir -p "$goal" "$checkouts"; cp -R "$from/goal/." "$goal"
    ${prepare}
    grep -rlF '$HOME' ~/.local | xargs sed -i "s#[$]HOME#$HOME#g"`);
  const resume = async (limits, options) => {
    const session = await rig.open({ mode: "yolo", unattended: true, ...options });
    return (await session.execute({ type: "resume_goal", ...limits })).report;
  };
  const run = { id: "ao4b49", kind: "goal", session: "" };
  return { ...rig, sh, resume, review: async (act) => act(await readSetup({ cwd, env }), run) };
}

const REPOSITORY = `git fetch -q --update-head-ok "$from/repository.bundle" 'refs/*:refs/*'; git reset -q --hard`;

test("a goal that was killed with files set aside goes on, and writes the report that 0.1 wrote", async () => {
  const { resume, home, sh } = await stored("sequential", "", "true", {
    "app/package.json": '{ "scripts": { "test": "node --test" } }\n',
    "app/sum.js": "module.exports = (a, b) => a + b;\n",
    "app/sum.test.js": readFileSync(join(V1, "sequential/goal/guard/originals/1")),
  });
  await resume({ report: "../report.json" });
  const read = (path) =>
    JSON.parse(
      readFileSync(path, "utf8")
        .replace(/"ms": \d+/g, '"ms": 0')
        .replaceAll(home, "$HOME"),
    );
  // The checkpoints, which say what has changed, are the session's and not among these fixtures.
  expect(read(join(home, "report.json"))).toMatchObject({ ...read(join(V1, "sequential/report.json")), changed: [] });
  expect(sh("cat node.config.json")).toBe("{}");
});

test("a parallel goal that was killed completes its merge, and saves the work in its checkout", async () => {
  const { resume, sh } = await stored(
    "parallel",
    `${REPOSITORY}; cp "$from/PLAN.md" .; touch installed; cp -R "$from/checkouts/." "$checkouts"`,
    "git show origin/pi2-task-b:b.txt > b.txt; echo whole >> b.txt",
  );
  expect(await resume()).toMatchObject({ outcome: "done", rounds: 1, kept: [], cost_usd: 5 });
  expect(sh("git log --format=%s; git branch; git ls-files; cat b.txt").split("\n")).toEqual([
    ...["Write b", "Write a", "Start", "* main"],
    ...["README.md", "a.txt", "b.txt", "half", "whole"],
  ]);
});

test("a goal on a branch that was killed goes on in its checkout", async () => {
  const { resume, sh } = await stored(
    "branch",
    `${REPOSITORY}; cp -R "$from/checkouts/." "$checkouts"; git clone -q --shared -b work . "$checkouts/branch/branch"
    touch "$checkouts/branch/branch/installed" "$checkouts/branch/branch/a.txt"`,
    "touch b.txt",
  );
  expect(await resume()).toMatchObject({ outcome: "done", rounds: 1, branch: "work", kept: [], cost_usd: 3 });
  expect(sh("git ls-tree --name-only work")).toBe("README.md\na.txt\nb.txt");
});

test("a goal on a branch that was killed can be shown and discarded", async () => {
  const { review, sh } = await stored(
    "branch",
    `${REPOSITORY}; cp -R "$from/checkouts/." "$checkouts"
    git switch -q work; echo a > a.txt; git add a.txt; git -c user.name=A -c user.email=a@example.com commit -qm A; git switch -q main`,
    "true",
  );
  expect(await review(reviewRun)).toMatchObject({
    state: "interrupted",
    request: "Write the files",
    checks: [{ name: "cat a.txt b.txt", ok: false }],
    files: [{ path: "a.txt", added: 1 }],
    cost_usd: 1,
  });
  expect(await review(discardRun)).toMatchObject({ discarded: true, branches: [{ name: "work" }] });
  expect(sh('git branch; ls "$goal/.." "$checkouts/.." 2>/dev/null || true')).toBe("* main");
});

test("a goal that stopped on a cluster goes on from its refs on the remote", async () => {
  const { resume, sh, server, sent } = await stored(
    "cluster",
    `git clone -q --mirror "$from/remote.bundle" ~/remote.git; git pull -q ~/remote.git main`,
    "echo whole > b.txt; echo > test/expected.txt; sed -i 's/\\[ ]/[x]/' PLAN.md",
  );
  const home = scratch();
  const env = { HOME: home, PATH: process.env.PATH };
  const clusterWorker = await ClusterWorker.open({ cwd: home, env, endpoint: server.url, model: "mock", mode: "yolo" });
  onTestFinished(() => clusterWorker.close());
  const jobContext = { signal: new AbortController().signal, onRound() {}, spend() {}, stored: async () => {} };
  const jobs = new Proxy(
    {},
    { get: (_, name) => (order) => clusterWorker.run(name, structuredClone(order), jobContext) },
  );
  const runs = new Map();
  const cluster = {
    start: async (id, state) => void runs.set(id, new RemoteDriver(structuredClone(state), jobs).run()),
    result: (id) => runs.get(id),
    view: async () => ({ said: [] }),
    close: async () => {},
  };
  expect(await resume({ max_turns: 2 }, { goalCluster: { connect: async () => cluster } })).toMatchObject({
    outcome: "done",
    rounds: 2,
    restored: [{ path: "test/expected.txt", round: 2 }],
    changed: [{ path: "a.txt" }, { path: "b.txt" }],
  });
  expect([...runs.keys()]).toEqual(["pi2-2026-12-26-5f3e389a-2"]);
  expect(JSON.stringify(sent())).toContain("The task b was not merged: grep whole b.txt failed");
  expect(sh("git -C ~/remote.git for-each-ref --format='%(refname)'")).toBe("refs/heads/main\nrefs/heads/work");
});
