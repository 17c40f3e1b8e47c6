import { expect, test } from "vitest";
import { bundle } from "./bundle.ts";
import { toolsIn } from "./harness.ts";

test("the seven tools take at most 3,200 bytes on the Chat wire, in schemas that every service takes", () => {
  const { tools } = toolsIn().box;
  expect(tools.map(({ name }) => name)).toEqual([
    "read_file",
    "write_file",
    "edit_file",
    "glob",
    "grep",
    "git",
    "bash",
  ]);
  const wire = JSON.stringify(
    tools.map(({ name, description, parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    })),
  );
  expect(Buffer.byteLength(wire)).toBeLessThanOrEqual(3200);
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
  for (const name of ["bash", "git"]) expect(await effects(name, {})).toEqual([{ kind: "unknown" }]);
});

test("start-up loads no implementation and none of their libraries", async () => {
  const { loadedAtStart } = await bundle(`export * from "@pi2/tools";`);
  expect(loadedAtStart).toContainEqual(expect.stringContaining("definitions.ts"));
  const heavy = /src\/(files|edit|search|commands|minimal)\/|child_process|ripgrep|file-type|picomatch|pngjs|jpeg-js/;
  expect(loadedAtStart.filter((path) => heavy.test(path))).toEqual([]);
});
