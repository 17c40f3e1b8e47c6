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
  pods: [],
  "agent-core": ["ai"],
  "provider-*": ["ai"],
  testkit: ["ai"],
  ...Object.fromEntries(FEATURES.map((name) => [name, CORE])),
  // It imports itself only to hand its public entry to plugins.
  sdk: ["sdk", ...CORE, ...FEATURES, "provider-*"],
  host: ["sdk"],
  client: ["host", "sdk", "ai"],
  "web-ui": ["client", "sdk"],
};

const SESSION = ["client", "host", "sdk", "tools", "session", "goal", "extensions", "provider-*", ...CORE];

/** What each app may import, and all that it may reach through those imports. */
const APPS = {
  cli: {
    imports: ["client", "host", "sdk", "ai", "tui", "pods", "goal-runner", "rpc", "server", "slack"],
    reaches: ["tui", "pods", "goal-runner", "rpc", "server", "slack", ...SESSION],
  },
  rpc: { imports: ["client", "host", "sdk"], reaches: SESSION },
  server: { imports: ["client", "host", "sdk"], reaches: SESSION },
  slack: { imports: ["client", "host", "sdk"], reaches: SESSION },
  "goal-runner": { imports: ["client", "sdk"], reaches: SESSION },
  // It is outside the workspace, so our packages are bundled into it and not installed for it.
  "goal-cluster": { imports: ["sdk", "goal", "ai"], reaches: SESSION, bundles: ["@pi2/sdk", "@pi2/goal", "@pi2/ai"] },
};

/** The first two groups mark an import of types only; the third is the specifier. */
const IMPORT =
  /(?:^(?:import|export)\b( type\b)?[^";=]*?\bfrom |^import |(?<!typeof )\bimport\(\s*|(typeof )import\()"([^"]+)"/gm;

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
  declared.push(manifest.name, ...(APPS[name]?.bundles ?? []));
  const source = join(folder, "src");
  const graph = new Map();
  imported.set(name, new Set());

  for (const file of readdirSync(source, { recursive: true }).filter((file) => file.endsWith(".ts"))) {
    const path = join(source, file);
    const report = (problem) => problems.push(`${relative(root, path)} ${problem}`);
    const code = readFileSync(path, "utf8").replace(/^\s*(\/\/|\/\*|\*).*$/gm, "");
    if (!mayReadProcess && /\bprocess\.(env|cwd)\b|"node:process"/.test(code))
      report("reads the process's environment or folder");

    for (const [, typeOnly, typeQuery, specifier] of code.matchAll(IMPORT)) {
      const [dependency] = /^(@[^/]+\/)?[^/]+/.exec(specifier);
      const ours = /^@pi2\/(.+)/.exec(dependency)?.[1];
      if (ours) imported.get(name).add(ours);
      if (specifier.startsWith(".")) {
        const target = relative(source, resolve(dirname(path), specifier));
        if (target.startsWith("..")) report(`leaves its package for ${specifier}`);
        else if (!typeOnly && !typeQuery) addEdge(graph, file, target);
      } else if (ours && !allowed.includes(layerOf(ours))) {
        report(`must not import ${ours}`);
      } else if (name === "client" && !typeOnly && !typeQuery && specifier !== "@pi2/ai/text") {
        report(`runs in a browser, so it may import only types from ${specifier}`);
      } else if (name === "web-ui" && !typeOnly && !typeQuery && (ours === "sdk" || specifier.startsWith("node:"))) {
        report(`runs in a browser, so it may import only types from ${specifier}`);
      } else if (ours && name.startsWith("provider-") && /\/(internal|keys)\b/.test(specifier)) {
        report(`must keep to the public contract, and not import ${specifier}`);
      } else if (ours && APPS[name] && /\/internal\b/.test(specifier)) {
        report(`is an app, so it must keep to public entries, and not import ${specifier}`);
      } else if (!specifier.startsWith("node:") && !declared.includes(dependency)) {
        report(`imports ${dependency}, which its package.json does not list`);
      }
    }
  }

  for (const cycle of cyclesIn(graph))
    problems.push(`${relative(root, source)} has an import cycle:\n  ${cycle.join("\n  ")}`);
}

/**
 * Records an import as an edge between two siblings, where the two paths part. A folder is one node, and so is each
 * file beside it, so a cycle is found at any depth, and also when it passes through a package's root files.
 * Lazy imports count, since they only delay a dependency. Imports of types do not: they are erased.
 */
function addEdge(graph, file, target) {
  const paths = [file.split("/"), target.split("/")];
  const depth = paths[0].findIndex((part, index) => part !== paths[1][index]);
  const [from, to] = paths.map((parts) => parts.slice(0, depth + 1).join("/"));
  if (depth >= 0) graph.set(from, (graph.get(from) ?? new Map()).set(to, `${file} imports ${target}`));
}

/** Each cycle as the imports that make it. */
function cyclesIn(graph) {
  const cycles = [];
  const done = new Set();
  const visit = (node, path) => {
    const start = path.findIndex((step) => step.node === node);
    if (start >= 0) cycles.push(path.slice(start).map((step) => step.example));
    if (start >= 0 || done.has(node)) return;
    for (const [next, example] of graph.get(node) ?? []) visit(next, [...path, { node, example }]);
    done.add(node);
  };
  for (const node of graph.keys()) visit(node, []);
  return cycles;
}

console.log(problems.join("\n") || `Layers hold in ${imported.size} packages.`);
process.exitCode = problems.length > 0 ? 1 : 0;
