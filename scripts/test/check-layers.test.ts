import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";

const TOP_LEVEL = [
  "package.json",
  "pnpm-workspace.yaml",
  "turbo.json",
  "tsconfig.base.json",
  "vitest.workspace.ts",
  "README.md",
];
const dependencies = Object.fromEntries(
  ["ai", "sdk", "tools", "provider-x", "tui"].map((name) => [`@pi2/${name}`, "*"]),
);

function check(sources, topLevel = TOP_LEVEL) {
  const files = Object.fromEntries(topLevel.map((name) => [name, ""]));
  for (const [member, code] of Object.entries({
    "apps/cli": 'import "@pi2/sdk";',
    "packages/sdk": "process.env.HOME;",
    ...sources,
  })) {
    files[`${member}/package.json`] = JSON.stringify({ dependencies });
    for (const [file, text] of Object.entries(typeof code === "string" ? { "index.ts": code } : code))
      files[`${member}/src/${file}`] = text;
  }
  return spawnSync(process.execPath, [join(import.meta.dirname, "../check-layers.mjs"), scratch(files)], {
    encoding: "utf8",
  });
}

test("a tree that keeps the layers passes", () => {
  expect(
    check({ "packages/tools": 'import { a } from "@pi2/ai";\n// Never process.env.\nimport "node:fs";' }).status,
  ).toBe(0);
});

test.each([
  [{ "packages/session": 'import type { A } from "@pi2/tools";' }, "must not import tools"],
  [{ "packages/ai": 'export {\n  a,\n} from "@pi2/sdk/sub";' }, "must not import sdk"],
  [{ "packages/provider-google": 'import "@pi2/ai/internal";' }, "must keep to the public contract"],
  [{ "packages/provider-google": 'import "@pi2/ai/keys";' }, "must keep to the public contract"],
  [{ "apps/rpc": 'import "@pi2/sdk/internal";' }, "must keep to public entries"],
  [{ "packages/sdk": 'await import("@pi2/tui");' }, "must not import tui"],
  [{ "packages/ai": 'import "../../tools/src/index.ts";' }, "leaves its package"],
  [{ "packages/ai": 'import "left-pad";' }, "does not list"],
  [{ "packages/tools": "const cwd = process.cwd();" }, "reads the process's"],
  [
    { "packages/sdk": 'import "@pi2/provider-x";', "packages/provider-x": 'import "@pi2/testkit";' },
    "apps/cli must not reach testkit",
  ],
  [{ "apps/cli": 'await import("@pi2/goal-cluster");' }, "must not import goal-cluster"],
  [{ "apps/goal-cluster": 'import "@pi2/tools";' }, "must not import tools"],
  [{ "packages/client": 'import { type Mode, MODES } from "@pi2/sdk";' }, "may import only types from @pi2/sdk"],
  [{ "packages/client": 'await import("node:path");' }, "may import only types from node:path"],
  [{ "packages/misc": "" }, "has no layer"],
])("%j fails", (sources, problem) => {
  expect(check(sources)).toMatchObject({ status: 1, stdout: expect.stringContaining(problem) });
});

test.each([
  ["two folders", { "a/x.ts": 'import "../b/x.ts";', "b/y.ts": 'export {\n  y,\n} from "../a/y.ts";' }],
  ["two files", { "x.ts": 'import "./y.ts";', "y.ts": 'import { type A, x } from "./x.ts";' }],
  ["folders in a folder", { "a/b/x.ts": 'import "../c/x.ts";', "a/c/y.ts": 'import "../b/y.ts";' }],
  ["a root file", { "a/x.ts": 'import "../b/x.ts";', "b/y.ts": 'import "../r.ts";', "r.ts": 'import "./a/y.ts";' }],
  ["a lazy import", { "a/x.ts": 'import "../b/x.ts";', "b/y.ts": 'await import("../a/y.ts");' }],
])("a cycle through %s fails, and its imports are listed", (_, sources) => {
  const { status, stdout } = check({ "packages/ai": sources });
  expect(status).toBe(1);
  expect(stdout).toContain("packages/ai/src has an import cycle");
  for (const file of Object.keys(sources)) expect(stdout).toContain(`  ${file} imports `);
});

test.each([
  ["types", { "a/x.ts": 'import "../b/x.ts";', "b/y.ts": 'import type {\n  Y,\n} from "../a/y.ts";' }],
  ["a module's type", { "a/x.ts": 'import "../b/x.ts";', "b/y.ts": 'type Y = typeof import("../a/y.ts");' }],
  ["root files above and below a folder", { "index.ts": 'import "./a/x.ts";', "a/x.ts": 'import "../paths.ts";' }],
])("%s make no cycle", (_, sources) => {
  expect(check({ "packages/ai": sources }).status).toBe(0);
});

test("a missing top-level file fails", () => {
  expect(check({}, TOP_LEVEL.slice(1)).stdout).toContain("package.json is missing");
});
