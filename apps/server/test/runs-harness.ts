import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { call, needs, serve } from "#test-support";
import { launch, MAIN } from "../../cli/test/harness.ts";
import { setUp } from "./harness.ts";

export const until = (condition) =>
  vi.waitUntil(condition, { timeout: Number(process.env.PI_TEST_PATIENCE_MS ?? 90_000), interval: 150 });

const testOf = (name, code) =>
  `require("node:test")("${name}", () => require("node:assert").equal(require("./sum.js")${code}));\n`;
export const CHECK = "node --test";
export const FIXED = "module.exports = (a, b) => a + b;\n";
export const FIX = call("edit_file", { path: "sum.js", old_string: "a - b", new_string: "a + b" });
export const READ = call("read_file", { path: "sum.js" });
const PROJECT = {
  "app/sum.js": "module.exports = (a, b) => a - b;\n",
  "app/sum.test.js": testOf("adds", "(1, 2), 3") + testOf("takes zero", "(4, 0), 4"),
  ".gitconfig": "[user]\nname = A\nemail = a@example.com\n",
};

/** A server in a repository with a failing test, and ways to start runs there as a terminal would. */
export async function setUpRuns(context, script = [], { files, config = "", ...options } = {}) {
  needs(context, "git", "bwrap");
  const rig = await setUp(script, {
    files: { ...PROJECT, ...files },
    // The tests poll.
    config: `pricing: { mock: { input: 100, output: 100 } }\nserver: { rateLimit: 100000 }\n${config}`,
    ...options,
  });
  const { cwd, env } = rig.place;
  const git = (...args) => execFileSync("git", args, { cwd, env, encoding: "utf8" }).trim();
  execFileSync("sh", ["-c", "rm -r .git && git init -qb main && git add . && git commit -qm Start"], { cwd, env });
  const runs = async () => (await rig.send("/v1/runs")).body;
  /** Resolves to the run with this title once it is in that state. */
  const becomes = (title, state) =>
    until(async () => (await runs()).find((run) => run.title === title && run.state === state)).catch(async () => {
      throw new Error(`"${title}" did not become ${state}: ${JSON.stringify(await runs())}`);
    });

  /** The built pi2, with a model of its own. */
  async function terminal(steps, args) {
    const model = await serve(steps);
    const running = launch(process.execPath, [MAIN, "-e", model.url, "-m", "mock", ...args], { cwd, env });
    if (args.includes("--detach")) {
      const id = (await running).stdout.trim();
      onTestFinished(() => void spawnSync(process.execPath, [MAIN, "stop", id], { cwd, env }));
    }
    return { ended: running, child: running.child, sent: () => JSON.stringify(model.requests.at(-1).body) };
  }
  return {
    ...rig,
    git,
    runs,
    becomes,
    terminal,
    goal: (title, steps, args = []) => terminal(steps, ["--goal", title, "--until", CHECK, ...args]),
    read: (path) => readFileSync(join(cwd, path), "utf8"),
    act: ({ id }, action, body = {}) => rig.send(`/v1/runs/${id}/${action}`, { body }),
  };
}
