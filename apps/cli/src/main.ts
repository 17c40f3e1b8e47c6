#!/usr/bin/env node
// The command's entry. It runs the chunks that bundling/pack.ts has put in one file.
import { openSync, readSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { CodeCache } from "./code-cache.ts";

export interface Pack {
  /** Its name holds a hash of its content. */
  file: string;
  /** The first byte and the length of each. */
  chunks: Record<string, [number, number]>;
}

declare const PI2_PACK: Pack;

const { file, chunks } = PI2_PACK;
// It stays open, so that a running pi2 keeps its own code through an upgrade.
const pack = openSync(join(__dirname, file), "r");
const cache = new CodeCache(file, process.env);
const modules = new Map<string, { exports: unknown }>();
const meta = { url: pathToFileURL(__filename).href, dirname: __dirname, filename: __filename };

function requireChunk(name: string): unknown {
  const place = chunks[name];
  if (!place) return process.getBuiltinModule(name) ?? require(name);
  const loaded = modules.get(name);
  if (loaded) return loaded.exports;
  const [start, length] = place;
  const source = Buffer.allocUnsafe(length);
  readSync(pack, source, 0, length, start);
  const module = { exports: {} };
  cache.compile(source.toString(), join(__dirname, name)).runInThisContext()(module, requireChunk, importModule, meta);
  modules.set(name, module);
  return module.exports;
}

/** As with `import()`, the chunk that asks runs to its end first. */
const importModule = (name: string): Promise<unknown> =>
  name in chunks ? Promise.resolve(name).then(requireChunk) : import(name);

requireChunk("./start.js");
