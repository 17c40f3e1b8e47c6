// `--provider local` as a new user meets it: the engine comes from npm, and the model from a hub on loopback.
import { ok } from "node:assert";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { startHub } from "../../packages/provider-local/test/hub.mjs";
import { CHECKS } from "./checks.mjs";

const REPO = "pi2-live/model-GGUF";

/** The target, and its checks. They run in order, on one data home and one cache, which start empty. */
export async function localTarget(model, contextWindow, homes, signal) {
  const hub = await startHub({ [REPO]: { [basename(model)]: readFileSync(model) } });
  signal.addEventListener("abort", hub.close);
  const downloads = () => hub.requests.filter(({ to }) => to === "files").length;
  const installed = () => existsSync(join(homes, "data", "packages"));

  async function consent(workspace) {
    const run = await workspace.run(["-p", "Say hello."]);
    const message = run.ofType("error").at(-1)?.message ?? run.stderr;
    ok(run.exit === 1 && /engine.* MB.* model.* [MG]B.*--yes/.test(message), `exit ${run.exit}: ${message}`);
    ok(downloads() === 0 && !installed(), "something was downloaded without leave");
    return `exit 1 with ${JSON.stringify(message)}`;
  }

  async function tool(workspace, target) {
    ok(!installed(), "the data home is not empty");
    const called = await CHECKS.tool({ write: workspace.write.bind(workspace), run: agreeing(workspace) }, target);
    ok(installed() && downloads() === 1, `the model was downloaded ${downloads()} times`);
    return `from an empty data home, installed the engine, downloaded ${REPO} and ${called}`;
  }

  async function offline(workspace) {
    const before = hub.requests.length;
    const said = await CHECKS.text(workspace);
    ok(hub.requests.length === before, "the hub was contacted again");
    return `without --yes and without the hub, ${said}`;
  }

  const { discovery, overflow, abort } = CHECKS;
  return {
    wire: "local",
    checks: { consent, tool, offline, discovery, overflow, abort },
    provider: { name: "local", config: { contextWindow } },
    flags: ["-m", REPO],
    env: { HF_ENDPOINT: hub.url, HF_TOKEN: undefined },
    homes,
    maxTokens: 160,
    // Greedy, so that one run is like the next.
    temperature: 0,
    expected: { model: REPO, contextWindow },
  };
}

const agreeing = (workspace) => (args, options) => workspace.run(["--yes", ...args], options);
