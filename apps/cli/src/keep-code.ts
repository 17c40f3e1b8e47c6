// An upgrade or a rebuild replaces the files from which pi2 loads each feature at its first use. A run keeps its own.
import { fstatSync, openSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

type OpenFiles = Record<string, number>;
type Next = (name: string) => unknown;

/** Node's hooks for loading modules. They may run in another thread, so they use nothing from outside. */
function hooksFor(files: OpenFiles, read: (file: number) => Buffer) {
  return {
    resolve(specifier: string, { parentURL = "" }: { parentURL?: string }, next: Next) {
      const url = parentURL in files && specifier.startsWith("./") ? new URL(specifier, parentURL).href : "";
      return url in files ? { url, shortCircuit: true } : next(specifier);
    },
    load(url: string, _: unknown, next: Next) {
      const file = files[url];
      return file === undefined ? next(url) : { format: "module", source: read(file), shortCircuit: true };
    },
  };
}

function loadFrom(files: OpenFiles): void {
  const { register, registerHooks } = process.getBuiltinModule("node:module") as {
    register(url: string): void;
    registerHooks?(hooks: object): void;
  };
  if (registerHooks) registerHooks(hooksFor(files, readFileSync));
  else {
    const hooks = `(${hooksFor})(${JSON.stringify(files)}, process.getBuiltinModule("node:fs").readFileSync)`;
    register(`data:text/javascript,${encodeURIComponent(`export const { resolve, load } = ${hooks};`)}`);
  }
}

/** Holds the bundle's files open, which takes no memory. The hooks do on Node 20, so they wait until they are needed. */
export function keepCode(): void {
  const { dirname, filename, url } = import.meta;
  const paths = readdirSync(dirname).flatMap((name) => (name.endsWith(".js") ? join(dirname, name) : []));
  const files = Object.fromEntries(paths.map((path) => [pathToFileURL(path).href, openSync(path, "r")]));
  const { ino } = fstatSync(files[url] ?? -1);
  // The bundler has put a call of this before every lazy import.
  const bundle = globalThis as { pi2Loads?(): void };
  bundle.pi2Loads = () => {
    if (statSync(filename, { throwIfNoEntry: false })?.ino === ino) return;
    bundle.pi2Loads = undefined;
    loadFrom(files);
  };
}
