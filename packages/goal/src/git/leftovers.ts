import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Change } from "./changes.ts";

/** What `--setup` left in a checkout: each path, with a stamp that tells whether it has been written since. */
export type Leftovers = [path: string, stamp: string][];

export function leftoversOf(root: string, changes: readonly Change[]): Leftovers {
  return changes.map(({ path }) => [path, stampOf(join(root, path))]);
}

/** A leftover is work only if it was written again, and git tracks it or it is `wanted`. */
export function withoutLeftovers(
  root: string,
  changes: readonly Change[],
  leftovers: Leftovers,
  wanted: (path: string) => boolean = () => false,
): Change[] {
  const stamps = new Map(leftovers);
  return changes.filter(
    ({ path, kind }) =>
      !stamps.has(path) || ((kind !== "new" || wanted(path)) && stamps.get(path) !== stampOf(join(root, path))),
  );
}

function stampOf(path: string): string {
  try {
    const { size, mtimeNs, mode } = lstatSync(path, { bigint: true });
    return `${size} ${mtimeNs} ${mode}`;
  } catch {
    return "absent";
  }
}
