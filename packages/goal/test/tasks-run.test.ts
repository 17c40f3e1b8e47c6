// The workers here are shell scripts. packages/sdk/test/goal-parallel.test.ts runs real agents.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { scratch } from "#test-support";
import { BranchCheckout } from "../src/checkout/branch-checkout.ts";
import { runPlan } from "../src/tasks/run-plan.ts";
import { at, env, repository, traps } from "./git-fixture.ts";

const planOf = (...lines) => lines.map((line) => `- [ ] ${line}\n`).join("");

/** `turns` has each task's turns, of which the last repeats: a script, or a function that may return an outcome. */
function rig(repo, turns, options = {}) {
  const folder = scratch();
  const prompts = [];
  const openAgent = async ({ task: id, cwd }) => ({
    async turn(prompt) {
      prompts.push(prompt);
      const step = turns[id].length > 1 ? turns[id].shift() : turns[id][0];
      const outcome = typeof step === "string" ? void at(cwd).sh(step) : await step(at(cwd));
      return { outcome: outcome ?? "done", text: "", denied: [] };
    },
    async exec(command) {
      const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd, env, encoding: "utf8" });
      return { output: stdout + stderr, exitCode: status, signal: null, timedOut: false };
    },
    whyRefused: async (command) => (command.startsWith("deploy") ? "It is denied." : undefined),
    close: async () => {},
  });
  const guard = () => ({ refusalOf() {}, restore: async () => [] });
  const fixed = { root: repo.root, cwd: repo.root, goal: "Build", folder, workers: 4, timeoutSeconds: 60, env };
  const turnParts = { hooks: () => [], record: { refused: [], asked: [] } };
  const { signal } = new AbortController();
  const run = (more) =>
    runPlan({ ...fixed, ...turnParts, openAgent, guard, onStatus() {}, signal, ...options, ...more });
  return { run, prompts, folder };
}

const history = (repo) => repo.sh("git log --reverse --format=%s | xargs");

test("each task becomes one commit, and nothing is left behind", async () => {
  const repo = repository({ old: "1" });
  repo.write("PLAN.md", planOf("{b} B (files: b) (verify: touch b/junk)", "{a} A (files: old)", "{c} C (needs: a, b)"));
  const statuses = [];
  const { run, folder } = rig(repo, {
    a: ["printf 2 > old; git commit -qam Mine"],
    b: ["mkdir b; touch b/x"],
    c: ["cat old b/x > c; git rm -q old; echo '- [x] All' > PLAN.md"],
  });
  const result = await run({
    onStatus: (tasks) => statuses.push(tasks.map(({ id, state, round = "" }) => `${id} ${state}${round}`).join()),
  });
  expect(result).toEqual({ merged: ["a", "b", "c"], failed: [], restored: [], kept: [], dropped: [] });
  expect([history(repo), repo.read("c")]).toEqual(["Start A B C", "2"]);
  expect(repo.sh("git ls-files; git status --porcelain; git branch")).toBe("b/x\nc\n?? PLAN.md\n* main");
  expect(repo.read("PLAN.md")).toMatch(/^(- \[x\] \{.*\n){3}$/);
  expect([statuses[1], ...statuses.slice(-4)]).toEqual([
    "a running,b running",
    "c running",
    "c running1",
    "c verified",
    "c merged",
  ]);
  expect(readdirSync(folder)).toEqual([]);
});

test("changes to other files are undone before verify judges the work", async () => {
  const repo = repository({ "app/theirs": "kept", top: "kept", "app/PLAN.md": "" });
  repo.write("app/PLAN.md", planOf("{a} A (files: mine) (verify: test -f mine || test -f stray)"));
  const { run, prompts } = rig(repo, { a: ["touch stray; rm theirs; echo x > ../top", "cat theirs ../top > mine"] });
  await run({ cwd: join(repo.root, "app") });
  expect(prompts[1]).toContain("put back or removed: app/theirs, top, app/stray");
  expect(repo.sh("git diff --name-only HEAD^ HEAD; cat app/mine")).toBe("app/mine\nkeptkept");
});

test("what setup leaves is committed only where the task has written it again", async () => {
  const repo = repository({ lock: "1" });
  repo.write("PLAN.md", planOf("{a} A (files: a, made) (verify: test -f deps/lib)", "{b} B"));
  const { run } = rig(repo, { a: ["touch a; echo more >> made"], b: ["touch b; echo cache >> deps/lib"] });
  await run({ setup: "mkdir deps; touch deps/lib; test -f made || touch made; echo 2 > lock" });
  expect(repo.sh("git diff --name-only HEAD~2 HEAD | xargs")).toBe("a b made");
});

test("a failed setup and a refused verify cost no turn, and an idle worker does not count as done", async () => {
  const repo = repository();
  repo.write("PLAN.md", planOf("{a} A (verify: deploy)"));
  const { run, prompts } = rig(repo, { a: ["true"] });
  expect((await run()).failed[0].reason).toBe("Its verify command, deploy, may not run: It is denied.");
  expect((await run({ setup: "echo No network; false" })).failed[0].reason).toMatch(/--setup failed.*\nNo network/);
  expect(prompts).toEqual([]);
  repo.write("PLAN.md", planOf("{a} A"));
  expect(await run()).toMatchObject({ failed: [{ id: "a", reason: "No file was changed." }], kept: [] });
  expect(prompts).toHaveLength(8);
});

test("unmerged work is on a branch until a later call merges the task", async () => {
  const repo = repository();
  repo.sh("git branch pi2-task-a");
  repo.write("PLAN.md", planOf("{a} A (verify: test -f good)"));
  const { run, folder } = rig(repo, { a: [({ write }) => write("draft", "") ?? "budget", "touch good"] });
  expect(await run()).toMatchObject({ stop: { outcome: "budget" }, kept: [{ id: "a", branch: "pi2-task-a-2" }] });
  expect(repo.sh("git diff --name-only main pi2-task-a-2")).toBe("draft");
  expect(await run()).toMatchObject({ merged: ["a"], kept: [], dropped: ["pi2-task-a-2"] });
  expect([repo.sh("git branch"), readdirSync(folder)]).toEqual(["* main\n  pi2-task-a", []]);
});

test("a kept branch that the user has amended is theirs", async () => {
  const repo = repository();
  repo.write("PLAN.md", planOf("{a} A"));
  const { run } = rig(repo, { a: [({ write }) => write("draft", "") ?? "aborted", "touch good"] });
  await run();
  repo.sh("git checkout -q pi2-task-a; echo mine > draft; git commit -qa --amend --no-edit; git checkout -q main");
  expect((await run()).merged).toEqual(["a"]);
  expect(repo.sh("git show pi2-task-a:draft")).toBe("mine");
});

test("a conflict with the user's commit is redone on top of it, and their unsaved edit is never overwritten", async () => {
  const repo = repository({ a: "", b: "" });
  repo.write("PLAN.md", planOf("{a} A (files: a)", "{b} B (files: b)"));
  const meanwhile = `echo task >> a; cd ${repo.root}; echo user > a; git commit -qm User a; echo draft > b`;
  const { run, prompts } = rig(repo, { a: [meanwhile, "echo task >> a"], b: ["echo task > b"] });
  expect(await run()).toMatchObject({ merged: ["a"], failed: [{ id: "b" }], kept: [{ id: "b" }] });
  expect(prompts[2]).toContain("conflict with newer commits, in a.");
  expect([repo.read("a"), repo.read("b")]).toEqual(["user\ntask\n", "draft\n"]);
});

test("nothing that a task writes into its .git is run, and it may even remove it", async () => {
  const marker = join(scratch(), "ran");
  const repo = repository();
  repo.write("PLAN.md", planOf("{a} A (files: a.txt)", "{b} B (files: b)"));
  const { run } = rig(repo, { a: [`${traps(marker)}; echo b > a.txt`], b: ["rm -rf .git; touch b"] });
  expect((await run()).merged).toEqual(["a", "b"]);
  expect(existsSync(marker)).toBe(false);
});

test("in a branch's checkout, tasks borrow objects only from the user's repository", async () => {
  const repo = repository();
  repo.write("PLAN.md", planOf("{a} A", "{b} B"));
  const checkout = await BranchCheckout.open({ repo: repo.root, folder: scratch(), branch: "work", env });
  const { run } = rig(checkout, {
    a: ["touch a"],
    b: ["git log -1 --format=%s | cat - .git/objects/info/alternates > b"],
  });
  await run();
  await checkout.publish();
  expect(repo.sh("git show work:b")).toBe(`A\n${repo.root}/.git/objects`);
  expect(history(repo)).toBe("Start");
});

// A stand-in for git hangs at the given command, which leaves the disk as a kill at that moment would.
test.for([
  ["before", "read-tree --reset"],
  ["before", "commit-tree"],
  ["before", "update-ref"],
  ["before", "read-tree -i"],
  ["before", "merge --ff-only"],
  ["after", "merge --ff-only"],
  ["before", "branch --quiet -D"],
  ["after", "branch --quiet -D"],
])("a run cut off %s git %s is finished by the next, with one merge", async ([when, command], { onTestFinished }) => {
  const repo = repository();
  repo.write("PLAN.md", planOf("{a} A"));
  const bin = at(scratch());
  const git = repo.sh("command -v git");
  const hang = `${when === "after" ? `${git} "$@";` : ""} echo $$ > ${bin.root}/pid; exec sleep 100`;
  bin.write("git", `#!/bin/sh\ncase "$*" in *" ${command}"*) ${hang};; esac\nexec ${git} "$@"\n`);
  bin.sh("chmod +x git");
  const { run, folder } = rig(repo, { a: ["echo once >> a"] });
  const first = run({ env: { ...env, PATH: `${bin.root}:${env.PATH}` } });
  await vi.waitFor(() => expect(bin.read("pid")).toMatch(/\n/), { timeout: 60_000 });
  onTestFinished(async () => {
    const pid = Number(bin.read("pid"));
    bin.write("git", "#!/bin/sh\nexit 1\n");
    process.kill(pid);
    await first.catch(() => {});
  });

  expect(await run()).toMatchObject({ failed: [], kept: [] });
  expect([history(repo), repo.read("a"), repo.read("PLAN.md")]).toEqual(["Start A", "once\n", "- [x] {a} A\n"]);
  expect([repo.sh("git branch"), readdirSync(folder)]).toEqual(["* main", []]);
});

test("the work of a run that was cut off in mid-turn is kept", async () => {
  const repo = repository();
  repo.write("PLAN.md", planOf("{a} A"));
  const forever = ({ write }) => new Promise(() => write("draft", ""));
  const { run, prompts, folder } = rig(repo, { a: [forever] });
  run();
  await vi.waitFor(() => expect(prompts).toHaveLength(1), { timeout: 60_000 });
  expect(await run({ signal: AbortSignal.abort() })).toMatchObject({
    stop: { outcome: "aborted" },
    kept: [{ id: "a" }],
  });
  expect([repo.sh("git diff --name-only main pi2-task-a"), readdirSync(folder)]).toEqual(["draft", []]);
});

test("a name that is not UTF-8 is merged, or removed if it is not the task's", async () => {
  const repo = repository();
  repo.write("PLAN.md", planOf("{a} A (files: mine) (verify: ! ls caf*)"));
  await rig(repo, { a: [`mkdir -p mine; name=$(printf 'caf\\351'); touch "mine/$name" "$name"`] }).run();
  expect(repo.sh("git ls-files")).toBe('a.txt\n"mine/caf\\351"');
});

test("kept work is found whatever the user's git takes for a trailer", async () => {
  const repo = repository();
  repo.sh("git config trailer.separators =");
  repo.write("PLAN.md", planOf("{a} A"));
  await rig(repo, { a: ["touch a"] }).run();
  expect(repo.sh("git branch")).toBe("* main");
});
