import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "@pi2/agent-core/internal";
import type { Provider } from "@pi2/ai";
import { UsageError } from "@pi2/ai/text";
import { assertProvider } from "./provider-check.ts";

/** Imports the package from inside its folder, so that it is resolved as any dependency is. */
export const ENTRY_FILE = "provider.mjs";

interface InstalledPackage {
  name: string;
  folder: string;
}

interface Entry {
  module: { default?: { __esModule?: boolean; default?: unknown } };
}

/**
 * With `require`, which also takes ES modules, since choosing a model does not wait for anything.
 * Undefined for a package that awaits at the top level of a module, which only `importProvider` can load.
 */
export function requireProvider(installed: InstalledPackage): Provider | undefined {
  try {
    const entry = join(installed.folder, ENTRY_FILE);
    return providerIn(process.getBuiltinModule("node:module").createRequire(entry)(entry));
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === "ERR_REQUIRE_ASYNC_MODULE") return undefined;
    throw notLoaded(error, installed);
  }
}

export async function importProvider(installed: InstalledPackage): Promise<Provider> {
  try {
    return providerIn(await import(pathToFileURL(join(installed.folder, ENTRY_FILE)).href));
  } catch (error) {
    throw notLoaded(error, installed);
  }
}

function providerIn({ module: { default: exported } }: Entry): Provider {
  // CommonJS that was compiled from an ES module has its default export one level down.
  const provider = exported?.__esModule ? exported.default : exported;
  if (provider === undefined) throw new UsageError("It has no default export. Export what defineProvider returns.");
  assertProvider(provider);
  return provider;
}

function notLoaded(error: unknown, { name, folder }: InstalledPackage): UsageError {
  return new UsageError(`Cannot use the package ${name}. ${whyNotLoaded(error).replaceAll(`${folder}/`, "")}`);
}

function whyNotLoaded(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  const [line] = messageOf(error).split("\n");
  switch ((error as NodeJS.ErrnoException | undefined)?.code) {
    case "ERR_REQUIRE_ESM":
      return "This Node cannot load it. Use Node 20.19, 22.12 or later.";
    case "ERR_MODULE_NOT_FOUND":
    case "MODULE_NOT_FOUND":
      return `A file is missing, as when a package was not built before it was installed: ${line}`;
    case "ERR_UNKNOWN_FILE_EXTENSION":
    case "ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING":
      return `Node loads only JavaScript from a package, so compile it first: ${line}`;
    default:
      return `Loading it failed: ${line}`;
  }
}
