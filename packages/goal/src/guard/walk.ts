import { readdirSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import ignore, { type Ignore } from "ignore";
import { textOf } from "../disk.ts";
import { pacer } from "../pacer.ts";

const NEVER =
  /^(\.git|\.hg|\.svn|\.pi2|node_modules|vendor|site-packages|__pycache__|\.(tox|nox|turbo|next|gradle|yarn|pnpm-store|cache|\w+_cache))$/;
/** Build output, when it lies beside a manifest; deeper down these are ordinary names. */
const OUTPUT = /^(dist|build|out|target|coverage)$/;
const MANIFEST =
  /^(package\.json|Cargo\.toml|pom\.xml|pyproject\.toml|setup\.py|CMakeLists\.txt|build\.gradle(\.kts)?)$/;
/** Marks a virtual environment or a cache, whatever its name. */
const NOT_SOURCE = /^(pyvenv\.cfg|CACHEDIR\.TAG|conda-meta)$/;

interface Listing {
  files: string[];
  /** Ignored files in folders that are not ignored. */
  ignored: string[];
  /** The text of each `.gitignore`, by folder. */
  rules: Record<string, string>;
}

interface WalkOptions {
  /** Used in place of the `.gitignore` files on disk, so that a new rule hides nothing. */
  rules?: Listing["rules"];
  /** Folders to enter whatever they look like. */
  enter?: ReadonlySet<string>;
  from?: string;
}

/** The files and links of a project, relative to `root`. Needs no git. */
export async function walk(root: string, { rules, enter, from = "" }: WalkOptions = {}): Promise<Listing> {
  const listing: Listing = { files: [], ignored: [], rules: {} };
  const pause = pacer();
  const visit = async (folder: string, inherited: [string, Ignore][]) => {
    await pause();
    const entries = orNothing(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
    const has = (pattern: RegExp) => entries.some(({ name }) => pattern.test(name));
    if (folder !== from && !enter?.has(folder) && has(NOT_SOURCE)) return;
    const prefix = folder && `${folder}/`;
    const text = rules ? rules[prefix] : has(/^\.gitignore$/) && textOf(join(root, folder, ".gitignore"));
    if (text) listing.rules[prefix] = text;
    const scopes: typeof inherited = text
      ? [[prefix, ignore({ ignorecase: false, allowRelativePaths: true }).add(text)], ...inherited]
      : inherited;
    for (const entry of entries) {
      const path = prefix + entry.name;
      if (entry.isDirectory()) {
        const skip =
          NEVER.test(entry.name) || (OUTPUT.test(entry.name) && has(MANIFEST)) || isIgnored(`${path}/`, scopes);
        // Rules that were overruled for a folder would still ignore everything in it.
        if (!skip || enter?.has(path))
          await visit(
            path,
            scopes.filter((scope) => !isIgnored(`${path}/`, [scope])),
          );
      } else if (entry.isFile() || entry.isSymbolicLink()) {
        (isIgnored(path, scopes) ? listing.ignored : listing.files).push(path);
      }
    }
  };
  await visit(from, []);
  return listing;
}

/** The innermost `.gitignore` with a matching rule decides. */
function isIgnored(path: string, scopes: readonly [string, Ignore][]): boolean {
  for (const [prefix, rules] of scopes) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
