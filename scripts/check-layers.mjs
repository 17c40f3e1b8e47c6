// Holds the repository to its layers (docs/architecture.md). Usage: node scripts/check-layers.mjs [ROOT]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

const TOP_LEVEL = [
  "package.json",
  "pnpm-workspace.yaml",
  "turbo.json",
  "tsconfig.base.json",
  "vitest.workspace.ts",
  "README.md",
];
const CORE = ["agent-core", "ai"];
const FEATURES = ["tools", "session", "extensions", "goal"];

/** What each package may import. */
const PACKAGES = {
  ai: [],
  tui: [],
  "agent-core": ["ai"],
  "provider-*": ["ai"],
  testkit: ["ai"],
  ...Object.fromEntries(FEATURES.map((name) => [name, CORE])),
  sdk: [...CORE, ...FEATURES, "provider-*"],
  host: ["sdk"],
};

const SESSION = ["host", "sdk", "tools", "session", "goal", "extensions", "provider-*", ...CORE];

/** What each app may import, and all that it may reach through those imports. */
const APPS = {
  cli: {
    imports: ["host", "sdk", "ai", "tui", "goal-runner", "rpc", "server"],
    reaches: ["tui", "goal-runner", "rpc", "server", ...SESSION],
  },
  rpc: { imports: ["host", "sdk"], reaches: SESSION },
  server: { imports: ["host", "sdk"], reaches: SESSION },
  "goal-runner": { imports: ["sdk"], reaches: SESSION },
  // It is outside the workspace, so our packages are bundled into it and not installed for it.
  "goal-cluster": { imports: ["sdk", "goal"], reaches: SESSION, bundles: ["@pi2/sdk", "@pi2/goal"] },
};

const root = resolve(process.argv[2] ?? join(import.meta.dirname, ".."));
const problems = TOP_LEVEL.filter((name) => !existsSync(join(root, name))).map((name) => `${name} is missing`);
const layerOf = (name) => name.replace(/^provider-.*/, "provider-*");
const imported = new Map();

for (const group of ["packages", "apps"]) {
  for (const name of readdirSync(join(root, group))) {
    const allowed = group === "apps" ? APPS[name]?.imports : PACKAGES[layerOf(name)];
    if (allowed) checkMember(join(root, group, name), name, allowed, group === "apps" || name === "sdk");
    else problems.push(`${group}/${name} has no layer; give it one in scripts/check-layers.mjs`);
  }
}

for (const [app, { reaches }] of Object.entries(APPS)) {
  const reached = new Set(imported.get(app));
  for (const name of reached) for (const next of imported.get(name) ?? []) reached.add(next);
  for (const name of reached) if (!reaches.includes(layerOf(name))) problems.push(`apps/${app} must not reach ${name}`);
}

function checkMember(folder, name, allowed, mayReadProcess) {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const declared = Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  });
  declared.push(...(APPS[name]?.bundles ?? []));
  const source = join(folder, "src");
  imported.set(name, new Set());

  for (const file of readdirSync(source, { recursive: true }).filter((file) => file.endsWith(".ts"))) {
    const path = join(source, file);
    const report = (problem) => problems.push(`${relative(root, path)} ${problem}`);
    const code = readFileSync(path, "utf8").replace(/^\s*(\/\/|\/\*|\*).*$/gm, "");
    if (!mayReadProcess && /\bprocess\.(env|cwd)\b|"node:process"/.test(code))
      report("reads the process's environment or folder");

    for (const [, specifier] of code.matchAll(
      /(?:^(?:import|export|\})[^"\n]*\bfrom |^import |\bimport\(\s*)"([^"]+)"/gm,
    )) {
      const [dependency] = /^(@[^/]+\/)?[^/]+/.exec(specifier);
      const ours = /^@pi2\/(.+)/.exec(dependency)?.[1];
      if (ours) imported.get(name).add(ours);
      if (specifier.startsWith(".")) {
        if (relative(source, resolve(dirname(path), specifier)).startsWith(".."))
          report(`leaves its package for ${specifier}`);
      } else if (ours && !allowed.includes(layerOf(ours))) {
        report(`must not import ${ours}`);
      } else if (ours && name.startsWith("provider-") && /\/(internal|keys)\b/.test(specifier)) {
        report(`must keep to the public contract, and not import ${specifier}`);
      } else if (!specifier.startsWith("node:") && !declared.includes(dependency)) {
        report(`imports ${dependency}, which its package.json does not list`);
      }
    }
  }
}

console.log(problems.join("\n") || `Layers hold in ${imported.size} packages.`);
process.exitCode = problems.length > 0 ? 1 : 0;
