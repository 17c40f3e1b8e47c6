import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { call } from "#test-support";
import { project } from "./console-harness.ts";
import { launch, MAIN } from "./harness.ts";

export const bash = (command) => call("bash", { command });
export const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 25 });
export const GOAL = ["--goal", "Make the file.", "--until", "test -f made", "--mode", "yolo"];

/** A step that tells when it is asked for, and answers when the test lets it. */
export function gate(step) {
  const open = {};
  const asked = new Promise((resolve) => (open.asked = resolve));
  const released = new Promise((resolve) => (open.release = resolve));
  return Object.assign(() => open.asked() ?? released.then(() => step), { asked, release: open.release });
}

/** A repository with a commit, and ways to start runs in it and to look at them. */
export async function withRuns(script, files, serverOptions) {
  const place = await project(script, { "app/README": "An app.\n", ...files }, serverOptions);
  const git = "git add . && git -c user.name=A -c user.email=a@example.com commit -qm Start";
  execFileSync("sh", ["-c", git], { cwd: place.cwd });
  const folder = join(place.home, ".local/share/pi2/runs");
  /** Without a terminal. */
  const cli = (args, options) =>
    launch(process.execPath, [MAIN, ...args], { cwd: place.cwd, env: place.env, ...options });
  const runs = async (...more) => JSON.parse((await cli(["runs", "--json", ...more])).stdout);

  /** The processes of pi2 that have this test's home. */
  const processes = () =>
    readdirSync("/proc").flatMap((pid) => {
      try {
        const isPi2 = /^pi2 run|main\.js/.test(readFileSync(`/proc/${pid}/cmdline`, "utf8"));
        return isPi2 && readFileSync(`/proc/${pid}/environ`, "utf8").includes(`HOME=${place.home}`) ? Number(pid) : [];
      } catch {
        return [];
      }
    });
  onTestFinished(() => {
    for (const pid of processes()) process.kill(pid, "SIGKILL");
  });
  const sockets = () => (existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".sock")) : []);

  return {
    ...place,
    cli,
    folder,
    runs,
    processes,
    sockets,
    read: (path) => (existsSync(join(place.cwd, path)) ? readFileSync(join(place.cwd, path), "utf8") : undefined),
    becomes: (state) => until(async () => (await runs())[0]?.state === state).then(async () => (await runs())[0]),
    leavesNothing: () => until(() => processes().length + sockets().length === 0),
    async detach(args, options) {
      const { code, stdout, stderr } = await place.pi2(["-m", "mock", "--detach", ...args], options);
      expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: expect.stringMatching(/^[0-9a-f]{8}\n$/) });
      return stdout.trim();
    },
  };
}
