// Real Harbor runs the packed pi2 on our tasks, in bubblewrap. The model is scripted.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { bundle } from "../bundle.mjs";
import { root } from "../workspace.mjs";
import { cached, install } from "./cache.mjs";
import { PI2 } from "./workspace.mjs";

const PACKAGES = ["harbor==0.26.0", "ruff==0.17.8"];
const ADAPTER = join(root, "eval/harbor");
const TASKS = ["eval/tasks/durations", "eval/tasks/sales-report", "eval/harbor/tasks/counter-server"];
const OLD_SESSION =
  "packages/session/test/fixtures/v1/sessions/shop-1duuikcov4keh/2026-12-26T10-21-45-oh70fvtdrq.jsonl";
const KEY = "sk-ant-made-up-0123456789abcdefghijklmn";
const ODD_TEXT = `Don't "expand" $HOME, $(touch expanded) or \`this\`; 世界 \\n`;
const USAGE = { input: 100, cacheRead: 1000, output: 10 };

const read = (...path) => readFileSync(join(...path), "utf8");
const asText = (text) => JSON.stringify(text).slice(1, -1);
const bash = (command) => ({ calls: [{ name: "bash", input: { command } }], usage: USAGE });

/** Runs the reference solution of the task that it is given, and then answers. */
function solve({ body }) {
  if (body.messages.some(({ role }) => role === "assistant")) return { text: "Done.", usage: USAGE };
  const asked = JSON.stringify(body.messages);
  const task = TASKS.find((one) => asked.includes(asText(read(root, one, "instruction.md").trim())));
  return { ...bash(read(root, task, "solution/solve.sh")), thinking: "I know this one." };
}

const CHECKS = {
  async lint({ program }) {
    await program("ruff", ["check", "--no-cache", ADAPTER]);
    await program("ruff", ["format", "--check", "--no-cache", ADAPTER]);
    return "ruff accepts the adapter";
  },

  async solves({ serve, job, folder }) {
    const server = await serve(solve, { service: "anthropic" });
    const model = ["-m", "anthropic/claude-sonnet-4-5", "--base-url", server.origin];
    const trials = await job("solves", TASKS, [...model, "--extra-instruction", ODD_TEXT]);
    for (const { reward, error, agent_result, steps } of trials) {
      assert.deepEqual({ reward, error }, { reward: 1, error: undefined });
      const { n_input_tokens, n_cache_tokens, n_output_tokens, cost_usd } = agent_result;
      const requests = server.requests.filter(({ body }) => JSON.stringify(body).includes(asText(steps[1].message)));
      assert.deepEqual(
        [n_input_tokens, n_cache_tokens, n_output_tokens, Math.round(cost_usd * 1e6)],
        [1100, 1000, 10, 750].map((each) => each * requests.length),
      );
      assert.ok(steps[1].message.includes(ODD_TEXT), "the instruction was changed");
    }
    const files = readdirSync(join(folder, "solves"), { recursive: true }).map((name) => join(folder, "solves", name));
    assert.deepEqual(
      files.filter((path) => statSync(path).isFile() && read(path).includes(KEY)),
      [],
    );
    return `reward 1 on ${trials.length} tasks, with valid trajectories, tokens and cost`;
  },

  async idle({ serve, job }) {
    const server = await serve("All done.");
    const trials = await job("idle", TASKS, ["-m", "openai/org/mock", "--base-url", server.url]);
    for (const { reward, error } of trials) assert.deepEqual({ reward, error }, { reward: 0, error: undefined });
    assert.deepEqual([...new Set(server.requests.map(({ wire, model }) => `${wire} ${model}`))], ["chat org/mock"]);
    return "reward 0 for a model that only claims success";
  },

  async limit({ serve, job }) {
    const server = await serve(solve);
    const flags = ["--ak", "flags=--max-calls 1"];
    const [trial] = await job("limit", TASKS.slice(0, 1), ["-m", "openai/mock", "--base-url", server.url, ...flags]);
    assert.deepEqual([trial.reward, trial.error, trial.steps.at(-1).extra.outcome], [1, undefined, "limit"]);
    return "a limit of pi2's is no error";
  },

  async timeout({ serve, job }) {
    const server = await serve((request) => (server.requests.length === 1 ? solve(request) : bash("sleep 100")));
    const flags = ["-m", "openai/mock", "--base-url", server.url, "--agent-timeout-multiplier", "0.04"];
    const [{ reward, error, agent_result, steps }] = await job("timeout", TASKS.slice(2), flags);
    assert.deepEqual([reward, error, agent_result.n_output_tokens], [1, "AgentTimeoutError", 20]);
    assert.equal(steps.at(-1).extra.outcome, "aborted");
    return "pi2 is stopped, its server stays, and the trajectory is whole";
  },

  async refused({ serve, job }) {
    const server = await serve("Never sent.", { apiKey: "another" });
    const [{ error }] = await job("refused", TASKS.slice(0, 1), ["-m", "openai/mock", "--base-url", server.url]);
    assert.equal(error, "AgentAuthenticationError");
    return "a wrong key is Harbor's AgentAuthenticationError";
  },

  async stored({ program, validate, folder }) {
    const path = join(folder, "stored.json");
    await program(process.execPath, [PI2, "export", join(root, OLD_SESSION), "-o", path]);
    await validate(path);
    return "a session of release 0.1, with an image, a sub-agent and a summary, is valid";
  },
};

/** The folder of Harbor's programs: HARBOR_BIN, else an install in the cache. */
function findHarbor() {
  if (process.env.HARBOR_BIN) return process.env.HARBOR_BIN;
  const prefix = cached(PACKAGES.join("-").replaceAll("==", "-"));
  if (!existsSync(join(prefix, "bin/harbor"))) {
    console.error(`Installing Harbor in ${prefix}`);
    install(
      "micromamba",
      [
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        prefix,
        "--override-channels",
        "-c",
        "conda-forge",
        "python=3.12",
        "pip",
      ],
      "micromamba, which would install Harbor, is not on PATH. Install it, or set HARBOR_BIN.",
    );
    install(join(prefix, "bin/pip"), ["install", "--quiet", ...PACKAGES]);
  }
  return join(prefix, "bin");
}

export async function harborTarget(folder, signal) {
  const run = promisify(execFile);
  mkdirSync(join(folder, "home"), { recursive: true });
  const packed = await run("npm", ["pack", "--silent", "--pack-destination", folder], { cwd: root, signal });
  const tarball = join(folder, packed.stdout.trim().split("\n").at(-1));
  const registry = (await run("npm", ["config", "get", "registry"])).stdout.trim();
  const { NODE_EXTRA_CA_CERTS } = process.env;
  const forNpm = Object.entries({ npm_config_registry: registry, ...(NODE_EXTRA_CA_CERTS && { NODE_EXTRA_CA_CERTS }) });
  const { startServer } = await import(await bundle("packages/testkit/src/index.ts"));
  const env = {
    PATH: [findHarbor(), process.env.PATH].join(delimiter),
    HOME: join(folder, "home"),
    PYTHONPATH: ADAPTER,
    HARBOR_TELEMETRY: "0",
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
    ANTHROPIC_API_KEY: KEY,
    OPENAI_API_KEY: KEY,
  };
  const program = (name, args) => run(name, args, { cwd: folder, env, signal, timeout: 900_000 });
  const validate = (path) => program("python", ["-m", "harbor.utils.trajectory_validator", path]);

  async function serve(step, options) {
    const server = await startServer({ script: Array(20).fill(step), apiKey: KEY, ...options });
    signal.addEventListener("abort", () => server.close());
    return server;
  }

  /** Resolves to the result of each task's trial, whose trajectory must be valid. */
  async function job(name, tasks, flags) {
    const config = join(folder, `${name}.json`);
    writeFileSync(config, JSON.stringify({ tasks: tasks.map((task) => ({ path: join(root, task) })) }));
    await program("harbor", [
      ...["run", "--config", config, "--jobs-dir", folder, "--job-name", name, "--quiet", "--yes"],
      ...["--agent", "pi2_agent:Pi2", "--env", "bubblewrap_env:Bubblewrap", "--ak", `tarball=${tarball}`],
      ...forNpm.flatMap((entry) => ["--ae", entry.join("=")]),
      ...flags,
    ]);
    const trials = readdirSync(join(folder, name)).filter((one) => one.includes("__"));
    assert.equal(trials.length, tasks.length);
    return Promise.all(
      trials.map(async (trial) => {
        const { verifier_result, exception_info, agent_result } = JSON.parse(read(folder, name, trial, "result.json"));
        const trajectory = join(folder, name, trial, "agent/trajectory.json");
        assert.ok(existsSync(trajectory), `no trajectory: ${exception_info?.exception_message}`);
        await validate(trajectory);
        const { steps } = JSON.parse(read(trajectory));
        return { reward: verifier_result?.rewards.reward, error: exception_info?.exception_type, agent_result, steps };
      }),
    );
  }

  const helpers = { folder, program, validate, serve, job };
  const checks = Object.entries(CHECKS).map(([name, check]) => [name, () => check(helpers)]);
  return { wire: "harbor", checks: Object.fromEntries(checks) };
}
