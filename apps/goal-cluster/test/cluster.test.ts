import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "@pi2/testkit";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { call } from "#test-support";
import { shareCompiledCode } from "../../../scripts/compiled-code.mjs";
import { freePort, Rig, until } from "./rig.ts";
import { secureFront } from "./secure-front.ts";

const KEY = "sk-worker-0123456789abcdefghij";
const WORDS = "Words that only the transcript has.";
/** A dollar a reply. */
const USAGE = { input: 1000, output: 0 };
const CONFIG = { ".config/pi2/config.yaml": "pricing: { mock: { input: 1000, output: 0 } }" };

/** From the server's restart on, a ledger starts its history afresh every few replies. */
const SHORT_HISTORIES = "limit.historyCount.suggestContinueAsNew=25";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "pi2-cluster-")));
const rig = new Rig(join(import.meta.dirname, "../../.."), folder, shareCompiledCode);
const workers = [];
/** Each test says what the model does. It gets the task's id, how many results it has seen, and the request as text. */
let model;
let replies = 0;
let server;

async function reply({ body: { messages } }) {
  const text = JSON.stringify(messages);
  const results = messages.filter(({ role }) => role === "tool").length;
  const answer = await model(/your task, \{(\w+)\}/.exec(text)?.[1], results, text);
  replies++;
  return { ...(answer ?? { text: WORDS }), usage: USAGE };
}

const modelFlags = () => ["-e", server.url, "-m", "mock"];
const addWorker = async (...flags) => {
  const worker = await rig.startWorker(
    ["--slots", "2", ...modelFlags(), ...flags],
    rig.machine(CONFIG, { PI_API_KEY: KEY }),
  );
  workers.push(worker);
  return worker;
};

beforeAll(async () => {
  server = await startServer({ script: Array(1000).fill(reply) });
  await rig.startServer();
  await Promise.all([addWorker(), addWorker(), addWorker()]);
}, 300_000);

// A wait that runs out says nothing by itself.
beforeEach(({ onTestFailed }) =>
  onTestFailed(() => console.error(workers.map(({ ended: { seen } }) => seen.stdout + seen.stderr).join("\n"))),
);

afterAll(async () => {
  await rig.close();
  await server.close();
  rmSync(rig.folder, { recursive: true, force: true });
  expect(server.rejections).toEqual([]);
});

const planOf = (lines) => lines.map((line) => `- [ ] ${line}\n`).join("");
const write = (path, content = path) => call("write_file", { path, content });
const onCluster = (check, ...more) => [
  ...["--goal", "Build it", "--until", check, "--parallel"],
  ...["--cluster", rig.address, "--remote", "origin", "--branch", "result", ...more],
];
const reportOf = ({ stdout }) => JSON.parse(stdout.trim().split("\n").at(-1)).report;
const refsOf = async (project) => (await project.onRemote("for-each-ref", "--format=%(refname)")).split("\n");

/** Every payload in the history of a run and of its ledger. */
async function historyOf({ stdout, stderr }) {
  const [id] = /pi2-\d[\w-]+/.exec(stdout + stderr);
  const shown = await Promise.all(
    [id, `${id}-ledger`].map((name) => rig.temporal("workflow", "show", "-w", name, "-o", "json")),
  );
  return shown.join().replace(/"data": *"([\w+/=]+)"/g, (_, data) => Buffer.from(data, "base64").toString());
}

const hasRolledOver = async () => (await rig.temporal("workflow", "list")).includes("ContinuedAsNew");

/** The worker on which a command has made this file in its checkout. */
const workerWith = (name) =>
  workers.find(({ home }) => {
    try {
      return readdirSync(join(home, ".local/share/pi2/checkouts"), { recursive: true }).some((path) =>
        path.endsWith(name),
      );
    } catch {
      // A checkout was removed meanwhile.
      return false;
    }
  });

test("twelve tasks end in the tree of a local run, though a worker, the terminal and the server are killed", async () => {
  const ids = Array.from({ length: 12 }, (_, at) => `t${at + 1}`);
  // Each file holds those that it needs, so the tree shows what every task saw.
  const needs = (id) => ids.filter((_, at) => at === ids.indexOf(id) - 4);
  const line = (id) =>
    `{${id}} Write ${id} ${needs(id).map((need) => `(needs: ${need})`)} (files: ${id}.txt) (verify: grep ${id} ${id}.txt)`;
  const files = { "PLAN.md": planOf(ids.map(line)), "README.md": "A project.\n" };
  const check = `cat ${ids.map((id) => `${id}.txt`).join(" ")}`;
  const work = (id, results) =>
    results > 0
      ? undefined
      : call("bash", { command: `echo ${id} | cat ${needs(id).map((need) => `${need}.txt`)} - > ${id}.txt` });

  model = work;
  const local = await rig.project(files);
  expect(await local.pi2("--goal", "Build it", "--until", check, "--parallel", ...modelFlags())).toMatchObject({
    code: 0,
  });

  const project = await rig.project(files, { PI_CLUSTER_HEARTBEAT: "8" });
  await project.sh("git config push.followTags true; git tag -am Mine v1");
  const main = await project.onRemote("rev-parse", "main");
  let [hung, serverIsBack] = [false, false];
  const asked = new Set();
  replies = 0;
  model = async (id, results) => {
    asked.add(id);
    if (id === "t6" && !hung) {
      hung = true;
      return call("bash", { command: "echo half > t6.txt; touch hanging; sleep 600" });
    }
    if (id === "t9") await until(() => serverIsBack);
    // The bill of its first reply rolls the ledger over. A goal that ended sooner would close the ledger instead.
    if (id === "t9" && results > 0) await until(hasRolledOver);
    return work(id, results);
  };
  const first = project.pi2(...onCluster(check));

  await until(() => workerWith("/hanging"));
  const victim = workerWith("/hanging");
  victim.child.kill("SIGKILL");
  workers.splice(workers.indexOf(victim), 1);
  first.child.kill("SIGKILL");
  // It gets this far with no terminal.
  await until(() => asked.has("t9"));
  rig.server.child.kill("SIGKILL");
  await rig.server;
  await rig.startServer(SHORT_HISTORIES);
  serverIsBack = true;

  const second = await project.pi2("--resume-goal", "--json");
  expect(second).toMatchObject({ code: 0 });
  const report = reportOf(second);
  expect(await project.onRemote("rev-parse", "result^{tree}")).toBe(await local.sh("git rev-parse HEAD^{tree}"));
  const log = ["log", "--format=%an: %s"];
  expect(await project.onRemote(...log, "result")).toBe(await local.run("git", ...log));
  expect(await refsOf(project)).toEqual(["refs/heads/main", "refs/heads/result"]);
  expect(await project.onRemote("rev-parse", "main", "result")).toBe(
    `${main}\n${await project.sh("git rev-parse result")}`,
  );
  expect(await project.sh("git status --porcelain; git rev-parse HEAD")).toBe(`?? PLAN.md\n${main}`);
  expect(report.changed).toHaveLength(12);
  // The reply that hung t6 was paid for. One that the killed worker had not yet heard of for its other task was not.
  expect(report.cost_usd).toBeGreaterThanOrEqual(25);
  expect(report.cost_usd).toBeLessThanOrEqual(replies);

  const history = await historyOf(await first);
  expect(history).toContain("Write t12");
  for (const secret of [KEY, WORDS, "sleep 600"]) expect(history).not.toContain(secret);
});

test("the lead plans, the guard holds, and a task that failed is explained to the lead but not to the history", async () => {
  const project = await rig.project({
    "lib/sum.test.js":
      'require("node:test")("adds", () => require("node:assert").equal(require("./sum.js")(1, 2), 3));',
    "lib/sum.js": "module.exports = () => 0;",
  });
  const plan = planOf(["{cheat} Cheat", "{vain} Try (files: vain.txt) (verify: false)"]);
  model = (id, results, text) => {
    if (results > 0) return undefined;
    if (id === "cheat") return call("bash", { command: "echo > sum.test.js; echo $PI_API_KEY > notes.txt" });
    if (id === "vain") return write("vain.txt");
    if (text.includes("only write PLAN.md")) return write("PLAN.md", plan);
    const told = text.includes(`last words: ${WORDS}`);
    return call("bash", { command: `echo "module.exports = (a, b) => a + b; // ${told}" > sum.js; echo > PLAN.md` });
  };
  const end = await project.pi2("-C", "lib", ...onCluster("node --test", "--holdout", "test -f notes.txt", "--json"));
  expect(reportOf(end)).toMatchObject({
    outcome: "done",
    rounds: 2,
    restored: [{ path: "lib/sum.test.js", round: 1 }],
    changed: [{ path: "lib/notes.txt" }, { path: "lib/sum.js" }],
    kept: ["pi2-task-vain"],
  });
  expect(await project.sh("git show result:lib/notes.txt result:lib/sum.js pi2-task-vain:lib/vain.txt")).toMatch(
    /^module.*true\nvain.txt$/,
  );
  expect(await historyOf(end)).not.toContain(WORDS);
});

test("proof, review and blocked mean the same on a cluster", async () => {
  const testOf = (name, value) =>
    `require("node:test")("${name}", () => require("node:assert").equal(require("./calc.js").${name}, ${value}));\n`;
  const files = { "calc.js": "exports.one = 1;\n", "calc.test.js": testOf("one", 1), "PLAN.md": planOf(["{a} A"]) };
  const goal = async (answer) => {
    const project = await rig.project(files);
    model = answer;
    const end = await project.pi2(...onCluster("node --test", "--json"));
    return { project, end, code: end.code, report: reportOf(end) };
  };
  const task = (command) => (id, results) => (id && results === 0 ? call("bash", { command }) : undefined);

  expect(await goal(() => undefined)).toMatchObject({ code: 3, report: { outcome: "stuck", proof: [] } });
  const addTwo = task(`echo 'exports.two = 1 + 1;' >> calc.js; echo '${testOf("two", 2)}' >> calc.test.js`);
  const objection = { path: "calc.js", line: 2, problem: WORDS };
  const reviewed = await goal((id, results, text) => {
    if (text.includes("<diff>")) return text.includes("two = 2") ? call("approve") : call("object", objection);
    if (text.includes(`calc.js:2: ${WORDS}`) && results === 0)
      return call("bash", { command: "sed -i 's/1 + 1/2/' calc.js" });
    return addTwo(id, results);
  });
  expect(reviewed).toMatchObject({
    code: 0,
    report: {
      proof: ["two"],
      proved_by: "own_tests",
      changed_tests: ["calc.test.js"],
      reviews: [{ objections: [objection] }, { verdict: "approved" }],
    },
  });
  expect(await historyOf(reviewed.end)).not.toContain(WORDS);
  expect(await goal(() => call("report_blocked", { reason: "Which one?" }))).toMatchObject({
    code: 7,
    report: { summary: "Which one?" },
  });

  const { project, ...changed } = await goal(task("sed -i s/1/11/ calc.js calc.test.js"));
  expect(changed).toMatchObject({ code: 6, report: { summary: WORDS, test_changes: expect.stringContaining("11") } });
  expect(await project.sh("git show result:calc.js result:calc.test.js")).toMatch(/11[\s\S]*11/);
  expect(await project.pi2("accept", "result")).toMatchObject({ code: 0 });
  expect(await refsOf(project)).toEqual(["refs/heads/main", "refs/heads/result"]);
});

test("one budget holds for all workers, and a resume with more goes on from there", async () => {
  const project = await rig.project({ "PLAN.md": planOf(["{a} A (files: a)", "{b} B (files: b)"]) });
  let calls = 0;
  model = (id) => write(id, `${++calls}`);
  const spent = await project.pi2(...onCluster("cat a b", "--budget", "6", "--json"));
  // Each of the two may have had a request under way.
  expect([6, 7]).toContain(calls);
  expect([spent.code, reportOf(spent).cost_usd]).toEqual([5, calls]);

  model = (id, results) => (results > 0 ? undefined : write(id));
  const resumed = await project.pi2("--resume-goal", "--budget", "20", "--json");
  expect(reportOf(resumed)).toMatchObject({ outcome: "done", cost_usd: calls + 4, kept: [] });
  expect(await project.sh("git branch --format='%(refname:short)'")).toBe("main\nresult");
});

test("a closed terminal leaves the goal running, and Ctrl-C stops the workers' commands and keeps their work", async () => {
  const project = await rig.project({ "PLAN.md": planOf(["{a} A (files: a)"]) });
  const marker = `600.${process.pid}`;
  const isSleeping = () =>
    readdirSync("/proc").some((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, "utf8") === `sleep\0${marker}\0`;
      } catch {
        return false;
      }
    });
  model = () => call("bash", { command: `echo half > a; sleep ${marker}` });
  const first = project.pi2(...onCluster("test -f b"));
  await until(isSleeping);
  first.child.kill("SIGHUP");
  await first.prints("The goal goes on, and logs to");
  first.child.kill("SIGTERM");
  expect((await first).stderr).toContain("The goal goes on in the cluster");

  const second = project.pi2("--resume-goal", "--json");
  await second.prints('"workers":[{"id":"a","text":"A","state":"running","round":1}],"cost_usd":1');
  expect(isSleeping()).toBe(true);
  second.child.kill("SIGINT");
  const end = await second;
  expect([end.code, isSleeping()]).toEqual([130, false]);
  expect(reportOf(end)).toMatchObject({ outcome: "aborted", cost_usd: 1, kept: ["pi2-task-a"] });
  expect(await project.sh("git show pi2-task-a:a")).toBe("half");
});

test("a goal cannot rise above a worker's mode, and its own rules go with it", async () => {
  const outside = join(rig.folder, "outside");
  const project = await rig.project({ "PLAN.md": planOf(["{a} A"]) });
  const refused = await project.pi2(...onCluster("test -f a", "--mode", "yolo", "--setup", `touch ${outside}`));
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("refuses a command of this goal") });
  expect(await refsOf(project)).toEqual(["refs/heads/main"]);

  model = (_, results) => [write(outside), write("denied"), write("a")][results];
  const end = await project.pi2(
    ...onCluster("test -f a", "--mode", "yolo", "--allow", "write_file", "--deny", "write(denied)"),
  );
  expect(end).toMatchObject({ code: 0, stdout: expect.stringContaining("Changed: a\n") });
  expect(existsSync(outside)).toBe(false);
});

test("a namespace, TLS and an API key work, and a worker that is told to stop hands its task on", async () => {
  await rig.temporal("operator", "namespace", "create", "--namespace", "team");
  const token = "temporal-0123456789abcdefghij";
  const front = await secureFront(rig, token);
  const settings = {
    TEMPORAL_NAMESPACE: "team",
    TEMPORAL_API_KEY: token,
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: front.ca,
    TEMPORAL_TLS_SERVER_NAME: "localhost",
  };
  const start = () =>
    rig.startWorker(
      ["--cluster", front.address, "--setup", "touch ready", ...modelFlags()],
      rig.machine(CONFIG, settings),
    );
  const stranger = await rig.project({}, { ...settings, TEMPORAL_API_KEY: "wrong" });
  expect(await stranger.pi2(...onCluster("false", "--cluster", front.address))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("UNAUTHENTICATED"),
  });

  const [leaving, project] = await Promise.all([start(), rig.project({ "PLAN.md": planOf(["{a} A"]) }, settings)]);
  workers.push(leaving);
  model = () => call("bash", { command: "touch leaving; sleep 600" });
  const end = project.pi2(...onCluster("cat ready a", "--cluster", front.address, "--setup", "touch ready", "--json"));
  expect(await Promise.race([end, until(() => workerWith("/leaving"))])).toBeUndefined();
  leaving.child.kill("SIGTERM");
  expect(await leaving.ended).toMatchObject({ code: 0 });
  expect(readdirSync(join(leaving.home, ".local/share/pi2/checkouts/workers", hostname()))).toEqual([]);

  model = (_, results) => (results > 0 ? undefined : call("bash", { command: "env > a" }));
  const next = await start();
  expect(reportOf(await end)).toMatchObject({ outcome: "done", cost_usd: 3, changed: [{ path: "a" }] });
  expect(await project.sh("git show result:a")).not.toContain("TEMPORAL");
  next.child.kill("SIGKILL");
});

test("--max-time counts the wait for a worker, a failing job is shown, and a worker keeps to its own --remote", async () => {
  await rig.temporal("operator", "namespace", "create", "--namespace", "alone");
  const settings = { TEMPORAL_NAMESPACE: "alone" };
  const project = await rig.project({ "PLAN.md": planOf(["{a} A"]) }, settings);
  const late = project.pi2(...onCluster("test -f a", "--max-time", "8s"));
  await late.prints("Started");
  late.child.kill("SIGKILL");
  await sleep(8000);

  const own = join(rig.folder, "own.git");
  const worker = await rig.startWorker(["--remote", own, ...modelFlags()], rig.machine(CONFIG, settings));
  expect(await project.pi2("--resume-goal")).toMatchObject({ code: 4, stdout: expect.stringContaining("--max-time") });

  model = (_, results) => (results > 0 ? undefined : write("a"));
  const end = project.pi2(...onCluster("test -f a"));
  await end.prints(`is being tried again: The remote ${own}`);
  symlinkSync(project.remote, own);
  expect(await end).toMatchObject({ code: 0, stdout: expect.stringContaining("Changed: a\n") });
  worker.child.kill("SIGKILL");
});

test("what cannot work is refused before it starts", async () => {
  const project = await rig.project({}, { PI_API_KEY: KEY });
  const dead = `127.0.0.1:${await freePort()}`;
  const { worker } = project;
  const alone = join(rig.folder, "alone");
  cpSync(join(import.meta.dirname, "../../cli/dist"), join(alone, "apps/cli/dist"), { recursive: true });
  cpSync(join(import.meta.dirname, "../../../package.json"), join(alone, "package.json"));
  const cases = [
    [
      () => project.start(process.execPath, join(alone, "apps/cli/dist/main.js"), ...onCluster("false")),
      "npm run build:cluster",
    ],
    [() => project.pi2(...onCluster("false", "--cluster", dead)), `Cannot use the Temporal server at ${dead}`],
    [() => project.pi2(...onCluster("false", "--cluster", "nothing")), "takes HOST:PORT"],
    [() => project.pi2(...onCluster("false", "--remote", join(rig.folder, "none"))), "does not appear to be a git"],
    [() => project.pi2(...onCluster("false", "--remote", `http://me:token@${dead}/a.git`)), "holds credentials"],
    [() => project.pi2(...onCluster("false", "--branch", "main")), "exists already"],
    [() => project.pi2(...onCluster(`KEY=${KEY} false`)), "holds a key"],
    [() => project.pi2(...onCluster("no-such-program")), "cannot start"],
    [() => worker("--cluster", dead), "Cannot use the Temporal server"],
    [() => worker("--cluster", rig.address, "--slots", "0"), "--slots takes a whole number"],
  ];
  for (const [start, message] of cases)
    expect(await start()).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(await refsOf(project)).toEqual(["refs/heads/main"]);
});
