// What happens around a run's end, and to a run whose program is replaced.
import { cpSync, existsSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { RunClient } from "@pi2/client";
import { Runs } from "@pi2/host/runs";
import { beforeEach, expect, test } from "vitest";
import { call, needs, scratch } from "#test-support";
import { launch, MAIN } from "./harness.ts";
import { bash, GOAL, gate, until, withRuns } from "./runs-harness.ts";

beforeEach((context) => needs(context, "git"));

const begins = { ...bash("true"), text: "Looking." };

/** A copy of the built program, which a test may change. */
function installed() {
  const root = scratch({ "package.json": '{ "type": "module" }' });
  const folder = join(root, "dist");
  cpSync(dirname(MAIN), folder, { recursive: true });
  symlinkSync(join(dirname(MAIN), "../../../node_modules"), join(root, "node_modules"));
  return { folder, main: join(folder, "main.js") };
}

/** As an install does, it replaces each file. */
function upgrade(folder) {
  for (const path of readdirSync(folder).flatMap((name) => (name.endsWith(".js") ? join(folder, name) : []))) {
    rmSync(path);
    writeFileSync(path, "throw new Error('This is of another build.');");
  }
}

test.for([
  ["upgraded", upgrade],
  ["removed", (folder) => rmSync(folder, { recursive: true })],
])("a run goes on with its own code when pi2 is %s", async ([, change]) => {
  const second = gate(call("write_file", { path: "made", content: "Yes.\n" }));
  const { cli, cwd, env, server, read, sent } = await withRuns([begins, second, "Made."]);
  const { folder, main } = installed();
  await launch(process.execPath, [main, "-e", server.url, "-m", "mock", "--detach", ...GOAL], { cwd, env });
  await second.asked;
  change(folder);
  second.release();
  expect([(await cli(["wait"])).code, read("made")], JSON.stringify(sent().messages)).toEqual([0, "Yes.\n"]);
});

test("a turn in the foreground goes on with its own code too", async () => {
  const first = gate(bash("echo ran >> count"));
  const { cwd, env, server, read } = await withRuns([first, "Done."]);
  const { folder, main } = installed();
  const args = [main, "-e", server.url, "-m", "mock", "--mode", "yolo", "-p", "Count."];
  const ended = launch(process.execPath, args, { cwd, env });
  await first.asked;
  upgrade(folder);
  first.release();
  expect([(await ended).stdout, read("count")]).toEqual(["Done.\n", "ran\n"]);
});

test("a message that comes too late for a goal is named in its reason, or refused", async () => {
  const { detach, cli, read, cwd, home, runs, server } = await withRuns([bash("touch made"), "Made."]);
  const finish = "touch ~/finishing; until test -f ~/go; do sleep 0.05; done";
  const id = await detach([...GOAL, "--branch", "work", "--on-finish", finish]);
  await until(() => read("../finishing") === "");
  const all = new Runs({ data: join(home, ".local/share/pi2"), root: cwd });
  const watcher = await RunClient.open(await all.connect({ id, project: cwd }));
  const ignore = () => {};
  await watcher.attach({}, ignore, ignore);
  await cli(["send", id, "Use tabs."]);
  writeFileSync(join(home, "go"), "");
  expect((await cli(["wait", id])).stdout).toContain('The model never saw: "Use tabs."');

  // The watcher keeps its process there.
  const asked = server.requests.length;
  expect(await cli(["send", id, "More."])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Nothing was sent. The run has ended."),
  });
  expect((await cli(["resume", id])).stderr).toContain("A console is still attached");
  expect([server.requests.length, (await runs()).length]).toEqual([asked, 1]);
  watcher.close();
});

test.for([
  ["a goal on a branch", "SIGKILL", [...GOAL, "--branch", "work"]],
  ["a turn", "SIGTERM", ["--mode", "yolo", "-p", "Make the file."]],
])("%s that gets %s reads the message that was waiting, once, when it is resumed", async ([, signal, args]) => {
  const second = gate("Too late.");
  const { detach, cli, pi2, processes, becomes, leavesNothing, sent } = await withRuns([
    ...[begins, second],
    ...[bash("touch made"), "Made."],
  ]);
  const id = await detach(args);
  await second.asked;
  await cli(["send", id, "Use tabs."]);
  for (const pid of processes()) process.kill(pid, signal);
  await becomes("interrupted");
  await leavesNothing();
  expect((await pi2(["resume", "-m", "mock", "--mode", "yolo"])).code).toBe(0);
  const told = JSON.stringify(sent().messages);
  expect(told.match(/Use tabs/g), told).toHaveLength(1);
});

test("the branch of a goal that made nothing still names it", async () => {
  const { detach, cli, cwd } = await withRuns([begins, "I cannot."]);
  const id = await detach([...GOAL, "--branch", "csv", "--max-turns", "1"]);
  await cli(["wait", id]);
  expect(existsSync(join(cwd, ".git/refs/heads/csv"))).toBe(false);
  expect(JSON.parse((await cli(["wait", "csv", "--json"])).stdout)).toMatchObject({ id, branch: null });
});

test("resume says why a goal that was stopped before its baseline cannot go on", async () => {
  const { cli, pi2, read, processes, becomes } = await withRuns([]);
  const starting = pi2(["-m", "mock", "--goal", "Make it.", "--until", "touch began; sleep 5", "--mode", "yolo"]);
  await until(() => read("began") === "");
  for (const pid of processes()) process.kill(pid, "SIGINT");
  await Promise.all([starting, becomes("aborted")]);
  expect(await cli(["resume"])).toMatchObject({ code: 2, stderr: expect.stringContaining("before its baseline") });
});

test("wait says what the run asks", async () => {
  const { detach, cli, becomes, cwd, env, read } = await withRuns([bash("touch made"), "Made."]);
  const id = await detach(["--mode", "strict", "-p", "Make it."]);
  await becomes("waiting");
  const waiting = launch("sh", ["-c", '"$0" "$1" wait 2> ../said', process.execPath, MAIN], { cwd, env });
  await until(() => read("../said")?.includes(`pi2 send ${id}`));
  expect(read("../said")).toContain("touch made");
  await cli(["send", id, "yes"]);
  expect((await waiting).code).toBe(0);
});
