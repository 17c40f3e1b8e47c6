import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { Agent, defineTool, Type } from "@pi2/agent-core";
import { model } from "@pi2/ai";
import { expect } from "vitest";
import { call, scratch, serve } from "#test-support";
import { checkpointHooks, diff, gitSnapshots, redo, SessionStore, undo } from "../src/index.ts";
import { sh, shInBackground } from "./harness.ts";

export const write = (path, text) => call("write", { path, text });
export const run = (command) => call("run", { command });

/** The user runs `command` while the model thinks about its next step. */
export const meanwhile = (root, command, next) => () => sh(root, `sleep 0.05; (${command}) >&2; sleep 0.05`) || next;

export const tool = (name, effects, execute) =>
  defineTool({
    name,
    description: name,
    parameters: Type.Object({}, { additionalProperties: true }),
    mayWrite: name !== "read",
    effects,
    execute,
  });

export async function scripted(steps) {
  const server = await serve([...steps, { text: "Done." }]);
  return model({ name: "test", wire: "chat", baseUrl: server.origin }, { model: "mock", contextWindow: 100_000 });
}

export function toolsFor(root) {
  const put = ({ path, text }) => {
    mkdirSync(dirname(resolve(root, path)), { recursive: true });
    writeFileSync(resolve(root, path), text);
    return "written";
  };
  return [
    tool(
      "read",
      () => [{ kind: "read", path: root }],
      () => "read",
    ),
    tool("write", ({ path }) => [{ kind: "write", path: resolve(root, path) }], put),
    tool(
      "run",
      ({ command }) => [{ kind: "run", command }],
      ({ command }) => shInBackground(root, command),
    ),
  ];
}

/** Each action opens the latest session afresh, as a new process would. */
export function project(root, { data = scratch(), env = process.env, roots = [root], ...options } = {}) {
  const { limits, policy, jobs, hooks = [] } = options;
  const checkpoints = join(data, "checkpoints");
  const store = new SessionStore(join(data, "sessions"), root, { checkpoints });
  const notices = [];
  const snapshotsFor = (journal, roots) => gitSnapshots({ folder: checkpoints, roots, owner: journal.id, env, limits });
  async function withSession(use) {
    const session = store.latest() ? await store.open(store.latest()) : store.create();
    return use(session).finally(() => session.journal.close());
  }
  const turn = (prompt, ...steps) =>
    withSession(async ({ journal, history }) => {
      const snapshots = snapshotsFor(journal, roots);
      const guards = { hooks: [...hooks, checkpointHooks(snapshots, { jobs })], policy: policy?.(snapshots.coverage) };
      const agent = new Agent({ model: await scripted(steps), tools: toolsFor(root), ...guards, journal, history });
      agent.on((event) => event.type === "notice" && notices.push(event.message));
      expect((await agent.run(prompt)).outcome).toBe("done");
    });
  const command = (action) => (scope) =>
    withSession(({ journal }) => action(journal, snapshotsFor(journal, [root]), scope));
  const brief = ({ files }) => files.map(({ path, change, by }) => `${relative(root, path)} ${change} by ${by}`);
  const read = (path) => readFileSync(join(root, path), "utf8");
  return {
    data,
    checkpoints,
    store,
    notices,
    turn,
    brief,
    read,
    undo: command(undo),
    redo: command(redo),
    diff: command(diff),
    snapshots: snapshotsFor({ id: "reader" }, [root]),
  };
}
