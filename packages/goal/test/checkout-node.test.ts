import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { checkoutOf, expectOwnCode, project } from "./checkout-fixture.ts";

const json = JSON.stringify;
const WORKSPACE = {
  ".gitignore": "node_modules\npackage-lock.json\ndist\n",
  "package.json": json({ workspaces: ["packages/*"], scripts: { test: "runner" }, devDependencies: { runner: "*" } }),
  "packages/calc/package.json": json({ name: "calc", version: "1.0.0" }),
  "packages/calc/index.js": "exports.add = (a, b) => a + b;",
  "packages/runner/package.json": json({ name: "runner", version: "1.0.0", bin: "run.js" }),
  "packages/runner/run.js": '#!/usr/bin/env node\nrequire("assert").equal(require("calc").add(1, 2), 3);',
};
const BROKEN = ["packages/calc/index.js", "exports.add = () => 0;"];

test("an npm workspace tests the checkout's packages", async () => {
  const original = project(WORKSPACE);
  original.passes("npm install --offline --no-audit");
  original.sh("git commit -qam Mode");
  const { paths } = await expectOwnCode(original, "npm test", BROKEN);
  expect(paths).toEqual(["package-lock.json", "node_modules"]);
});

test("pnpm's shims lead to the checkout", async () => {
  const original = project(WORKSPACE);
  original.write(
    "node_modules/.bin/runner",
    `#!/bin/sh\nexport NODE_PATH="${original.root}/node_modules/.pnpm/node_modules:$NODE_PATH"\nexec node "$(dirname "$0")/../runner/run.js"`,
  );
  original.sh(`cd node_modules; chmod +x .bin/runner; ln -s ../packages/runner; mkdir -p .pnpm/node_modules
    ln -s ../../../packages/calc .pnpm/node_modules/calc`);
  await expectOwnCode(original, "node_modules/.bin/runner", BROKEN);
});

test("Plug'n'Play still finds Yarn's global cache", async () => {
  const original = project({ ".gitignore": ".pnp.*" });
  const locations = ["./", "./.yarn/cache/a.zip/", "../cache/b.zip/", "./.yarn/__virtual__/c-virtual-1/2/cache/c.zip/"];
  original.write(
    ".pnp.data.json",
    json(
      locations.map((packageLocation) => ({ packageLocation })),
      null,
      1,
    ),
  );
  const checkout = await checkoutOf(original);
  const cache = relative(checkout.root, join(original.root, "../cache"));
  expect(JSON.parse(checkout.read(".pnp.data.json")).map(({ packageLocation }) => packageLocation)).toEqual([
    ...locations.slice(0, 2),
    `${cache}/b.zip/`,
    `./.yarn/__virtual__/c-virtual-1/4/${cache.replace("../../../", "")}/c.zip/`,
  ]);
});

test("dist is brought, and built again if it may hold uncommitted edits", async () => {
  const scripts = { build: "mkdir -p dist && cp a.js dist" };
  const original = project({ ".gitignore": "dist", "package.json": json({ scripts }), "a.js": "committed" });
  original.sh(scripts.build);
  expect((await checkoutOf(original)).provision).toEqual({ env: {}, paths: ["dist"], leftOut: [] });
  original.sh(`echo edited > a.js; ${scripts.build}`);
  expect((await checkoutOf(original)).read("dist/a.js")).toBe("committed");
});

test("an add-on that CMake built keeps its build folder", async () => {
  const original = project(WORKSPACE);
  const addon = join(original.root, "node_modules/addon");
  original.write("node_modules/addon/CMakeLists.txt", "");
  original.write("node_modules/addon/build/CMakeCache.txt", `CMAKE_HOME_DIRECTORY:INTERNAL=${addon}\n`);
  original.write("node_modules/addon/build/Release/addon.node", "compiled");
  const checkout = await checkoutOf(original);
  expect(checkout.read("node_modules/addon/build/Release/addon.node")).toBe("compiled");
  expect(checkout.provision.prepare).toBeUndefined();
});

test("a set-up that links the original's node_modules is found out", async () => {
  const original = project(WORKSPACE);
  original.sh("mkdir node_modules; ln -s ../packages/calc node_modules/calc");
  const checkout = await checkoutOf(original, "npm test", { filesOnly: true });
  checkout.sh(`ln -s ${original.root}/node_modules`);
  expect(await checkout.whyNotOwn()).toMatch(/node_modules\/calc leads to .* --setup "npm install"/);
});

test.each([
  ["package-lock.json", "npm ci"],
  ["pnpm-lock.yaml", "pnpm install --frozen-lockfile"],
  ["yarn.lock", "yarn install"],
])("with %s and nothing installed, the advice is %s", async (lock, setup) => {
  const checkout = await checkoutOf(project({ ...WORKSPACE, [lock]: "{}" }));
  expect(await checkout.whyFails("runner")).toContain(`--setup "${setup}"`);
  expect(await checkout.whyFails(`node -e 'require("runner/x")'`)).toContain(`--setup "${setup}"`);
});

test("a missing file is the checkout's doing only if the original has it", async () => {
  const original = project({ ...WORKSPACE, "test/a.js": "require(process.argv[2])" });
  original.sh("mkdir ../beside lib; touch ../beside/index.js lib/draft.js module.js");
  const { whyFails } = await checkoutOf(original);
  expect(await whyFails("node test/a.js ../lib/draft")).toMatch(/Commit lib\/draft\.js\.$/);
  expect(await whyFails(`node -e 'import("./lib/draft.js")'`)).toMatch(/Commit lib\/draft\.js\.$/);
  expect(await whyFails("node test/a.js ../../beside")).toMatch(/needs \.\.\/beside, which lies outside/);
  for (const name of ["../lib/csv", "../beside", "undeclared"]) {
    expect(await whyFails(`node test/a.js ${name}`)).toBeUndefined();
  }
  expect(await whyFails("./not-written-yet.sh")).toBeUndefined();
});
