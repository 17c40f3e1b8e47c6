// For apps/goal-cluster, which is outside the workspace. Usage: node scripts/cluster.mjs TASK
// `build` installs and builds it, `prepare` also installs a server, and `test` then checks its types and runs its tests.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { build, root, run, setUpWith, tool, unlessCurrent, within } from "./workspace.mjs";

const APP = "apps/goal-cluster";
const cwd = join(root, APP);

function buildCluster() {
  build();
  const installed = `${APP}/node_modules/.package-lock.json`;
  unlessCurrent("cluster-install", [`${APP}/package-lock.json`, installed], () =>
    setUpWith("npm", ["ci", "--prefix", cwd, "--prefer-offline", "--no-audit", "--no-fund"]),
  );
  const inputs = ["node_modules/.pi2-build", installed, `${APP}/tsup.config.ts`, `${APP}/dist/workflows.js`];
  unlessCurrent("cluster-build", [...inputs, ...within(`${APP}/src`)], () => run(tool("tsup"), ["--silent"], { cwd }));
}

/** Installs Temporal's server from conda-forge, where the tests look for it, unless it is on the PATH. */
function provideTemporal() {
  const prefix = join(root, "node_modules/.cache/temporal");
  const works = (program) => spawnSync(program, ["--version"]).status === 0;
  if (works("temporal") || works(join(prefix, "bin/temporal"))) return;
  if (!works("micromamba")) {
    console.error("This needs Temporal's CLI, `temporal`, on the PATH, or micromamba to install it.");
    process.exit(2);
  }
  const from = ["--override-channels", "--channel", "conda-forge"];
  setUpWith("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...from, "temporalio-cli"]);
}

const [task, ...args] = process.argv.slice(2);
buildCluster();
if (task !== "build") provideTemporal();
if (task === "test") {
  run(tool("tsc"), [], { cwd });
  run(tool("vitest"), ["run", ...args], { cwd });
}
