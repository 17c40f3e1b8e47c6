import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { bundle } from "./bundle.ts";
import { toolsIn } from "./harness.ts";

test("the eight tools take at most 3,500 bytes on the Chat wire, in schemas that every service takes", () => {
  const { tools } = toolsIn().box;
  expect(tools.map(({ name }) => name)).toEqual([
    "read_file",
    "write_file",
    "edit_file",
    "glob",
    "grep",
    "git",
    "bash",
    "job",
  ]);
  const wire = JSON.stringify(
    tools.map(({ name, description, parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    })),
  );
  expect(Buffer.byteLength(wire)).toBeLessThanOrEqual(3500);
  expect(wire).not.toMatch(/anyOf|oneOf/);
});

test("each tool declares its effects, with absolute paths", async () => {
  const { effects, path, cwd } = toolsIn();
  expect(await effects("read_file", { path: "a/../b" })).toEqual([{ kind: "read", path: path("b") }]);
  for (const name of ["write_file", "edit_file"]) {
    expect(await effects(name, { path: "b" })).toEqual([{ kind: "write", path: path("b") }]);
  }
  for (const name of ["glob", "grep"]) {
    expect(await effects(name, { pattern: "x" })).toEqual([{ kind: "read", path: cwd, tree: true }]);
  }
  expect(await effects("bash", { command: "ls", unconfined: true })).toEqual([
    { kind: "run", command: "ls", cwd, unconfined: true },
  ]);
  expect(await effects("git", { args: ["commit", "-m", "it's $(done)"] })).toEqual([
    { kind: "run", command: `git commit -m 'it'\\''s $(done)'`, cwd },
  ]);
});

test("start-up loads no implementation and none of their libraries", async () => {
  const { loadedAtStart } = await bundle(`export * from "@pi2/tools";`);
  expect(loadedAtStart).toContainEqual(expect.stringContaining("commands/tools.ts"));
  const heavy =
    /src\/(files|edit|search|commands|minimal|processes)\/(?!tools\.ts)|sandbox\/(?!confinement)|shell\/(?!quote)|unbash|child_process|ripgrep|file-type|picomatch|pngjs|jpeg-js|omggif|xterm|jsonc/;
  expect(loadedAtStart.filter((path) => heavy.test(path))).toEqual([]);
});

test("yolo loads the shell parser only for the sake of deny rules", async () => {
  const { entry } = await bundle(`
    import { createPolicy } from "@pi2/tools";
    const policy = createPolicy({ mode: () => "yolo", workspace: ["/"], home: "/", secretPaths: [], deny: process.argv.slice(2) });
    const call = { name: "bash", input: {}, effects: [{ kind: "run", command: "ls" }] };
    console.log(JSON.stringify(await policy.check(call, new AbortController().signal)));`);
  const out = dirname(entry);
  rmSync(join(out, readdirSync(out).find((name) => name.startsWith("assess-command")) ?? expect.unreachable()));
  const run = (...deny: string[]) => spawnSync(process.execPath, [entry, ...deny], { encoding: "utf8" });
  expect(run().stdout).toBe('{"allowed":true}\n');
  expect(run("bash(make)").stderr).toContain("ERR_MODULE_NOT_FOUND");
});
