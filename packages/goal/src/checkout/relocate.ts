// Rewrites the copied files in which tools keep the project's path. Only these: a project at /app would otherwise
// have every "/app" in its dependencies rewritten.
import { isUtf8 } from "node:buffer";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import { statOf } from "../disk.ts";
import type { Roots } from "./paths.ts";

/** `path` is the file's, from the root. */
type Rewrite = (text: string, roots: Roots, path: string) => string;

const MAX_BYTES = 64 * 1024 * 1024;
/** Older kernels cut off a longer one. */
const MAX_SHEBANG = 127;

const plain: Rewrite = (text, roots) => roots.relocate(text);

/** The first that matches applies. */
const REWRITES: [RegExp, Rewrite | undefined][] = [
  [/(^|\/)node_modules\/(\.bin\/[^/]+|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/, plain],
  [/(^|\/)node_modules\//, undefined],
  [/(^|\/)\.pnp\.(c?js|data\.json)$/, yarnLocations],
  [/(^|\/)bin\/[^/]+$/, script],
  [/\/site-packages\/([^/]+\.(pth|egg-link)|[^/]*editable[^/]*\.py|[^/]+\/direct_url\.json)$/, plain],
  [/(^|\/)CMakeCache\.txt$/, cmakeCache],
  [/(^|\/)(pyvenv\.cfg|\.env(\.[^/]+)?|\.cargo\/config(\.toml)?)$/, plain],
  [/(^|\/)(Makefile|config\.status|compile_commands\.json|CMakeUserPresets\.json|[^/]+\.(cmake|mk|ninja))$/, plain],
];

export function relocateFile(path: string, roots: Roots): void {
  const rewrite = REWRITES.find(([pattern]) => pattern.test(path))?.[1];
  if (!rewrite) return;
  const file = join(roots.target, path);
  const { size, mode } = statSync(file);
  const bytes = size <= MAX_BYTES && readFileSync(file);
  if (!bytes || bytes.includes(0) || !isUtf8(bytes)) return;
  const before = bytes.toString();
  const after = rewrite(before, roots, path);
  if (after === before) return;
  // It may be read-only.
  rmSync(file);
  writeFileSync(file, after, { mode });
}

/** An interpreter whose path does not fit a shebang is started through sh, as pip does it. */
function script(text: string, roots: Roots): string {
  const [shebang = "", interpreter = "", options = ""] = /^#!(\/.*\/python[\d.]*)( .*)?$/m.exec(text) ?? [];
  const moved = roots.relocate(interpreter);
  const fits = !/\s/.test(moved) && Buffer.byteLength(moved + options) + 2 <= MAX_SHEBANG;
  if (fits || moved === interpreter || !text.startsWith(shebang)) return roots.relocate(text);
  const start = `#!/bin/sh\n'''exec' ${quote(moved)}${options} "$0" "$@"\n' '''`;
  return start + roots.relocate(text.slice(shebang.length));
}

/** Also points FetchContent at the sources that it has downloaded, so that it needs no network. */
function cmakeCache(text: string, roots: Roots, path: string): string {
  return roots.relocate(text).replace(/^FETCHCONTENT_SOURCE_DIR_([\w.+-]+):PATH=$/gm, (line, name: string) => {
    const folder = join(dirname(path), "_deps", `${name.toLowerCase()}-src`);
    return statOf(join(roots.source, folder)) ? line + join(roots.target, folder) : line;
  });
}

/** Plug'n'Play reaches Yarn's global cache by relative paths. In a virtual one, a number stands for that many `..`. */
function yarnLocations(text: string, roots: Roots, path: string): string {
  const pattern = /(?<="packageLocation": ")(?:([^"]*\/__virtual__)\/([^/"]+)\/(\d+)\/)?([^"]*)/g;
  return text.replace(pattern, (location, virtual = "", hash = "", depth = "0", rest = "") => {
    const base = join(dirname(path), dirname(virtual));
    const destination = resolve(roots.source, base, "../".repeat(Math.min(Number(depth), 256)), rest);
    if (roots.counterpart(destination)) return location;
    const moved = `${relative(join(roots.target, base), destination)}/`;
    const below = moved.replace(/^(\.\.\/)+/, "");
    return virtual ? `${virtual}/${hash}/${(moved.length - below.length) / 3}/${below}` : moved;
  });
}
