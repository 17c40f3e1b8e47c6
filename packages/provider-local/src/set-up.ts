import { basename } from "node:path";
import { ProviderError, type ProviderSettings } from "@pi2/ai";
import { type Engine, load, startEngine } from "./engine/load.ts";
import { engineFor } from "./engine/packages.ts";
import { Runner } from "./engine/runner.ts";
import { readTuning } from "./engine/tuning.ts";
import { download, shownSize } from "./weights/download.ts";
import { Hub } from "./weights/hub.ts";
import { checkGguf, locate } from "./weights/store.ts";

/** Goes from a model's name to a model in memory. What is missing on the way is fetched, after one `confirm`. */
export async function setUp(
  name: string,
  settings: ProviderSettings,
  signal: AbortSignal,
  confirm: (what: string) => Promise<void>,
): Promise<Runner> {
  const { host, env = {}, contextWindow } = settings;
  try {
    const tuning = readTuning(settings.extraBody);
    const engine = engineFor(env, tuning.gpu);
    const hub = new Hub(settings);
    const { path, missing } = await locate(name, host.cacheDir, hub, signal);
    if (missing.length === 0) checkGguf(path);

    const wanted: string[] = [];
    const size = missing.reduce((sum, file) => sum + file.size, 0);
    if (!host.isInstalled(engine.set)) wanted.push(`the llama.cpp engine (about ${shownSize(engine.size)})`);
    if (missing[0]) wanted.push(`the model ${missing[0].repo}/${basename(path)} (${shownSize(size)})`);
    if (wanted.length > 0) await confirm(wanted.join(" and "));

    // The engine comes first, so that no weights are downloaded if this machine cannot run it.
    const module = await host.importFrom<Engine>(engine.set, "node-llama-cpp", signal);
    await startEngine(module);
    for (const file of missing) await download(file, hub, host, signal);
    checkGguf(path);
    return new Runner(await load(module, path, { tuning, contextWindow, signal }), tuning);
  } catch (error) {
    signal.throwIfAborted();
    if (ProviderError.is(error)) throw error;
    throw new ProviderError("other", `Cannot set up ${name}: ${(error as Error).message}`);
  }
}
