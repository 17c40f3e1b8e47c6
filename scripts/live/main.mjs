// Runs the built pi2 against a model server and a harness that we did not write.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CHECKS, Skipped } from "./checks.mjs";
import { findLlamaServer, startLlamaServer } from "./llama-server.mjs";
import { localTarget } from "./local-model.mjs";
import { fetchModel } from "./model.mjs";
import { podsTarget } from "./pods.mjs";
import { llamaTargets, ownTarget } from "./targets.mjs";
import { PI2, Workspace } from "./workspace.mjs";

const USAGE = `Usage: npm run test:live [-- --local | --pods | --harbor | --endpoint URL [--wire chat|messages] [--model ID]]

Without --endpoint, it starts llama-server with a small model and checks its Chat and Messages endpoints.
Then it checks --provider local with the same model, from an empty data home; --local does only that.
Then pods: vLLM's source, uv, and a turn through a tunnel that is cut; --pods does only that.
Last, Harbor runs the packed pi2 in bubblewrap with a scripted model; --harbor does only that.
Downloads are kept in pi2-live, under XDG_CACHE_HOME or ~/.cache.

  PI_API_KEY      the key for --endpoint
  LLAMA_SERVER    the path of llama-server; else it is taken from PATH, or installed with micromamba
  HARBOR_BIN      the folder that has harbor, its python and ruff; else they are installed with micromamba
  PI_LIVE_MODEL   the model to serve, such as HuggingFaceTB/SmolLM2-360M-Instruct`;

const OPTIONS = {
  endpoint: { type: "string" },
  wire: { type: "string" },
  model: { type: "string" },
  local: { type: "boolean" },
  pods: { type: "boolean" },
  harbor: { type: "boolean" },
  help: { type: "boolean" },
};
const CONTEXT_WINDOW = 4096;

// Aborting ends every process that this run has started.
const running = new AbortController();
process.on("exit", () => running.abort());

/** Prints a line for each check, and resolves to the number that failed. */
async function check(target, folder) {
  const learned = {};
  let failures = 0;
  for (const [name, run] of Object.entries(target.checks ?? CHECKS)) {
    const workspace = new Workspace(join(folder, `${target.wire}-${name}`), target, running.signal);
    const [verdict, detail] = await run(workspace, target, learned).then(
      (done) => ["ok", done],
      (error) => [error instanceof Skipped ? "skip" : "FAIL", error.message.replaceAll("\n", " ")],
    );
    console.log(`${verdict.padEnd(5)}${target.wire.padEnd(9)}${name.padEnd(10)}${detail}`);
    if (verdict === "FAIL") failures++;
  }
  return failures;
}

async function main() {
  const { values } = parseArgs({ options: OPTIONS });
  if (values.help) return console.log(USAGE);
  if (!values.endpoint && (values.wire || values.model)) throw new Error("--wire and --model need --endpoint.");
  if ([values.endpoint, values.local, values.pods, values.harbor].filter(Boolean).length > 1)
    throw new Error("Pass only one of --endpoint, --local, --pods and --harbor.");
  if (!existsSync(PI2)) throw new Error("pi2 is not built. Run: npm run test:live");
  const own = values.endpoint && ownTarget(values, process.env.PI_API_KEY);
  const model = !own && !values.harbor && (await fetchModel());
  const llama = model && !values.local && { program: findLlamaServer(), model, contextWindow: CONTEXT_WINDOW };

  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(name, () => process.exit(128 + constants.signals[name]));
  const folder = mkdtempSync(join(tmpdir(), "pi2-live-"));
  const targets = own ? [own] : [];
  if (llama && !values.pods) {
    console.log(`Serving ${llama.model} with ${llama.program}`);
    const logPath = join(folder, "llama-server.log");
    const origin = await startLlamaServer({ ...llama, logPath, signal: running.signal });
    targets.push(...llamaTargets(origin, model, CONTEXT_WINDOW));
  }
  if (model && !values.pods)
    targets.push(await localTarget(model, CONTEXT_WINDOW, join(folder, "local-homes"), running.signal));
  if (llama) targets.push(await podsTarget(llama, running.signal));
  if (!own && !values.local && !values.pods)
    targets.push(await (await import("./harbor.mjs")).harborTarget(join(folder, "harbor"), running.signal));

  let failures = 0;
  for (const target of targets) failures += await check(target, folder);
  if (failures > 0) throw new Error(`${failures} failed. The events, sessions and logs are in ${folder}`);
  rmSync(folder, { recursive: true });
}

try {
  await main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
running.abort();
