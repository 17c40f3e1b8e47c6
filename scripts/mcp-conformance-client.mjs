// The client that the conformance suite starts, with a server's address: the built pi2, a model that calls a tool, and
// a user who signs in when pi2 says so, and sends each form as it is offered.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { startServer } from "../packages/testkit/src/index.ts";
import { shareCompiledCode } from "./compiled-code.mjs";

const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT: given = "{}", PI2_NODE } = process.env;
const context = JSON.parse(given);
const withoutInput = (...names) => names.map((name) => ({ name, arguments: {} }));

const CALLS = {
  tools_call: [{ name: "add_numbers", arguments: { a: 2, b: 3 } }],
  "sse-retry": withoutInput("test_reconnection"),
  "elicitation-sep1034-client-defaults": withoutInput("test_client_elicitation_defaults"),
  "sep-2322-client-request-state": withoutInput(
    ...["echo_state", "no_state", "unrelated", "no_result_type"].map((name) => `test_mrtr_${name}`),
  ),
  "http-standard-headers": withoutInput("test_headers", "my-hyphenated-tool"),
  "http-invalid-tool-headers": [{ name: "valid_tool", arguments: { region: "north" } }],
};
const isAuth = scenario.startsWith("auth/");
const calls = context.toolCalls ?? CALLS[scenario] ?? (isAuth ? withoutInput("test-tool") : []);

/** These two fail a client for any request of an older revision, and pi2 begins with one unless it is told not to. */
const PINNED = ["request-metadata", "http-standard-headers"];
const needsNoPerson = scenario.startsWith("auth/client-credentials-");
const suite = {
  url: process.argv.at(-1),
  protocolVersion: PINNED.includes(scenario) ? process.env.MCP_CONFORMANCE_PROTOCOL_VERSION : undefined,
  oauth: {
    clientId: context.client_id,
    clientSecret: context.client_secret,
    privateKey: context.private_key_pem,
    issuer: context.issuer,
    clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
    grant: needsNoPerson ? "client_credentials" : undefined,
  },
};
const home = shareCompiledCode(resolve(mkdtempSync("home-")));
mkdirSync(join(home, ".config/pi2"), { recursive: true });
writeFileSync(join(home, ".config/pi2/mcp_servers.yaml"), JSON.stringify({ suite }));

const MAIN = join(import.meta.dirname, "../apps/cli/dist/main.js");
const pi2 = (...args) => spawn(PI2_NODE, [MAIN, ...args], { cwd: home, env: { HOME: home } });
/** The suite's page approves at once, and redirects to pi2. */
const browse = (url) => fetch(url).then((response) => response.text());

async function login() {
  const child = pi2("mcp", "login", "suite");
  const closed = once(child, "close");
  let isStored = false;
  for await (const line of createInterface({ input: child.stderr })) {
    console.log(line);
    isStored ||= line.includes("Signed in");
    if (line.startsWith("  http")) await browse(line.trim());
  }
  return (await closed)[0] === 0 || isStored;
}

/** One session with one turn. The suite sees only the server's side, so whether the answers arrived is checked here. */
async function work() {
  const script = calls.map(({ name, arguments: input }) => ({ calls: [{ name: `mcp__suite__${name}`, input }] }));
  const model = await startServer({ script: [...script, "Done."] });
  const child = pi2("-e", model.url, "--allow", "mcp__suite", "--rpc");
  const send = (request) => child.stdin.write(`${JSON.stringify(request)}\n`);
  const seen = { failed: false, results: 0, asksForLogin: false };
  send({ type: "run_command", name: "mcp" });
  for await (const line of createInterface({ input: child.stdout })) {
    const event = JSON.parse(line);
    // On a busy machine, a first request would not wait long enough for the server.
    if (event.for === "run_command" && / starting /.test(event.text)) {
      setTimeout(send, 50, { type: "run_command", name: "mcp" });
      continue;
    }
    console.log(line);
    if (event.for === "run_command") send({ type: "prompt", text: "Go." });
    if (event.type === "question") send({ type: "answer", choice: event.options.includes("Send") ? "Send" : "Yes" });
    if (event.type === "tool_end" && !event.is_error) seen.results++;
    if (event.type === "turn_complete") child.stdin.end();
    seen.failed ||= event.type === "error" || /did not start/.test(event.message ?? "");
    seen.asksForLogin ||= line.includes("pi2 mcp login suite");
  }
  await model.close();
  return { worked: !seen.failed && seen.results === calls.length, asksForLogin: seen.asksForLogin };
}

// This user never tires, so any limit on sign-ins is pi2's own.
let result = isAuth && !needsNoPerson ? { asksForLogin: true } : await work();
while (!result.worked && result.asksForLogin && (await login())) result = await work();
process.exitCode = result.worked ? 0 : 1;
