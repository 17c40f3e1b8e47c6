import type { BigIntStats } from "node:fs";
import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { outputOf } from "./commands.ts";

/** Node's own copy rounds modification times, which build tools compare. */
export const copyExactly = (from: string, to: string) => outputOf("cp", ["-a", from, to], { cwd: "/", detached: true });

export const statOf = (path: string) => lstat(path, { bigint: true }).catch(() => undefined);

const sameFile = (a: BigIntStats, b: BigIntStats) => a.mode === b.mode && a.size === b.size && a.mtimeNs === b.mtimeNs;

/** The paths at which two folders differ. A folder that only one of them has is one path. Follows no link. */
export async function differences(saved: string, folder: string): Promise<string[]> {
  const differing: string[] = [];
  async function compare(path: string): Promise<void> {
    const [from, to] = [join(saved, path), join(folder, path)];
    const [wanted, found] = await Promise.all([statOf(from), statOf(to)]);
    if (wanted?.isDirectory() && found?.isDirectory()) {
      const names = new Set((await Promise.all([readdir(from), readdir(to)])).flat());
      await Promise.all([...names].map((name) => compare(join(path, name))));
    } else if (!wanted || !found || !sameFile(wanted, found)) {
      differing.push(path);
    }
  }
  await compare("");
  return differing.sort();
}

/**
 * Makes `folder` equal to `saved` again, and returns the paths that differed. Sources and build output go back together,
 * with their times, so no output of one run can pass for fresh in the next.
 */
export async function restore(saved: string, folder: string): Promise<string[]> {
  const differing = await differences(saved, folder);
  for (const path of differing) {
    await rm(join(folder, path), { recursive: true, force: true });
    if (await statOf(join(saved, path))) await copyExactly(join(saved, path), join(folder, path));
  }
  return differing;
}
