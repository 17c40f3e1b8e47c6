// The first program in an agent's sandbox, which has no network: `inside.mjs SOCKET PORTS COMMAND`.
// It joins each loopback port to the gateway's socket, and runs the command.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { constants } from "node:os";
import { pipeline } from "node:stream";

const [socket = "", ports = "", command = ""] = process.argv.slice(2);

for (const port of ports.split(",").filter(Boolean)) {
  const server = createServer({ noDelay: true }, (client) => pipeline(client, connect(socket), client, () => {}));
  await once(server.listen(Number(port), "127.0.0.1"), "listening");
}

const agent = spawn("bash", ["-c", command], { stdio: ["ignore", "inherit", "inherit"], detached: true });
// bubblewrap passes on no signal, so the end of stdin is the request to stop.
process.stdin.resume().on("end", () => agent.pid && process.kill(-agent.pid, "SIGTERM"));
agent.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
