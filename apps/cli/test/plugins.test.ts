import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { eventsOf, setUp } from "./harness.ts";

const ROOT = join(import.meta.dirname, "../../..");
const EXAMPLES = join(ROOT, "examples/plugins");
const OWN = ".config/pi2/plugins";

test("the examples run from the bundle, with no node_modules near them", async () => {
  const copies = readdirSync(EXAMPLES).map((name) => [`copy/${name}`, readFileSync(join(EXAMPLES, name))]);
  const { pi2, cwd, sent } = await setUp(
    [
      call("write_file", { path: "yarn.lock", content: "" }),
      call("checklist", { items: ["tidy up"] }),
      call("word_count", { save: true }),
      "First.",
      "Second.",
    ],
    { ...Object.fromEntries(copies), "app/docs/a.md": "one two three\n", "app/docs/b.txt": "not counted" },
  );
  const { code, stdout } = await pi2(["--plugins", "../copy", "--trust-plugins", "--json"], { input: "go\nagain\n" });
  const events = eventsOf(stdout);
  const table = "| Page | Words |\n| --- | --- |\n| a.md | 3 |\n";
  expect(code).toBe(0);
  expect(
    events.filter(({ type, id }) => type === "tool_end" && !id.includes(".")).map(({ content }) => content),
  ).toEqual(["yarn.lock is generated. Run the package manager instead.", "Noted.", table]);
  expect(events.filter(({ type, text }) => type === "status" && text).map(({ text }) => text)).toEqual([
    "1 lockfile edit blocked",
    "1 to do",
  ]);
  expect(existsSync(join(cwd, "yarn.lock"))).toBe(false);
  expect(readFileSync(join(cwd, "reports/words.md"), "utf8")).toBe(table);
  expect(JSON.stringify(sent().messages.at(-1))).toContain("- [ ] tidy up");
});

test("a plugin gets pi2's own packages, and what it throws in the background is named and stops nothing", async () => {
  const plugin = `import { createSession } from "@pi2/sdk";
import { defineTool } from "@pi2/agent-core";
import { defineProvider } from "@pi2/ai";
import { definePlugin } from "@pi2/sdk";
import { Type } from "@sinclair/typebox";
import { readFile } from "node:fs/promises";
console.log([createSession, defineTool, defineProvider, Type.Object].every((each) => typeof each === "function"));
export default definePlugin({ hooks: { beforeTurn: () => new Promise((resolve) => {
  Promise.reject(new Error("rejected"));
  const missing = readFile(import.meta.filename + ".missing");
  process.on("SIGUSR2", () => { setImmediate(resolve); throw new Error("in a listener"); });
  let ticks = 0;
  setInterval(() => { if (++ticks === 3) missing.finally(() => process.kill(process.pid, "SIGUSR2")); throw "tick"; }, 1);
}) } });`;
  const { pi2 } = await setUp(["Still here."], { [`${OWN}/noisy.ts`]: plugin });
  const { code, stdout, stderr } = await pi2(["--trust-plugins", "-p", "go"]);
  expect({ code, stdout }).toEqual({ code: 0, stdout: "Still here.\n" });
  expect(stderr).toContain("noisy.ts: true\n");
  expect(stderr).toContain("The plugin noisy.ts failed in the background: rejected (noisy.ts:9)\n");
  expect(stderr).toContain("The plugin noisy.ts failed in the background: ENOENT");
  expect(stderr).toContain("The plugin noisy.ts failed in the background: in a listener (noisy.ts:11)\n");
  expect(stderr.match(/in the background: tick/g)).toHaveLength(1);
});

test("a fault that is not a plugin's still ends pi2", async () => {
  const { pi2, home } = await setUp([], {
    [`${OWN}/p.js`]:
      'export default { hooks: { beforeTurn: () => new Promise(() => process.kill(process.pid, "SIGUSR2")) } };',
    "fault.cjs": 'process.on("SIGUSR2", () => { throw new Error("Not a plugin."); }); setInterval(() => {}, 1000);',
  });
  const { code, stderr } = await pi2(["--trust-plugins", "-p", "go"], {
    env: { NODE_OPTIONS: `-r ${home}/fault.cjs` },
  });
  expect(code).toBe(1);
  expect(stderr).toContain("Not a plugin.");
  expect(stderr).not.toContain("p.js");
});

test("trust is refused in a script, asked for on a terminal, and then remembered", async (context) => {
  needs(context, "script");
  const { pi2, onTerminal } = await setUp(["One.", "Two.", "Three."], {
    "app/.pi2/plugins/p.js": 'export default () => console.log("running");',
  });
  expect((await pi2(["-p", "go"])).stderr).toContain("p.js is not trusted yet, so it was not loaded.");
  const asked = onTerminal("-p go");
  await asked.prints("stdout", "Trust it? [y/N]");
  expect(asked.seen.stdout).not.toContain("running");
  asked.child.stdin.write("y\n");
  expect((await asked).stdout).toContain("p.js: running");
  expect((await pi2(["-p", "go"])).stderr).toContain("p.js: running");
});
