// Which files of a project are those of installed packages.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { orNothing } from "@pi2/ai/internal";
import { statOf } from "../../disk.ts";
import { pacer } from "../../pacer.ts";

const MAX_FILE_BYTES = 32 * 1024 * 1024;

const PACKAGES = /(^|\/)(node_modules|site-packages|vendor\/bundle\/[^/]+\/[^/]+\/gems)$/;
const INSTALLED = /(^|\/)(node_modules|site-packages|\.tox|\.nox|vendor\/bundle|\.?venv[^/]*\/bin)\//;
/** The packages in these are a test's data. */
const FIXTURES = /(^|\/)(_*fixtures?_*|testdata)$/;
const NOT_SEARCHED = /^\.(git|hg|svn|pi2|cache|next|nuxt|output|vercel|serverless|aws-sam|yarn|pnpm-store)$/;
/** Beside a manifest, build output, into which a build may copy packages. */
const OUTPUT = /^(dist|build|out|target|cdk\.out)$/;
const MANIFEST = /^(package\.json|Cargo\.toml|pom\.xml|pyproject\.toml|setup\.py|CMakeLists\.txt)$/;
/** No package's name starts with a dot, so all else of that kind in node_modules is some tool's own. */
const CACHE =
  /(^|\/)(node_modules\/\.(?!(bin|pnpm|store)$)[^/]*|node_modules\/\.pnpm\/lock\.yaml|__pycache__|\.cache)$/;
const NOT_CODE = /\.(md|markdown|rst|map|flow|log|tsbuildinfo)$/i;

export interface InstalledFile {
  /** From the root. */
  path: string;
  size: number;
  mtime: number;
  ctime: number;
  /** How many hard links it has. */
  links: number;
  isLink: boolean;
}

/** By its name alone, so it knows the bin/ of a virtual environment only under the usual names. */
export function isInstalledPath(relativePath: string): boolean {
  const at = relativePath.search(INSTALLED);
  return (
    at >= 0 &&
    !relativePath
      .slice(0, at)
      .split("/")
      .some((name) => FIXTURES.test(name))
  );
}

export async function installedFiles(root: string, signal?: AbortSignal): Promise<InstalledFile[]> {
  const files: InstalledFile[] = [];
  const pause = pacer();
  const entriesOf = async (prefix: string) => {
    await pause();
    signal?.throwIfAborted();
    return orNothing(() => fs.readdirSync(`${root}/${prefix}`, { withFileTypes: true })) ?? [];
  };

  const collect = async (prefix: string) => {
    for (const entry of await entriesOf(prefix)) {
      const path = prefix + entry.name;
      if (CACHE.test(path)) continue;
      if (entry.isDirectory()) await collect(`${path}/`);
      else if (!NOT_CODE.test(entry.name)) {
        const isLink = entry.isSymbolicLink();
        const stats = (isLink ? !/(^|\/)\.?bin\/$/.test(prefix) : entry.isFile()) && statOf(`${root}/${path}`);
        if (stats)
          files.push({
            path,
            size: stats.size,
            mtime: stats.mtimeMs,
            ctime: stats.ctimeMs,
            links: stats.nlink,
            isLink,
          });
      }
    }
  };

  const search = async (prefix: string) => {
    const entries = await entriesOf(prefix);
    const isEnvironment = entries.some(({ name }) => name === "pyvenv.cfg");
    const isProject = entries.some(({ name }) => MANIFEST.test(name));
    for (const { name } of entries.filter((entry) => entry.isDirectory())) {
      const path = prefix + name;
      if (PACKAGES.test(path) || (isEnvironment && name === "bin")) await collect(`${path}/`);
      else if (!NOT_SEARCHED.test(name) && !FIXTURES.test(name) && !(isProject && OUTPUT.test(name)))
        await search(`${path}/`);
    }
  };
  await search("");
  return files;
}

/** The bytes of a regular file of modest size. A link or a pipe that has taken its place gives nothing. */
export function contentOf(path: string): Buffer | undefined {
  return orNothing(() => {
    const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
    try {
      const stats = fs.fstatSync(file);
      return stats.isFile() && stats.size <= MAX_FILE_BYTES ? fs.readFileSync(file) : undefined;
    } finally {
      fs.closeSync(file);
    }
  });
}

/** Of a file's content or a link's target, in the form that Python's RECORD files have. "" if it cannot be read. */
export function digestOf(path: string): string {
  const content = contentOf(path) ?? orNothing(() => fs.readlinkSync(path));
  return content === undefined ? "" : createHash("sha256").update(content).digest("base64url");
}
