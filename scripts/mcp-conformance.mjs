// Runs the MCP conformance suite's client scenarios against the built pi2.
// Usage: node scripts/mcp-conformance.mjs [--all] [PATTERN]. With --all, each runs in both revisions that it is for.
import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs, promisify } from "node:util";
import { build, root } from "./workspace.mjs";

const SUITE = join(root, "packages/extensions/node_modules/@modelcontextprotocol/conformance/dist/index.js");
const CLIENT = join(root, "scripts/mcp-conformance-client.mjs");
/** The suite does not run on Node 20. pi2 itself stays on the Node that runs this script. */
const SUITE_NODE = "node@24.24.0";
const LEFT_OUT = [
  [/^auth\/(dpop|enterprise-managed-|wif-)/, "pi2 does not have this optional extension of the sign-in"],
  [/^sep-2640-/, "pi2 does not have the optional extension for skills"],
  [/^json-schema-2020-12-preservation$/, "pi2 simplifies schemas on purpose, so that every model service takes them"],
];
/** These run in both revisions even without --all. The others differ in nothing that these do not. */
const IN_BOTH = ["tools_call", "auth/metadata-default", "auth/scope-step-up", "auth/scope-retry-limit"];
/** This one times a reconnection to within 200 ms, which a busy machine can miss. So it also runs alone. */
const TRIES = { "sse-retry": 3 };

const { values, positionals } = parseArgs({ options: { all: { type: "boolean" } }, allowPositionals: true });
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

const listed = [...output("bwrap", ...isolated, "list", "--client").matchAll(/^\s*- (\S+) \[(.*)\]/gm)];
const runs = listed.flatMap(([, scenario, revisions]) => {
  if (!new RegExp(positionals[0] ?? "").test(scenario)) return [];
  const [, why] = LEFT_OUT.find(([pattern]) => pattern.test(scenario)) ?? [];
  if (why) console.log(`left out ${scenario}: ${why}`);
  const isForBoth = revisions.endsWith("2025-11-25,2026-07-28") && (values.all || IN_BOTH.includes(scenario));
  return why ? [] : [[scenario], ...(isForBoth ? [[scenario, "--spec-version", "2026-07-28"]] : [])];
});
if (runs.length === 0) throw new Error("The suite lists no such scenario.");

async function passes(run) {
  const { code, stdout, stderr } = await promisify(execFile)(
    "bwrap",
    [...isolated, "client", "--scenario", ...run, "--timeout", "120000", "--command", '"$NODE" "$CLIENT"'],
    { cwd: folder, env: { ...process.env, NODE: node, CLIENT, PI2_NODE: process.execPath } },
  ).catch((failure) => ({ ...failure, code: failure.code ?? 1 }));
  const tally = !code && /Passed: [1-9].*/.exec(stdout + stderr)?.[0];
  console.log(tally ? `ok ${run.join(" ")} (${tally})` : `FAILED ${run.join(" ")}\n${stdout}${stderr}`);
  return Boolean(tally);
}

async function runEach(queue) {
  for (let run = queue.shift(); run; run = queue.shift()) {
    let passed = false;
    for (let tries = TRIES[run[0]] ?? 1; !passed && tries > 0; tries--) passed = await passes(run);
    if (!passed) process.exitCode = 1;
  }
}

const together = runs.filter(([scenario]) => !TRIES[scenario]);
await Promise.all(Array.from({ length: availableParallelism() }, () => runEach(together)));
await runEach(runs.filter(([scenario]) => TRIES[scenario]));
