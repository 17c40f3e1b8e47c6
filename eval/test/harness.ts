import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { scratch, serve } from "#test-support";
import { bundle } from "../../scripts/bundle.mjs";
import { root } from "../../scripts/workspace.mjs";
import { main } from "../main.ts";

export const KEY = "sk-made-up-0123456789abcdef";
const inside = fileURLToPath(await bundle("eval/inside.ts"));

/** An agent's shell command that makes one request. */
export const ASK = `curl -sSf "$BASE_URL/chat/completions" -H "authorization: Bearer $API_KEY" -o /dev/null -d '{"model":"mock","stream":true,"stream_options":{"include_usage":true},"messages":[{"role":"user","content":"Go"}]}'`;

/** The flag for an agent that asks the model once, and then runs `command`. */
export const agent = (name, command) => ["--agent", `${name}=: "$PROMPT"; ${ASK} || exit 1; ${command}`];

/** The files of a task in Harbor's layout, which is solved when answer.txt says 42. */
export const task = (name, files = {}) =>
  Object.fromEntries(
    Object.entries({
      "instruction.md": `Answer ${name}.`,
      "task.toml": '[metadata]\ncheck = "grep -q 42 answer.txt"\n',
      "environment/app/answer.txt": "0\n",
      "solution/solve.sh": "echo 42 > answer.txt # the reference\n",
      "tests/test.sh": "grep -c 42 answer.txt > /logs/verifier/reward.txt\n",
      ...files,
    }).map(([path, content]) => [`${name}/${path}`, content]),
  );

/** A server that answers each request by `reply`, for as long as it is asked. */
export async function serveAlways(reply = () => "Done.", options = {}) {
  const server = await serve([], { apiKey: KEY, ...options });
  const step = (request) => {
    server.play(step);
    return reply(request);
  };
  server.play(step, step, step, step);
  return server;
}

/** A user with a key for the provider `lab`, and a folder for results. `price` is USD a million tokens. */
export function user(server, { price, provider } = {}) {
  const lab = { baseUrl: server.url, model: "mock", ...provider };
  const config = { provider: "lab", providers: { lab }, pricing: price && { mock: { input: price, output: price } } };
  const home = scratch({
    "config/config.yaml": JSON.stringify(config).replace('"lab":{', `$&"apiKey":"\${LAB_KEY}",`),
  });
  const env = { PI_CONFIG_HOME: join(home, "config"), PI_DATA_HOME: join(home, "data"), LAB_KEY: KEY };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const out = join(home, "results");
  const report = () => JSON.parse(readFileSync(join(out, "report.json"), "utf8"));

  return {
    home,
    out,
    report,
    log: (trial) => readFileSync(join(out, "trials", trial, "agent.log"), "utf8"),

    /** In this process. */
    async run(...args) {
      const lines = [];
      const spies = ["log", "error"].map((name) =>
        vi.spyOn(console, name).mockImplementation((line) => lines.push(line)),
      );
      const code = await main(["--out", out, "-j", "2", ...args], { root, inside });
      for (const spy of spies) spy.mockRestore();
      const variants = existsSync(join(out, "report.json")) ? report().variants : [];
      return { code, text: lines.join("\n"), rows: Object.fromEntries(variants.map((row) => [row.name, row])) };
    },

    /** As `npm run eval` does it. */
    start(args, more = {}) {
      const argv = [join(root, "scripts/run.mjs"), "eval", "--out", out, ...args];
      const child = spawn(process.execPath, argv, { env: { ...process.env, TMPDIR: home, ...more } });
      onTestFinished(() => void child.kill("SIGKILL"));
      const started = { child, text: "", exit: new Promise((resolve) => child.on("close", resolve)) };
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (started.text += chunk));
      return started;
    },
  };
}
