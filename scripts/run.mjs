// What the npm scripts run. It needs only Node, and installs and builds whatever is missing or out of date.
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { repairGlobalInstall } from "./git-install.mjs";
import { restoreUserEnvironment } from "./user-environment.mjs";
import { build, install, root, run, tool } from "./workspace.mjs";

const [task, ...args] = process.argv.slice(2);

const TASKS = {
  async start() {
    build({ forDevelopment: false });
    // In this process, so that signals and exit codes need no passing on.
    const main = join(root, "apps/cli/dist/main.js");
    process.chdir(process.env.INIT_CWD ?? ".");
    restoreUserEnvironment(process.env);
    process.argv = [process.execPath, main, ...args];
    await import(pathToFileURL(main));
  },

  test() {
    build();
    run(tool("vitest"), ["run", ...args]);
  },

  live() {
    build();
    run(process.execPath, ["scripts/live/main.mjs", ...args]);
  },

  async bench() {
    install();
    await (await import("./bench.mjs")).bench(...args);
  },

  async eval() {
    build({ forDevelopment: false });
    const { bundle } = await import("./bundle.mjs");
    const [main, inside] = [await bundle("eval/main.ts"), await bundle("eval/inside.ts")];
    process.chdir(process.env.INIT_CWD ?? ".");
    restoreUserEnvironment(process.env);
    process.exitCode = await (await import(main)).main(args, { root, inside: fileURLToPath(inside) });
  },

  async release() {
    install();
    process.exitCode = await (await import("./release/main.mjs")).main(args);
  },

  check() {
    install();
    run(tool("biome"), ["ci", "--error-on-warnings", "."]);
    run(tool("tsc"), []);
    // A program of its own, so that the DOM's types reach no code that runs on Node.
    run(tool("tsc"), ["--build", "packages/web-ui"]);
    run(process.execPath, ["scripts/check-layers.mjs"]);
    run(tool("knip"), ["--no-progress"]);
  },

  format() {
    install();
    run(tool("biome"), ["check", "--write", "."]);
  },

  prepare() {
    // Our own `pnpm install` calls this too.
    if (process.env.PI2_SETTING_UP) return;
    if (process.env.npm_config_global === "true" && root.includes("git-clone")) {
      if (process.env._PACOTE_NO_PREPARE_) return;
      repairGlobalInstall();
    }
    build({ forDevelopment: false });
  },
};

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`pi2 needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(2);
}
await TASKS[task]();
