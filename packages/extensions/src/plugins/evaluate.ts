import { createRequire } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";
import { isLocal, type PluginSources } from "./sources.ts";

export interface PluginGlobals {
  /** Packages that a plugin gets from the program itself, so that it needs no `node_modules`. */
  modules: Record<string, () => Promise<object>>;
  console: Console;
}

interface Instance {
  exports: unknown;
  finished?: unknown;
}

const PARAMETERS = "exports, require, module, __filename, __dirname, jitiImport, jitiESMResolve";

/**
 * Runs a plugin's files, and resolves to its default export. Node's own loader would read them again after they were
 * trusted, and would never forget them for a reload.
 */
export async function evaluate({ entry, files }: PluginSources, { modules, console }: PluginGlobals): Promise<unknown> {
  const instances = new Map<string, Instance>();

  function start(file: string, importers: readonly string[]): Instance {
    const instance: Instance = { exports: {} };
    instances.set(file, instance);
    const { code = "", imports } = files.get(file) ?? {};
    const chain = [...importers, file];
    const ofPackages = createRequire(file);

    const local = (specifier: string) => {
      const target = imports?.get(specifier);
      if (target) return instances.get(target) ?? start(target, chain);
      throw new Error(`Cannot import "${specifier}" from ${file}. It must be a file, named by a path in plain quotes.`);
    };
    const require = (specifier: string) => (isLocal(specifier) ? local(specifier).exports : ofPackages(specifier));
    const importModule = async (specifier: string) => {
      if (!isLocal(specifier)) return importPackage(specifier, file, modules);
      const other = local(specifier);
      // In a cycle, it would wait for itself.
      if (!chain.some((importer) => instances.get(importer) === other)) await other.finished;
      return other.exports;
    };
    const resolveUrl = (specifier: string) =>
      new URL(isLocal(specifier) ? specifier : ofPackages.resolve(specifier), pathToFileURL(file)).href;

    const body = asFunction(file, code)(console);
    instance.finished = body(instance.exports, require, instance, file, dirname(file), importModule, resolveUrl);
    return instance;
  }

  const main = start(entry, []);
  await main.finished;
  const exported = main.exports as { __esModule?: boolean; default?: unknown } | undefined;
  return exported?.__esModule ? exported.default : exported;
}

/** Asynchronous only if it has to be, so that `require` gets what it throws. */
function asFunction(filename: string, code: string): (console: Console) => (...args: unknown[]) => unknown {
  const wrap = (kind: string) => runInThisContext(`(console) => ${kind} (${PARAMETERS}) {${code}\n}`, { filename });
  try {
    // Outside an async function, `await (x)` would pass for a call.
    return wrap(/\bawait\s*[([`]/.test(code) ? "async function" : "function");
  } catch {
    return wrap("async function");
  }
}

async function importPackage(specifier: string, importer: string, modules: PluginGlobals["modules"]): Promise<unknown> {
  if (Object.hasOwn(modules, specifier)) return { __esModule: true, ...(await modules[specifier]?.()) };
  const builtIn = process.getBuiltinModule(specifier);
  if (builtIn) return builtIn;
  // Node can resolve an import only from the file that makes it.
  const resolver = (await import("jiti")).createJiti(importer, { fsCache: false, debug: false });
  const url = resolver.esmResolve(specifier, { try: true });
  if (url) return { __esModule: true, ...(await import(url)) };
  throw new Error(`Cannot find the package "${specifier}". Install it in ${dirname(importer)}, or a folder above.`);
}
