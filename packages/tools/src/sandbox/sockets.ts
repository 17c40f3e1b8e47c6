// A read-only mount does not keep a program from connecting to a socket file, so each is masked. A seccomp filter would
// also stop the sockets that programs make for themselves, which Python's multiprocessing, tsx and Gradle need.
import { accessSync, constants, lstatSync } from "node:fs";
import { isAbsolute } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { foldersAbove, isWithin, realPath } from "../paths.ts";
import { allProcesses } from "../processes/process-groups.ts";
import { mountsOf, socketsOf, textOf } from "./proc.ts";

/**
 * Returns a function that lists the socket files of programs outside, by real path. Those that commands bind in a
 * sandbox's own network are not among them.
 */
export function socketFinder(env: ToolboxContext["env"], isInSight: (path: string) => boolean): () => string[] {
  // The kernel lists only those of our own network, and not one that a container has been handed.
  const named = Object.values(env).flatMap(
    (value = "") => /^(?:unix:(?:\/\/|path=))?(\/[^,\n]+)/.exec(value)?.[1] ?? [],
  );
  // Whole file systems are passed over, since a look at one that has lost its server would hang.
  const mounted = mountsOf("self").flatMap(({ source, path }) => (source === "/" ? [] : path));
  const handed = [...named, ...mounted].filter(isOpenSocket);
  /** By inode, for those that were bound by a relative name. */
  const folders = new Map<string, string>();

  return () => {
    const rows = [...textOf("/proc/net/unix").matchAll(/^\S+(?: +\w+){5} +(\d+) ([^@\n].*)$/gm)];
    const unplaced = rows.flatMap(([, inode = "", name = ""]) => (isAbsolute(name) || folders.has(inode) ? [] : inode));
    for (const inode of unplaced) folders.set(inode, "");
    for (const { pid } of unplaced.length > 0 ? allProcesses() : []) {
      for (const inode of socketsOf(pid))
        if (unplaced.includes(inode)) folders.set(inode, realPath(`/proc/${pid}/cwd`));
    }
    const bound = rows.map(([, inode = "", name = ""]) => (isAbsolute(name) ? name : `${folders.get(inode)}/${name}`));
    return [...new Set([...bound, ...handed])]
      .filter((path) => !isWithin("/proc", path) && isInSight(path))
      .map(realPath)
      .filter((path) => isInSight(path) && isOpenSocket(path));
  };
}

function isOpenSocket(path: string): boolean {
  const isSocket = orNothing(() => lstatSync(realPath(path)).isSocket()) === true;
  if (!isSocket || orNothing(() => accessSync(path, constants.W_OK) ?? true) !== true) return false;
  // In the sandbox root cannot enter another user's private folder, and bubblewrap would fail to mount there.
  return process.getuid?.() !== 0 || foldersAbove(realPath(path)).every(isOpenToPlainRoot);
}

function isOpenToPlainRoot(folder: string): boolean {
  const { uid = 0, gid = 0, mode = 0 } = orNothing(() => lstatSync(folder)) ?? {};
  const isMember = gid === process.getgid?.() || process.getgroups?.().includes(gid);
  return uid === 0 || (mode & (isMember ? 0o010 : 0o001)) !== 0;
}
