// Which paths and hosts a capability covers.
import { isAbsolute, join, relative, resolve } from "node:path";
import picomatch from "picomatch";

export interface Folders {
  /** Where globs start. */
  root: string;
  home: string;
  /** Where a write to `path` would land, with all links followed. */
  realPath(path: string): string;
}

export interface Scope {
  /** Both take a real path. */
  covers(path: string): boolean;
  /** Whether anything in this folder could be covered, leaving aside the folders above the glob's own. */
  reaches(folder: string): boolean;
}

export const expandHome = (path: string, home: string) => (/^~(\/|$)/.test(path) ? join(home, path.slice(1)) : path);

/** Without wildcards, it is a file, or a folder with all that is in it. */
export function scopeOf(pattern: string, { root, home, realPath }: Folders): Scope {
  const { base, glob } = picomatch.scan(pattern.replace(/(?<=.)\/$/, "/**"), { unescape: true });
  const start = expandHome(base, home);
  // Links inside the project are not followed, since the model can make those.
  const folder = isAbsolute(start) ? realPath(start) : resolve(realPath(root), start);
  const matches = picomatch(glob || "**", { dot: true, nonegate: true });
  const depth = !glob || glob.includes("**") ? Number.POSITIVE_INFINITY : glob.split("/").length;
  const stepsTo = (path: string) => {
    const steps = relative(folder, path).split("/").filter(Boolean);
    return steps[0] === ".." ? undefined : steps;
  };
  return {
    covers(path) {
      const steps = stepsTo(path);
      return steps !== undefined && (!glob || matches(steps.join("/")));
    },
    reaches: (path) => (stepsTo(path)?.length ?? Number.POSITIVE_INFINITY) < depth,
  };
}

export function coversHost(pattern: string, host: string): boolean {
  return pattern.startsWith("*.") ? host.endsWith(pattern.slice(1)) : host === pattern;
}
