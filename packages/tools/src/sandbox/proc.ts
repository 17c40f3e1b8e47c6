// What Linux's /proc tells about ports, processes and mounts.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { orNothing } from "@pi2/ai/internal";
import { allProcesses } from "../processes/process-groups.ts";

export interface Listener {
  port: number;
  /** Of its socket. */
  inode: string;
}

export const textOf = (path: string) => orNothing(() => readFileSync(path, "utf8")) ?? "";

/** In the network that the process sees. */
export function listeners(pid: number | "self" = "self"): Listener[] {
  const rows = `${textOf(`/proc/${pid}/net/tcp`)}${textOf(`/proc/${pid}/net/tcp6`)}`.split("\n");
  return rows.flatMap((row) => {
    const [, local = "", , state, , , , , , inode = ""] = row.trim().split(/\s+/);
    return state === "0A" ? { port: Number.parseInt(local.slice(-4), 16), inode } : [];
  });
}

/** The inodes of a process's sockets. */
export function socketsOf(pid: number): string[] {
  const links = (orNothing(() => readdirSync(`/proc/${pid}/fd`)) ?? []).map((fd) =>
    orNothing(() => readlinkSync(`/proc/${pid}/fd/${fd}`)),
  );
  return links.flatMap((link) => /^socket:\[(\d+)\]$/.exec(link ?? "")?.[1] ?? []);
}

/** Outer ones first. */
export function descendantsOf(ancestor: number): number[] {
  const children = new Map<number, number[]>();
  for (const { pid, parent } of allProcesses()) children.set(parent, [...(children.get(parent) ?? []), pid]);
  const found = [ancestor];
  for (const pid of found) found.push(...(children.get(pid) ?? []));
  return found.slice(1);
}

/** The id of a process's session, as the process itself knows it. */
export const innerSessionOf = (pid: number) => Number(/^NSsid:.*\s(\d+)$/m.exec(textOf(`/proc/${pid}/status`))?.[1]);

/** What a process has mounted where. `source` is a path within the mount's own file system. */
export function mountsOf(pid: number | "self"): { source: string; path: string }[] {
  const plain = (text = "") =>
    text.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));
  const rows = textOf(`/proc/${pid}/mountinfo`).matchAll(/^(?:\S+ ){3}(\S+) (\S+)/gm);
  return Array.from(rows, ([, source, path]) => ({ source: plain(source), path: plain(path) }));
}
