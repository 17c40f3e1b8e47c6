import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { type PackageSet, ProviderError } from "@pi2/ai";
import { acquireLock } from "@pi2/ai/internal";
import type { Environment } from "../config/places.ts";
import { npmInstall } from "../providers/npm.ts";
import { holdsSet, LOADER } from "./package-folder.ts";

/** Installs beside `folder` and then renames, so that the folder is either whole or not there. */
export async function installPackages(
  set: PackageSet,
  folder: string,
  env: Environment,
  signal?: AbortSignal,
): Promise<void> {
  const draft = `${folder}.partial`;
  let release = async () => {};
  try {
    mkdirSync(join(folder, ".."), { recursive: true, mode: 0o700 });
    release = await acquireLock(folder, { signal });
    // Another pi2 has installed it meanwhile, and may be reading it.
    if (holdsSet(folder, set)) return;
    mkdirSync(draft, { recursive: true });
    writeFileSync(join(draft, "package.json"), JSON.stringify({ private: true, dependencies: set.packages }));
    await npmInstall(draft, set.omitOptional ? ["--omit=optional"] : [], env, signal);
    writeFileSync(join(draft, LOADER), "export default (specifier) => import(specifier);\n");
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  } catch (error) {
    signal?.throwIfAborted();
    throw new ProviderError("other", `Cannot install ${Object.keys(set.packages).join(", ")}: ${messageOf(error)}`);
  } finally {
    await release();
  }
}
