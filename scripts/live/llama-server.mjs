import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { cached, install } from "./cache.mjs";

const START_TIMEOUT_MS = 180_000;

/** The program: LLAMA_SERVER, else the one on PATH, else conda-forge's, installed in the cache. */
export function findLlamaServer() {
  const { LLAMA_SERVER, PATH = "" } = process.env;
  if (LLAMA_SERVER && !existsSync(LLAMA_SERVER)) throw new Error(`LLAMA_SERVER names no file: ${LLAMA_SERVER}`);
  if (LLAMA_SERVER) return LLAMA_SERVER;
  const prefix = cached("llama.cpp");
  const programs = [...PATH.split(delimiter), join(prefix, "bin")].map((folder) => join(folder, "llama-server"));
  const found = programs.find((program) => existsSync(program));
  if (found) return found;
  console.error(`Installing llama.cpp from conda-forge in ${prefix}`);
  install(
    "micromamba",
    ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", "llama.cpp=*=cpu*"],
    "llama-server is not on PATH, and neither is micromamba, which would install it.\n" +
      "Install either one, set LLAMA_SERVER to the program's path, or pass --endpoint URL to test a running server.",
  );
  return programs.at(-1);
}

/** Serves `model` on a free loopback port until `signal` aborts. Resolves with the origin, once it is ready. */
export async function startLlamaServer({ program, model, contextWindow, logPath, signal }) {
  const port = await freePort();
  const options = {
    "--model": model,
    "--host": "127.0.0.1",
    "--port": port,
    "--ctx-size": contextWindow,
    "--parallel": 1,
    // Greedy, so that one run is like the next.
    "--temp": 0,
  };
  const log = openSync(logPath, "w");
  const args = ["--jinja", ...Object.entries(options).flat().map(String)];
  const child = spawn(program, args, { stdio: ["ignore", log, log], signal, killSignal: "SIGKILL" });
  closeSync(log);
  let ended;
  child.on("error", (error) => {
    ended = error.message;
  });
  child.on("exit", (code, killedBy) => {
    ended = killedBy ?? `exit ${code}`;
  });

  const origin = `http://127.0.0.1:${port}`;
  for (const deadline = Date.now() + START_TIMEOUT_MS; !ended && Date.now() < deadline; await setTimeout(200)) {
    const health = await fetch(`${origin}/health`, { signal: AbortSignal.timeout(2000) }).catch(() => undefined);
    if (health?.ok) return origin;
  }
  throw new Error(`llama-server did not start (${ended ?? "timed out"}). Its log is ${logPath}`);
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
