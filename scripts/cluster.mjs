// Installs, builds and tests apps/goal-cluster, which is outside the workspace. Usage: node scripts/cluster.mjs build|test
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { build, root, run, setUpWith, tool, unlessCurrent, within } from "./workspace.mjs";

const APP = "apps/goal-cluster";
const cwd = join(root, APP);

export function buildCluster() {
  build();
  const installed = `${APP}/node_modules/.package-lock.json`;
  unlessCurrent("cluster-install", [`${APP}/package-lock.json`, installed], () =>
    setUpWith("npm", ["ci", "--prefix", cwd, "--no-audit", "--no-fund"]),
  );
  const inputs = ["node_modules/.pi2-build", installed, `${APP}/tsup.config.ts`, `${APP}/dist/workflows.js`];
  unlessCurrent("cluster-build", [...inputs, ...within(`${APP}/src`)], () => run(tool("tsup"), ["--silent"], { cwd }));
}

/** Puts Temporal's server on the PATH, from conda-forge if it is not there. */
export function provideTemporal() {
  const prefix = join(root, "node_modules/.cache/temporal");
  const works = (program) => spawnSync(program, ["--version"]).status === 0;
  if (works("temporal")) return;
  if (!existsSync(join(prefix, "bin/temporal"))) {
    if (!works("micromamba")) {
      console.error("This needs Temporal's CLI, `temporal`, on the PATH, or micromamba to install it.");
      process.exit(2);
    }
    const from = ["--override-channels", "--channel", "conda-forge"];
    setUpWith("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...from, "temporalio-cli"]);
  }
  process.env.PATH = join(prefix, "bin") + delimiter + process.env.PATH;
}

if (process.argv[1] === import.meta.filename) {
  const [task, ...args] = process.argv.slice(2);
  buildCluster();
  if (task === "test") {
    run(tool("tsc"), [], { cwd });
    provideTemporal();
    run(tool("vitest"), ["run", ...args], { cwd });
  }
}
