import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { needs, scratch } from "#test-support";
import { drainsSoon } from "../src/commands/clean-output.ts";
import { bundle } from "./bundle.ts";
import { isRunning, PATIENTLY, toolsIn } from "./harness.ts";

/** Prints the id of a child that ignores SIGTERM, once it does. */
const STUBBORN = `sh -c 'trap "" TERM; echo $$ >pid; exec sleep 600' & until [ -s pid ]; do sleep 0.01; done; cat pid`;
const pidIn = (text: string) => Number(/^\d+/.exec(text)?.[0] ?? expect.unreachable(text));

describe("what a command leaves running", () => {
  test.each(["sleep 600", "while :; do echo tick; sleep 0.01; done", "yes"])(
    "%s does not hold up the call",
    async (child) => {
      const { call, box, text } = toolsIn();
      const result = await call("bash", { command: `${child} & echo $! >pid` });
      expect(result).toMatchObject({ isError: false, text: expect.stringContaining("Left running as job") });
      expect(isRunning(pidIn(text("pid")))).toBe(true);
      await box.dispose();
      expect(isRunning(pidIn(text("pid")))).toBe(false);
    },
  );

  test("a server that logs each request answers later calls, and ends with the toolbox", async () => {
    const { call, box } = toolsIn({
      "server.cjs": `const server = require("http").createServer((_, reply) => {
          require("fs").writeSync(1, "x".repeat(40000));
          reply.end("up");
        }).listen(0, "127.0.0.1", () => require("fs").writeFileSync("port", String(server.address().port)));`,
    });
    const started = await call("bash", {
      command: "node server.cjs & echo $!; until [ -s port ]; do sleep 0.01; done",
    });
    const request = `exec 3<>/dev/tcp/127.0.0.1/$(cat port); printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3`;
    for (let round = 0; round < 3; round++) expect((await call("bash", { command: request })).text).toMatch(/up$/);
    await box.dispose();
    expect(isRunning(pidIn(started.text))).toBe(false);
  });

  test("dispose asks first, and then insists", async () => {
    const { call, box, path } = toolsIn();
    const polite = `(trap 'touch asked; exit' TERM; touch ready; sleep 600 & wait) & until [ -e ready ]; do :; done`;
    const { text } = await call("bash", { command: `${polite}; ${STUBBORN}` });
    await box.dispose();
    expect([existsSync(path("asked")), isRunning(pidIn(text))]).toEqual([true, false]);
  });

  test("kill ends it without asking, and spares another toolbox's", async () => {
    const [mine, other] = [toolsIn(), toolsIn()];
    const doomed = pidIn((await mine.call("bash", { command: STUBBORN })).text);
    const spared = pidIn((await other.call("bash", { command: "sleep 600 >&- 2>&- & echo $!" })).text);
    mine.box.kill();
    await expect.poll(() => isRunning(doomed), PATIENTLY).toBe(false);
    expect(isRunning(spared)).toBe(true);
  });
});

describe("a command that is cut short ends with all its children, and keeps its output", () => {
  test("timeout", async () => {
    const result = await toolsIn().call("bash", { command: "sleep 600 & echo $!; wait", timeout: 1.5 });
    expect(result).toMatchObject({ isError: true, details: { exitCode: null, signal: "SIGTERM", timedOut: true } });
    expect(result.text).toContain("Timed out after 1.5 s");
    expect(isRunning(pidIn(result.text))).toBe(false);
  });

  test.for([
    ["a child that ignores SIGTERM", `${STUBBORN}; wait`],
    ["a child in a group of its own", `timeout 600 sh -c 'echo $$; exec sleep 600' | cat`],
  ])("abort, with %s", async ([, command], context) => {
    needs(context, "timeout");
    const controller = new AbortController();
    const abortOnOutput = { signal: controller.signal, progress: () => controller.abort() };
    const result = await toolsIn().call("bash", { command }, abortOnOutput);
    expect(result).toMatchObject({ isError: true, details: { timedOut: false } });
    expect(result.text).toMatch(/^\d+\n.*\[Interrupted.\]$/s);
    expect(isRunning(pidIn(result.text))).toBe(false);
  });

  test("an abort that comes first starts nothing", async () => {
    const { call, path } = toolsIn();
    await call("bash", { command: "touch ran" }, { signal: AbortSignal.abort() });
    expect(existsSync(path("ran"))).toBe(false);
  });
});

test("commands end with the process that hosts them, however it ends", async () => {
  const { entry } = await bundle(`
    import { appendFileSync } from "node:fs";
    import { createTools } from "@pi2/tools";
    const [cwd, last] = process.argv.slice(2);
    const { tools } = createTools({ cwd, home: cwd, cacheDir: cwd, env: process.env });
    // The last id passes through the host, so that no signal comes before the host knows of that command.
    const context = { signal: new AbortController().signal, model: {}, progress: (pid) => appendFileSync(cwd + "/pids", pid) };
    const bash = (input) => tools.find(({ name }) => name === "bash").execute(input, context);
    await bash({ command: "echo $$ >>pids; exec sleep 600", background: true });
    await bash({ command: "sleep 600 & echo $! >>pids" });
    await bash({ command: "echo $$; " + last });`);

  async function endBy(signal?: NodeJS.Signals) {
    const cwd = scratch({ pids: "" });
    const last = signal ? "exec sleep 600" : "until [ $(wc -l <pids) = 3 ]; do sleep 0.01; done";
    const host = spawn(process.execPath, [entry, cwd, last], { stdio: "inherit" });
    onTestFinished(() => void host.kill("SIGKILL"));
    const exited = once(host, "exit");
    const pids = () => readFileSync(join(cwd, "pids"), "utf8").match(/\d+/g)?.map(Number) ?? [];
    await expect.poll(pids, PATIENTLY).toHaveLength(3);
    if (signal) host.kill(signal);
    expect(await exited).toEqual(signal ? [null, signal] : [0, null]);
    await expect.poll(() => pids().filter(isRunning), PATIENTLY).toEqual([]);
  }
  await Promise.all(([undefined, "SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"] as const).map(endBy));
});

test("output that ended while this process stood still is not taken for that of a job", async () => {
  const dir = scratch();
  const child = spawn("sh", ["-c", "until [ -e go ]; do sleep 0.01; done; echo last; exec >&-; touch done"], {
    cwd: dir,
  });
  const drains = drainsSoon({ drained: once(child.stdout.resume(), "close") });
  // From an immediate, so that timers are the next to run.
  setImmediate(() =>
    spawnSync("sh", ["-c", "touch go; sleep 0.25; until [ -e done ]; do sleep 0.01; done"], { cwd: dir }),
  );
  expect(await drains).toBe(true);
});
