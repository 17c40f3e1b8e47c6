import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "#test-support";
import { root } from "../workspace.mjs";

test("a build that comes from turbo's cache leaves nothing of the last one to be packed", () => {
  const folder = scratch({
    "package.json": '{ "packageManager": "pnpm" }',
    "scripts/workspace.mjs": readFileSync(join(root, "scripts/workspace.mjs"), "utf8"),
    "apps/cli/dist/chunks-old.js": "",
    // Like turbo with a cache hit, it only adds files.
    "bin/npx": "#!/bin/sh\nmkdir -p node_modules apps/cli/dist; touch apps/cli/dist/main.js\n",
  });
  chmodSync(join(folder, "bin/npx"), 0o755);
  execFileSync(process.execPath, ["-e", 'import("./scripts/workspace.mjs").then(({ build }) => build())'], {
    cwd: folder,
    env: { PATH: `${join(folder, "bin")}:${process.env.PATH}` },
    stdio: "pipe",
  });
  expect(readdirSync(join(folder, "apps/cli/dist"))).toEqual(["main.js"]);
});
