// Real programs, driven through `job` inside the sandbox.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { PATIENTLY, toolsIn } from "./harness.ts";

const SECRET = "made-up-9fK2xQ7vLm4Zr8Tw";

function confined(context, files = {}, options = {}) {
  needs(context, "bwrap");
  const state = { mode: "auto" };
  const sandbox = { enabled: () => state.mode === "auto", required: true };
  const tools = toolsIn(files, { mode: () => state.mode, sandbox, ...options });
  return {
    ...tools,
    state,
    start: async (command) => (await tools.judged("bash", { command, terminal: true })).text,
    type: async (input) => (await tools.judged("job", { id: 1, action: "write", input, timeout: 20 })).text,
  };
}

test("pdb stops at a breakpoint, and shows a variable", async (context) => {
  needs(context, "python3");
  const t = confined(context, {
    "calc.py": "def add(a, b):\n    total = a - b\n    return total\n\nprint(add(5, 3))\n",
  });
  expect(await t.start("python3 -m pdb calc.py")).toMatch(/-> def add\(a, b\):\n\(Pdb\)\n\[job 1 seems to wait/);
  await t.type("b 3\n");
  expect(await t.type("c\n")).toContain("-> return total");
  expect(await t.type("p (a, b, total)\n")).toBe(
    "(Pdb) p (a, b, total)\n(5, 3, 2)\n(Pdb)\n[job 1 seems to wait for input.]",
  );
  expect(await t.type("q\n")).toContain("[Exit code 0.]");
});

test("a Node REPL keeps its state, and reaches neither secrets nor what is outside", async (context) => {
  const outside = scratch();
  const t = confined(context, { ".env": `TOKEN=${SECRET}\n` });
  await t.start(process.execPath);
  await t.type("const twice = (x) => x * 2\n");
  expect(await t.type("twice(21)\n")).toMatch(/^> twice\(21\)\n42\n>\n/);
  expect(await t.type('fs.readFileSync(".e" + "nv", "utf8")\n')).not.toContain(SECRET);
  expect(await t.type(`fs.writeFileSync("${outside}/made", "")\n`)).toMatch(/EROFS|ENOENT/);
  expect(await t.type("\x04")).toContain("[Exit code 0.]");
  expect(existsSync(`${outside}/made`)).toBe(false);
});

test("git add -p stages one hunk of two", async (context) => {
  needs(context, "git");
  const lines = (first, last) => `${first}\n${"same\n".repeat(10)}${last}\n`;
  const t = confined(context, { f: lines("a", "z") });
  const git = (...args) => execFileSync("git", args, { cwd: t.cwd, encoding: "utf8" });
  git("init", "-q");
  git("add", "f");
  writeFileSync(t.path("f"), lines("A", "Z"));
  expect(await t.start("git add -p")).toMatch(/-a\n\+A\n.*\(1\/2\) Stage this hunk/s);
  expect(await t.type("n\n")).toMatch(/-z\n\+Z\n\(2\/2\) Stage this hunk/);
  expect(await t.type("y\n")).toContain("[Exit code 0.]");
  expect(git("show", ":f")).toBe(lines("a", "Z"));
});

test("a shell starts unasked, and each line is judged as a command would be", async (context) => {
  const t = confined(context, { "src/a": "" });
  await t.start("bash --norc");
  expect(await t.type("touch made; echo $((6 * 7))\n")).toContain("\n42\n");
  for (const line of ["rm -rf src", "$(echo rm) -r src", "!!"]) expect(await t.type(line)).toContain("needs approval");
  expect(["made", "src/a"].map(t.path).map(existsSync)).toEqual([true, true]);
});

test("a job that began outside takes no input unasked once commands are confined", async (context) => {
  const t = confined(context, {}, { allow: ["job", "type(*)"] });
  t.state.mode = "yolo";
  await t.start("bash --norc");
  t.state.mode = "auto";
  expect(await t.type("touch made\n")).toContain("(outside the sandbox). Mode auto needs approval");
  expect(existsSync(t.path("made"))).toBe(false);
});

test("a new deny rule ends a job whose sandbox does not know of it, before anything is typed", async (context) => {
  const t = confined(context, { private: "hidden words" });
  await t.start(process.execPath);
  t.box.useRules({ deny: ["read(private)"] });
  const text = await t.type('fs.readFileSync("pri" + "vate", "utf8")\n');
  expect(text).toContain("nothing was typed");
  expect(text).not.toContain("hidden words");
  await expect.poll(t.box.jobs, PATIENTLY).toEqual([]);
});
