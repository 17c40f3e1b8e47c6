// An MCP server that misbehaves on request. Run as a program, it serves stdio, with its options as JSON in $FIXTURE.
import { spawn } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const text = (words) => ({ content: [{ type: "text", text: String(words) }] });
const anyInput = (name) => ({ name, description: `The ${name} tool.`, inputSchema: { type: "object" } });

/** Returns the function that takes a message, and answers through `send`. */
export function fixture({ tools: given, pageSize = 100, instructions, gate, restless, endless } = {}) {
  const heard = [];
  const ACTIONS = {
    answer: ({ result }) => result,
    repeat: ({ piece, times }) => text(piece.repeat(times)),
    reject: ({ message }) => Promise.reject(new Error(message)),
    heard: () => text(JSON.stringify(heard)),
    process: () =>
      text(JSON.stringify({ pid: process.pid, cwd: process.cwd(), args: process.argv.slice(2), env: process.env })),
    crash() {
      process.stderr.write(`dying with ${process.env.API_TOKEN}\n`, () => process.exit(3));
      return new Promise(() => {});
    },
    hang(_, { send, token }) {
      send({
        method: "notifications/progress",
        params: { progressToken: token, progress: 1, total: 4, message: "stuck" },
      });
      return new Promise(() => {});
    },
    grow({ name }, { send }) {
      tools = [anyInput(name), ...tools.filter((tool) => tool.name !== "grow")];
      send({ method: "notifications/tools/list_changed" });
      return text("grown");
    },
  };
  let tools = (given ?? Object.keys(ACTIONS)).map((tool) => (typeof tool === "string" ? anyInput(tool) : tool));

  const METHODS = {
    async initialize({ protocolVersion }) {
      while (gate && !existsSync(gate)) await sleep(20);
      const capabilities = { tools: { listChanged: true } };
      return { protocolVersion, capabilities, serverInfo: { name: "fixture", version: "1" }, instructions };
    },
    ping: () => ({}),
    async "tools/list"({ cursor = "0" }, send) {
      if (endless) return { tools: [], nextCursor: await sleep(endless.ms, String(Number(cursor) + 1)) };
      if (restless) send({ method: "notifications/tools/list_changed" });
      const end = Number(cursor) + pageSize;
      return { tools: tools.slice(Number(cursor), end), nextCursor: end < tools.length ? String(end) : undefined };
    },
    "tools/call": ({ name, arguments: input, _meta }, send) =>
      ACTIONS[name]?.(input, { send, token: _meta?.progressToken }) ?? text(`${name} got ${JSON.stringify(input)}`),
  };

  return async ({ id, method, params = {} }, write) => {
    const send = (message) => write(JSON.stringify({ jsonrpc: "2.0", ...message }));
    heard.push(method);
    if (id === undefined) return;
    try {
      send({ id, result: await METHODS[method](params, send) });
    } catch ({ message }) {
      send({ id, error: { code: -32000, message } });
    }
  };
}

if (process.argv[1] === import.meta.filename) {
  const options = JSON.parse(process.env.FIXTURE ?? "{}");
  console.log("A banner, which is not JSON");
  console.error("noise on stderr");
  // It and its child then take no hint: neither a closed input nor SIGTERM.
  if (options.stubborn) {
    process.on("SIGTERM", () => {});
    setInterval(() => {}, 1000);
    const child = spawn("sh", ["-c", "trap '' TERM; exec sleep 300"], { stdio: "ignore" });
    writeFileSync(options.stubborn, JSON.stringify([process.pid, child.pid]));
  }
  const receive = fixture(options);
  createInterface({ input: process.stdin }).on("line", (line) => receive(JSON.parse(line), console.log));
}
