import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = dirname(dirname(fileURLToPath(import.meta.url)));
export const manifest = () => JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
export const tool = (name) => join(root, "node_modules/.bin", name);

const members = () => ["apps", "packages"].flatMap((group) => list(group).map((name) => `${group}/${name}`));
const list = (folder, options) =>
  existsSync(join(root, folder)) ? readdirSync(join(root, folder), options).sort() : [];
export const within = (folder) => list(folder, { recursive: true }).map((name) => `${folder}/${name}`);

/** Runs a program in the repository, and exits as it did if it fails. */
export function run(program, args, options = {}) {
  const { status, error, stdout, stderr } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (status === 0) return;
  if (stdout || stderr) console.error(`${stdout ?? ""}${stderr ?? ""}`);
  if (error) console.error(`Cannot run ${program}: ${error.message}`);
  process.exit(status ?? 1);
}

/** Without `forDevelopment`, only what the command is built from and with, which is half as much. */
export function install({ forDevelopment = true } = {}) {
  const inputs = [
    "pnpm-lock.yaml",
    "pnpm-workspace.yaml",
    "package.json",
    ...members().map((member) => `${member}/package.json`),
  ];
  // Whoever has the tools for development keeps them. pnpm's are links; npm adds its own to install from a git URL.
  const all =
    forDevelopment || lstatSync(join(root, "node_modules/vitest"), { throwIfNoEntry: false })?.isSymbolicLink();
  const flags = ["--frozen-lockfile", `--prod=${!all}`, "--config.confirmModulesPurge=false"];
  unlessCurrent("install", all ? [...inputs, "node_modules/.bin/vitest"] : inputs, () => pnpm("install", ...flags));
}

export function build(options) {
  install(options);
  const sources = members().flatMap((member) => [`${member}/tsup.config.ts`, ...within(`${member}/src`)]);
  sources.push("packages/web-ui/build.ts", "packages/tui/lean-blessed.mjs", "scripts/notices.mjs");
  sources.push(...within("packages/web-ui/app"), ...within("apps/cli/bundling"));
  const inputs = ["node_modules/.pi2-install", "tsconfig.base.json", "apps/cli/dist/main.js", ...sources];
  unlessCurrent("build", inputs, () => {
    // Turbo restores a cached build over what is there, so another build's chunks would be packed with it.
    rmSync(join(root, "apps/cli/dist"), { recursive: true, force: true });
    pnpm("--dir", "apps/cli", "exec", "turbo", "run", "build");
  });
}

/** Skips `work` if none of `inputs` has changed since it last succeeded. */
export function unlessCurrent(name, inputs, work) {
  const stamp = join(root, `node_modules/.pi2-${name}`);
  const state = () =>
    inputs
      .map((path) => [path, statSync(join(root, path), { throwIfNoEntry: false })])
      .map(([path, stats]) => `${path} ${stats?.size} ${stats?.mtimeMs}`)
      .join("\n");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === state()) return;
  console.error(`pi2: ${name}ing...`);
  work();
  writeFileSync(stamp, state());
}

/** Through npx, which also puts pnpm where turbo finds it. */
export function pnpm(...args) {
  setUpWith("npx", ["--yes", manifest().packageManager, ...args]);
}

/** Runs a package manager, whose output is worth reading only if it fails. Stdin and stdout are left for pi2 itself. */
export function setUpWith(program, args) {
  // Under `npm install -g` or `npm pack --dry-run`, these would apply to our install too.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|prefix|location|dry_run)$/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), PI2_SETTING_UP: "1", TURBO_TELEMETRY_DISABLED: "1" };
  run(program, args, { env, stdio: ["ignore", "pipe", "pipe"], encoding: "utf8", maxBuffer: 2 ** 28 });
}
