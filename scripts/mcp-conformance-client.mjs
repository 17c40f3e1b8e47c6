// The client that the conformance suite starts, with a server's address: the built pi2, and a model that calls a tool.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { startServer } from "../packages/testkit/src/index.ts";

const CALLS = {
  tools_call: { name: "mcp__suite__add_numbers", input: { a: 2, b: 3 } },
  "sse-retry": { name: "mcp__suite__test_reconnection", input: {} },
};

const call = CALLS[process.env.MCP_CONFORMANCE_SCENARIO];
const home = resolve(mkdtempSync("home-"));
mkdirSync(join(home, ".config/pi2"), { recursive: true });
writeFileSync(join(home, ".config/pi2/mcp_servers.yaml"), `suite: { url: "${process.argv.at(-1)}" }\n`);

const model = await startServer({ script: [...(call ? [{ calls: [call] }] : []), "Done."] });
const args = [
  join(import.meta.dirname, "../apps/cli/dist/main.js"),
  "-e",
  model.url,
  "--allow",
  "mcp__suite",
  "--json",
];
const pi2 = spawn(process.env.PI2_NODE, [...args, "-p", "Go."], {
  cwd: home,
  env: { HOME: home },
  stdio: ["ignore", "pipe", "inherit"],
});
const [chunks, [code]] = await Promise.all([pi2.stdout.toArray(), once(pi2, "close")]);
await model.close();

// The suite sees only the server's side, so whether the answer arrived is checked here.
const events = Buffer.concat(chunks).toString();
console.log(events);
const ended = events
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .find(({ type }) => type === "tool_end");
process.exitCode = code || (call && ended?.is_error !== false ? 1 : 0);
