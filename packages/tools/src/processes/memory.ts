// When memory runs out, a command must die before pi2 does.
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { totalmem } from "node:os";
import { dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";

const SCORE = "/proc/self/oom_score_adj";
const SHARE = 0.8;
const JOIN = 'echo $$ 2>/dev/null >"$0/cgroup.procs"; exec "$@"';

/**
 * Makes the OOM killer prefer the process that `start` spawns. The score is inherited at the fork, so its children have
 * it too.
 */
export function firstToDie<Result>(start: () => Result): Result {
  const own = orNothing(() => readFileSync(SCORE, "utf8"));
  const file = own === undefined ? undefined : orNothing(() => openSync(SCORE, "w"));
  if (file === undefined) return start();
  try {
    orNothing(() => writeSync(file, "1000"));
    return start();
  } finally {
    orNothing(() => writeSync(file, own ?? "0"));
    closeSync(file);
  }
}

/** `argv`, so that it runs in a cgroup with most of the memory, if the user has been given cgroups to manage. */
export function inMemoryGroup(argv: string[], root = "/"): string[] {
  const group = orNothing(() => memoryGroup(root));
  return group ? ["/bin/sh", "-c", JOIN, group, ...argv] : argv;
}

/** A sibling of our own cgroup, since a cgroup with processes cannot have limited children. */
function memoryGroup(root: string): string | undefined {
  const own = /^0::(\/.+)$/m.exec(readFileSync(join(root, "proc/self/cgroup"), "utf8"))?.[1];
  const parent = own && dirname(join(root, "sys/fs/cgroup", own));
  // Root can write to every cgroup, so only the name shows which ones systemd has delegated.
  if (!parent || statSync(parent).uid !== process.getuid?.() || !/\/user@\d+\.service(\/|$)/.test(parent))
    return undefined;
  if (!/\bmemory\b/.test(readFileSync(join(parent, "cgroup.subtree_control"), "utf8"))) return undefined;
  // Leaving our own group would lift the limits that somebody has set on it.
  const isLimited = (file: string) =>
    /^\d/.test(orNothing(() => readFileSync(join(root, "sys/fs/cgroup", own, file), "utf8")) ?? "");
  if (["memory.max", "memory.high", "cpu.max"].some(isLimited)) return undefined;

  for (const name of readdirSync(parent)) {
    const owner = /^pi2-(\d+)$/.exec(name)?.[1];
    if (owner && !existsSync(join(root, "proc", owner))) orNothing(() => rmdirSync(join(parent, name)));
  }
  const group = join(parent, `pi2-${process.pid}`);
  mkdirSync(group, { recursive: true });
  writeFileSync(join(group, "memory.max"), `${Math.floor(totalmem() * SHARE)}`);
  return group;
}
