import { cpSync, existsSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { jsonNestsDeeperThan, MAX_DEPTH, readText } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import { expandHome, type Places } from "../config/places.ts";

/** Where a package comes from: a name or a tarball's URL, which is npm's to fetch, or a path. */
export type Source = { remote: string } | { tarball: string } | { folder: string };

const NPM_NAME = /^(@[\w~][\w.~-]*\/)?[a-z\d][\w.~-]*(@[\w^~<>=*][\w.^~<>=*|+ -]*)?$/i;
const MAX_MANIFEST_KB = 1024;
const TARBALL = /\.(tgz|tar|tar\.gz)$/i;

export function sourceOf(spec: string, { cwd, home }: Places): Source {
  const path = resolve(cwd, expandHome(spec.replace(/^file:(\/\/)?/, ""), home));
  const isPackage = existsSync(join(path, "package.json"));
  if (NPM_NAME.test(spec) && !TARBALL.test(spec)) {
    // The registry's package of that name may be a stranger's.
    if (isPackage) throw new UsageError(`Say ./${spec} for the folder, or ${spec}@latest for the package on npm.`);
    return { remote: spec };
  }
  if (/^https?:\/\//.test(spec) && TARBALL.test(spec.replace(/[?#].*/, ""))) return { remote: spec };
  const stats = spec ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (stats && isPackage) return { folder: path };
  if (stats?.isFile() && TARBALL.test(path)) return { tarball: path };
  if (stats) throw new UsageError(`${path} is neither a folder with a package.json nor a tarball from npm pack.`);
  throw new UsageError(
    /^([.~/]|file:)/.test(spec) || TARBALL.test(spec)
      ? `There is no ${path}.`
      : `"${spec}" is not an npm name, a tarball or a folder. For a git repository, clone it, build it and give its folder.`,
  );
}

/** The spec to give npm. What is local is first copied into `scratch`, under a name that npm cannot misread. */
export function specFor(source: Source, scratch: string): string {
  if ("remote" in source) return source.remote;
  if ("folder" in source) return `file:${copyWithoutScripts(source.folder, scratch, new Map())}`;
  const copy = join(scratch, "package.tgz");
  cpSync(source.tarball, copy, { dereference: true });
  return `file:${copy}`;
}

interface Manifest {
  name: string;
  version?: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  bundleDependencies?: unknown;
  bundledDependencies?: unknown;
}

/** Before version 11, npm runs the `prepare` script of a folder even when it is told to ignore scripts. */
function copyWithoutScripts(folder: string, scratch: string, copies: Map<string, string>): string {
  const copy = join(scratch, String(copies.size));
  copies.set(folder, copy);
  const manifest = readManifest(folder);
  const bundles = manifest.bundleDependencies ?? manifest.bundledDependencies;
  const unwanted = [".git", ...(bundles ? [] : ["node_modules"])];
  cpSync(folder, copy, { recursive: true, dereference: true, filter: (path) => !unwanted.includes(basename(path)) });
  for (const dependencies of [manifest.dependencies ?? {}, manifest.optionalDependencies ?? {}]) {
    for (const [name, spec] of Object.entries(dependencies)) {
      if (!/^(file:|\.{0,2}\/)/.test(spec)) continue;
      const path = resolve(folder, spec.replace(/^file:/, ""));
      const moved = TARBALL.test(path) ? path : (copies.get(path) ?? copyWithoutScripts(path, scratch, copies));
      dependencies[name] = `file:${moved}`;
    }
  }
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: undefined }, null, 2));
  return copy;
}

export function readManifest(folder: string): Manifest {
  const file = join(folder, "package.json");
  const text = readText(file, MAX_MANIFEST_KB);
  try {
    if (jsonNestsDeeperThan(MAX_DEPTH, text)) throw new Error(`it is nested more than ${MAX_DEPTH} levels deep`);
    const manifest = JSON.parse(text);
    if (typeof manifest?.name !== "string" || !manifest.name) throw new Error('it needs a "name"');
    return manifest;
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}.`);
  }
}
