// What plugins add to a run of the built command.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { type Step, startServer } from "../packages/testkit/src/index.ts";
import { object } from "../packages/testkit/src/json.ts";
import { interleaved, machine, report } from "./support/measure.ts";
import { COMMAND, ROOT, scratch } from "./support/places.ts";

const ROUNDS = 15;
const server = await startServer();

function folderWith(...names: string[]) {
  const folder = scratch();
  for (const name of names) cpSync(join(ROOT, "examples/plugins", name), join(folder, name));
  return folder;
}

/** Resolves to the milliseconds from the start of the process to its first request, and to its events. */
async function run(home: string, plugins: string, ...replies: Step[]) {
  const began = performance.now();
  let ms = Number.NaN;
  server.play(
    () => {
      ms = performance.now() - began;
      return replies[0] ?? "ok";
    },
    ...replies.slice(1),
  );
  const flags = ["-e", server.url, "--no-session", "--trust-plugins", "--plugins", plugins, "--json", "-p", "go"];
  const running = promisify(execFile)(process.execPath, [COMMAND, ...flags], {
    cwd: home,
    env: { HOME: home, PATH: process.env.PATH },
  });
  running.child.stdin?.end();
  const events = (await running).stdout
    .trim()
    .split("\n")
    .map((line) => object(JSON.parse(line)));
  assert.deepEqual(
    events.filter(({ type }) => type === "notice"),
    [],
  );
  return { ms, events };
}

const home = folderWith();
cpSync(join(ROOT, "docs/embedding/plugins.md"), join(home, "docs/plugins.md"));
const [none, trusted] = [folderWith(), folderWith("checklist.ts")];
const sandboxed = folderWith("word-count.sandbox.js", "word-count.sandbox.json");
const count = { calls: [{ name: "word_count", input: {} }] };
await run(home, trusted);

const medians = await interleaved(ROUNDS, {
  none: async () => (await run(home, none)).ms,
  compiled: async () => (await run(home, trusted)).ms,
  edited: async () => (await run(scratch(), trusted)).ms,
  sandboxed: async () => (await run(home, sandboxed)).ms,
  async call() {
    const last = (await run(home, sandboxed, count, count, "ok")).events.findLast(({ type }) => type === "tool_end");
    assert.match(String(last?.content), /plugins\.md \| \d+/);
    return Number(last?.ms);
  },
});
await server.close();

console.log(`${machine()}; medians of ${ROUNDS}`);
report("To the first request, without plugins", medians.none, "ms");
report("More with a TypeScript plugin", medians.compiled - medians.none, "ms");
report("More on the first start after it changed", medians.edited - medians.none, "ms");
report("More with a sandboxed plugin", medians.sandboxed - medians.none, "ms");
report("A sandboxed call that reads a folder and a file", medians.call, "ms");
