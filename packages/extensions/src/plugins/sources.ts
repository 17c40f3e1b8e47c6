import { realpathSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { compile, sha256 } from "./compile.ts";

const MAX_FILES = 200;
const ENDINGS = ["", ".ts", ".js", ".mjs", ".mts", ".cjs", ".json", "/index.ts", "/index.js", "/index.mjs"];
/** As the compiler writes `import`, `import()` and `require()` with a literal name. */
export const IMPORT = /\b(?:jitiImport|require)\(\s*(["'])([^"'\n]+)\1\s*[,)]/g;

export interface SourceFile {
  /** The body of a function. */
  code: string;
  /** The local files that it imports, by the names that it gives them. */
  imports: Map<string, string>;
}

/** A plugin and its local files, as they were when read. Only this is ever run, whatever the disk holds by then. */
export interface PluginSources {
  entry: string;
  files: Map<string, SourceFile>;
  hash: string;
}

export interface SourceOptions {
  readText(file: string): string;
  /** Where compiled code is kept. Whoever can write there can run code. */
  compiledFolder: string;
}

/** Any other name is a package's. `#name` is refused as a local file that cannot be found. */
export const isLocal = (specifier: string) => /^(\.\.?(\/|$)|\/|file:|#)/.test(specifier);

/** Reads a plugin and every local file that it imports. None of it runs. */
export async function readSources(file: string, { readText, compiledFolder }: SourceOptions): Promise<PluginSources> {
  const entry = realpathSync(file);
  const files = new Map<string, SourceFile>();
  const digests: unknown[] = [];
  const paths = new Set([entry]);
  for (const path of paths) {
    if (paths.size > MAX_FILES) throw new Error(`It imports more than ${MAX_FILES} local files. Bundle it.`);
    const source = readText(path);
    const imports = new Map<string, string>();
    const isData = /\.json$/i.test(path);
    const code = isData ? asModule(path, source) : await compile(path, source, compiledFolder);
    for (const [, , specifier = ""] of isData ? [] : code.matchAll(IMPORT)) {
      // One that is not found may be part of a string. If it is not, it fails when it runs.
      const target = isLocal(specifier) && findLocal(specifier, path);
      if (!target) continue;
      imports.set(specifier, target);
      paths.add(target);
    }
    files.set(path, { code, imports });
    // Stored trust depends on this. Relative paths keep it the same wherever the config home really lies.
    digests.push([sha256(source), ...[...imports].map(([name, target]) => [name, relative(dirname(entry), target)])]);
  }
  return { entry, files, hash: sha256(JSON.stringify(digests)) };
}

function asModule(path: string, json: string): string {
  try {
    JSON.parse(json);
  } catch {
    throw new Error(`${path} is not JSON.`);
  }
  return `module.exports = JSON.parse(${JSON.stringify(json)});`;
}

function findLocal(specifier: string, importer: string): string | undefined {
  const named = specifier.startsWith("file:") ? fileURLToPath(specifier) : resolve(dirname(importer), specifier);
  // TypeScript has people write `./x.js` for `./x.ts`.
  const found = [...ENDINGS.map((ending) => named + ending), named.replace(/\.([cm]?)js$/, ".$1ts")].find(isFile);
  return found && realpathSync(found);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
