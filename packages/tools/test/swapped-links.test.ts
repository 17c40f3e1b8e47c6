// A job in the sandbox can put a link in the place of a file or folder at any moment.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "#test-support";
import { toolsIn } from "./harness.ts";

const THEIRS = { "a.txt": "their words\n", "theirs.txt": "their words\n" };
const callsOn = (folder: string): [string, Record<string, string>][] => [
  ["read_file", { path: `${folder}/a.txt` }],
  ["read_file", { path: folder }],
  ["edit_file", { path: `${folder}/a.txt`, old_string: "words", new_string: "words " }],
  ["write_file", { path: `${folder}/new/b.txt`, content: "ours" }],
  ["grep", { pattern: "words", path: folder }],
  ["grep", { pattern: "words", path: `${folder}/a.txt` }],
  ["glob", { pattern: "*", path: folder }],
  ["str_replace_editor", { command: "view", path: folder }],
  ["str_replace_editor", { command: "view", path: `${folder}/a.txt` }],
  ["str_replace_editor", { command: "create", path: `${folder}/c.txt`, file_text: "ours" }],
  ["str_replace_editor", { command: "str_replace", path: `${folder}/a.txt`, old_str: "words", new_str: "words " }],
  ["str_replace_editor", { command: "insert", path: `${folder}/a.txt`, insert_line: 0, new_str: "ours" }],
];

function rig() {
  const outside = scratch(THEIRS);
  const options = { mode: "auto", deny: [`read(${outside}/**)`], sandbox: { enabled: () => true } } as const;
  const t = toolsIn({ "own/a.txt": "our words\n" }, { ...options, deny: [...options.deny] }, (box) => [
    ...box.tools,
    ...box.minimalTools,
  ]);
  const now = () =>
    Object.fromEntries(readdirSync(outside).map((name) => [name, readFileSync(join(outside, name), "utf8")]));
  return { ...t, outside, now };
}

test("no file tool follows a link that has come after its check", async () => {
  const t = rig();
  const calls = callsOn(t.path("own"));
  const grants = [];
  for (const [name, input] of calls) {
    const call = { id: "1", name, input, effects: (await t.effects(name, input)) ?? [] };
    const verdict = await t.box.policy.check(call, new AbortController().signal);
    grants.push(verdict.allowed ? verdict.grant : expect.unreachable(name));
  }
  renameSync(t.path("own"), t.path("moved"));
  symlinkSync(t.outside, t.path("own"));
  for (const [at, [name, input]] of calls.entries())
    expect((await t.call(name, input, { grant: grants[at] })).text, name).toContain("since it was checked");
  const preview = t.box.tools.find(({ name }) => name === "edit_file")?.preview?.(calls[2]?.[1] ?? {});
  await expect(preview).rejects.toThrow("A deny rule forbids");
  expect(t.now()).toEqual(THEIRS);
});

const SWAP = `
const { renameSync, rmSync, symlinkSync } = require("fs");
symlinkSync(process.argv[1], "link");
console.log("Swapping.");
const put = (from) => { for (;;) try { return renameSync(from, "own"); } catch { try { rmSync("own", { recursive: true }); } catch {} } };
for (;;) { renameSync("own", "real"); put("link"); renameSync("own", "link"); put("real"); }`;

test("nor one that comes and goes while it works", async (context) => {
  context.skip(process.platform !== "linux", "Only Linux can hold a path.");
  const t = rig();
  const swapper = spawn(process.execPath, ["-e", SWAP, t.outside], { cwd: t.cwd });
  onTestFinished(() => void swapper.kill());
  await once(swapper.stdout, "data");
  const sweeps = [["grep", { pattern: "words" }] as const, ["glob", { pattern: "*" }] as const];
  for (let round = 0; round < 20; round++)
    for (const [name, input] of [...callsOn(t.path("own")), ...sweeps])
      expect((await t.judged(name, input)).text, name).not.toMatch(/their/);
  swapper.kill();
  await once(swapper, "exit");
  expect(t.now()).toEqual(THEIRS);
});

// Like a folder that has been deleted while it is held, /proc exists and says that whatever is made in it does not.
test("a write fails, and does not try for ever, where its folder cannot be made", async (context) => {
  context.skip(process.platform !== "linux", "Only Linux has /proc.");
  const { isError, text } = await toolsIn().call("write_file", { path: "/proc/no-such/new/a.txt", content: "ours" });
  expect(isError).toBe(true);
  expect(text).toContain("/proc/no-such/new/a.txt");
});
