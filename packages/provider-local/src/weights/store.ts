// Downloads lie in models/OWNER/REPO/FILE. A file gets its name only once it is whole, so no index is needed.
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { ProviderError } from "@pi2/ai";
import { DEFAULT_FILE } from "./default-model.ts";
import type { Hub, HubFile } from "./hub.ts";
import { chooseFiles, type HubName, modelsAmong, parseHubName } from "./hub-name.ts";

interface Weights {
  /** What the engine is to load. */
  path: string;
  missing: HubFile[];
}

export function storedPath(cacheDir: string, { repo, name }: Pick<HubFile, "repo" | "name">): string {
  return join(cacheDir, "models", repo, name);
}

/** Where a model is, or will be. The hub is asked only about one that is neither here nor the default. */
export async function locate(model: string, cacheDir: string, hub: Hub, signal: AbortSignal): Promise<Weights> {
  const wanted = parseHubName(model);
  if (!wanted) {
    if (existsSync(model)) return { path: model, missing: [] };
    throw new ProviderError(
      "other",
      `There is no file ${model}. Give the path of a GGUF file, or a Hugging Face name: ` +
        "owner/repo, owner/repo:QUANT or owner/repo/file.gguf.",
    );
  }
  const pathOf = (name: string) => storedPath(cacheDir, { repo: wanted.repo, name });
  const stored = storedFile(cacheDir, wanted);
  if (stored) return { path: pathOf(stored), missing: [] };

  const isDefault = wanted.repo === DEFAULT_FILE.repo && chooseFiles(wanted, [DEFAULT_FILE.name]).length > 0;
  const offered = isDefault ? [DEFAULT_FILE] : await hub.list(wanted.repo, signal);
  const names = offered.map((file) => file.name);
  const chosen = chooseFiles(wanted, names);
  if (!chosen[0]) throw noSuchModel(wanted, modelsAmong(names));
  const missing = offered.filter(({ name }) => chosen.includes(name) && !existsSync(pathOf(name)));
  return { path: pathOf(chosen[0]), missing };
}

/** The names of the downloaded models, but for the one that `except` means. */
export function storedModels(cacheDir: string, except: string): string[] {
  const wanted = parseHubName(except);
  const known = wanted && `${wanted.repo}/${storedFile(cacheDir, wanted)}`;
  return modelsAmong(filesUnder(join(cacheDir, "models"))).filter((name) => name !== known);
}

function storedFile(cacheDir: string, wanted: HubName): string | undefined {
  return chooseFiles(wanted, filesUnder(join(cacheDir, "models", wanted.repo)))[0];
}

function filesUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll(sep, "/"));
}

function noSuchModel({ repo, quant, file }: HubName, models: string[]): ProviderError {
  if (models.length === 0) {
    return new ProviderError("other", `${repo} holds no GGUF model. Look for a repository whose name ends in -GGUF.`);
  }
  const problem = (file ?? quant) ? `has no ${file ?? quant}` : "holds several models";
  return new ProviderError("other", `${repo} ${problem}. Name one as ${repo}/FILE: ${models.sort().join(", ")}.`);
}

export function checkGguf(path: string): void {
  if (statSync(path).isFile() && magicOf(path) === "GGUF") return;
  throw new ProviderError("other", `${path} is not a GGUF file, which is the only kind that the local engine runs.`);
}

function magicOf(path: string): string {
  const file = openSync(path, "r");
  try {
    const start = Buffer.alloc(4);
    readSync(file, start);
    return start.toString("latin1");
  } finally {
    closeSync(file);
  }
}
