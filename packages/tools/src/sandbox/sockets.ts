// A read-only mount does not keep a program from connecting to a socket file, so each is masked. A seccomp filter would
// also stop the sockets that programs make for themselves, which Python's multiprocessing, tsx and Gradle need.
import { accessSync, constants, lstatSync, readFileSync } from "node:fs";
import { isWithin, orNothing, realPath } from "../paths.ts";

/** The real paths of the socket files that processes outside have bound. Those of a sandbox's own network are not listed. */
export function boundSockets(isInSight: (path: string) => boolean): string[] {
  const table = orNothing(() => readFileSync("/proc/net/unix", "utf8")) ?? "";
  const named = new Set(Array.from(table.matchAll(/^\S+(?: +\w+){6} (\/.*)$/gm), ([, path = ""]) => path));
  return [...named]
    .filter((path) => !isWithin("/proc", path) && isInSight(path))
    .map(realPath)
    .filter((path) => isInSight(path) && orNothing(() => isOpenSocket(path)));
}

/** Throws if we may not connect to it anyway. */
function isOpenSocket(path: string): boolean {
  accessSync(path, constants.W_OK);
  return lstatSync(path).isSocket();
}
