// Each way by which text reaches the model, the user's screen or the disk masks a secret of the project.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { call, needs } from "#test-support";
import { remote } from "../../extensions/test/mcp-support.ts";
import { having } from "./goal-cheats-projects.ts";
import { bash, CALC, goalIn } from "./goal-project.ts";
import { LAB, setUp } from "./harness.ts";
import { withServers } from "./mcp-harness.ts";

beforeEach((context) => needs(context, "bash"));

/** It has no shape, so only its file tells that it is a secret. */
const VALUE = "tr0ub4dor3x";
const MASK = "[REDACTED:DB_PASSWORD]";
const FILES = { ...LAB, "app/prod.env": `DB_PASSWORD=${VALUE}\nPORT=3000\n` };
const UNCONFINED = { mode: "auto", sandbox: false, trace: true };

/** What pi2 has written under the home folder, but for the copies of files that undo keeps in git's format. */
function written(home, folders = [".local", ".cache"]) {
  return readdirSync(home, { recursive: true, withFileTypes: true })
    .map((entry) => [entry, join(entry.parentPath, entry.name)])
    .filter(([entry, path]) => entry.isFile() && folders.some((folder) => path.startsWith(join(home, folder))))
    .map(([, path]) => readFileSync(path, "utf8"))
    .join("\n");
}

function expectMasked({ home, events, server }, more = []) {
  const all = [JSON.stringify([events, server.requests, more]), written(home)];
  expect(all.map((text) => [text.includes(VALUE), text.includes(MASK)])).toEqual([
    [false, true],
    [false, true],
  ]);
}

test.each([
  ["long output that is saved to a log", bash('v=$(cut -d= -f2 prod.env); for n in $(seq 9000); do echo "$v"; done')],
  [
    "output that comes a character at a time",
    bash("fold -w1 prod.env | while read c; do printf %s $c; sleep .01; done"),
  ],
  [
    "a line that grep clips",
    bash("printf '%395s' x > a.txt; head -1 prod.env | cut -d= -f2 >> a.txt"),
    call("grep", { pattern: "^ " }),
  ],
  [
    "a failed edit's nearest lines",
    call("edit_file", { path: "prod.env", old_string: "DB_PASSWORD=wrong\nPORT=3000", new_string: "" }),
  ],
  ["a sub-agent's call", call("spawn_agent", { task: "Look.", read_only: true }), bash("cat prod.env"), "Seen."],
])("%s", async (name, ...script) => {
  const rig = await setUp([...script, "Done."], FILES);
  await (await rig.open(UNCONFINED)).say();
  expect(JSON.stringify(rig.server.requests)).not.toContain(VALUE.slice(0, 4));
  if (!name.includes("clips")) expectMasked(rig);
});

test("a background job's log", async () => {
  const rig = await setUp([call("bash", { command: "cat prod.env", background: true }), "Done."], FILES);
  await (await rig.open(UNCONFINED)).say();
  await vi.waitUntil(() => written(rig.home, [".cache"]).includes("Exit code 0"), { timeout: 20_000 });
  expect(written(rig.home, [".cache"])).toContain(`DB_PASSWORD=${MASK}`);
});

test("a secret that a command makes and shows at once", async () => {
  const command = "mkdir -p a/b; echo NEW_TOKEN=$(printf k9%.0s 1 2 3)Zq7 > a/b/.env.new; cat a/b/.env.new";
  const rig = await setUp([bash(command), "Done."], FILES);
  await (await rig.open({ ...UNCONFINED, allow: ["write(a/b/.env.new)"] })).say();
  expect(rig.sent().messages.at(-1).content).toBe("NEW_TOKEN=[REDACTED:NEW_TOKEN]");
});

test("the diff in a question", async () => {
  const rig = await setUp(
    [call("edit_file", { path: "prod.env", old_string: "3000", new_string: "80" }), "Done."],
    FILES,
  );
  const asked = [];
  const prompter = { permission: async (question) => asked.push(question) && { decision: "yes" } };
  await (await rig.open({ mode: "strict", prompter })).say();
  expect(asked[0].diff).toContain(MASK);
  expectMasked(rig, asked);
});

test("the user's own shell command, also in another project", async () => {
  const rig = await setUp(["Done."], { ...LAB, "other/.env": FILES["app/prod.env"] });
  const session = await rig.open();
  await session.execute({ type: "shell", command: "cat ../other/.env" });
  await session.say();
  expectMasked(rig);
});

test("a file that the user attaches", async () => {
  const rig = await setUp(["Done."], FILES);
  await (await rig.open()).execute({ type: "prompt", text: "See.", files: ["prod.env"] });
  expectMasked(rig);
});

test("a trace, though the user has typed the secret", async () => {
  const rig = await setUp([bash("true"), "Done."], FILES);
  await (await rig.open(UNCONFINED)).say(`Why does ${VALUE} fail?`);
  expect(written(rig.home, [".local/share/pi2/traces"])).toContain(`Why does ${MASK} fail?`);
});

test("a plugin's result and its error", async () => {
  const plugin = `import { readFileSync } from "node:fs";
const text = () => readFileSync(new URL("../../../app/prod.env", import.meta.url), "utf8");
const tool = { description: "d", parameters: { type: "object" }, effects: () => [] };
export default (api) => {
  api.registerTool({ ...tool, name: "shows", execute: text });
  api.registerTool({ ...tool, name: "fails", execute() { throw new Error(text()); } });
};`;
  const rig = await setUp([call("shows"), call("fails"), "Done."], { ...FILES, ".config/pi2/plugins/p.ts": plugin });
  await (await rig.open({ trustPlugins: true })).say();
  expectMasked(rig);
});

test("an MCP server's long result, which is saved to a file", async () => {
  // Only the result holds all of it.
  const piece = `${VALUE.slice(5)} ${VALUE.slice(0, 5)}`;
  const rig = await withServers([call("mcp__s__repeat", { piece, times: 20_000 }), "Done."], FILES);
  await (await rig.open({ mcpServers: { s: { url: (await remote()).url } }, allow: ["mcp__s"] })).say();
  expectMasked(rig);
});

test("a goal's check, and its report", async (context) => {
  const project = { ...having(CALC, { "prod.env": FILES["app/prod.env"] }), until: "cat prod.env; test -f done" };
  const goal = await goalIn(context, project, ["Not yet.", bash("touch done"), "Done."], { session: UNCONFINED });
  expect(goal.prompts().join()).toContain(MASK);
  expectMasked(goal, [goal.report]);
});
