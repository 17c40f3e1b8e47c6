// Runs the MCP conformance suite's client scenarios against the built pi2. Usage: node scripts/mcp-conformance.mjs
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, root } from "./workspace.mjs";

const SUITE = join(root, "packages/extensions/node_modules/@modelcontextprotocol/conformance/dist/index.js");
const CLIENT = join(root, "scripts/mcp-conformance-client.mjs");
/** The suite does not run on Node 20. pi2 itself stays on the Node that runs this script. */
const SUITE_NODE = "node@24.24.0";
/** pi2 has no browser sign-in for servers, and does not announce elicitation. */
const NOT_OFFERED = /^(auth\/|elicitation-)/;
/** This one times a reconnection to within 200 ms, which a busy machine can miss. */
const TRIES = { "sse-retry": 3 };

build();
const folder = mkdtempSync(join(tmpdir(), "pi2-conformance-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const output = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" }).trim();
const node =
  Number.parseInt(process.versions.node, 10) >= 24
    ? process.execPath
    : output("npx", "-y", SUITE_NODE, "-p", "process.execPath");
// The suite's servers listen on every interface, so they get a network of their own.
const isolated = ["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent", node, SUITE];

const scenarios = [...output("bwrap", ...isolated, "list", "--client").matchAll(/^\s*- (\S+)/gm)].map(
  ([, name]) => name,
);
const offered = scenarios.filter((name) => !NOT_OFFERED.test(name));
if (offered.length === 0) throw new Error("The suite lists no scenario.");

function passes(scenario) {
  const { status, stdout, stderr } = spawnSync(
    "bwrap",
    [...isolated, "client", "--scenario", scenario, "--timeout", "120000", "--command", '"$NODE" "$CLIENT"'],
    { cwd: folder, env: { ...process.env, NODE: node, CLIENT, PI2_NODE: process.execPath }, encoding: "utf8" },
  );
  const tally = status === 0 && /Passed: [1-9].*/.exec(stdout + stderr)?.[0];
  console.log(tally ? `ok ${scenario} (${tally})` : `FAILED ${scenario}\n${stdout}${stderr}`);
  return Boolean(tally);
}

for (const scenario of offered) {
  const tries = Array(TRIES[scenario] ?? 1).fill(scenario);
  if (!tries.some(passes)) process.exitCode = 1;
}
console.log(`${scenarios.length - offered.length} scenarios for sign-in and elicitation were not run.`);
