// File tools run outside the sandbox, while a job inside can put a link in the place of any file or folder. So they use
// the real path that the policy has judged, reach it without following a link, and hold on to what they have reached.
import { closeSync, constants, existsSync, fstatSync, mkdirSync, openSync, readlinkSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { JsonObject } from "@pi2/ai";
import { realPath } from "../paths.ts";
import { showControls } from "../text/control-pictures.ts";

export interface Held {
  /** Leads to that very file or folder, also for a child process, whatever becomes of its names. */
  path: string;
  release(): void;
}

/** Linux's O_PATH, which opens a link, a FIFO or a device without acting on it. */
const ONLY_HOLD = 0o10000000 | constants.O_NOFOLLOW;
/** Only Linux has a path for what a process holds open. */
const DESCRIPTORS =
  process.platform === "linux" && existsSync("/proc/self/fd") ? `/proc/${readlinkSync("/proc/self")}/fd` : undefined;

export const canHold = DESCRIPTORS !== undefined;

const changed = (path: string) =>
  new Error(`${showControls(path)} has changed into a link, or its link has, since it was checked. Try again.`);

/** Where `named` led when the policy gave this grant. Without a policy, where it leads now. */
export function judgedPath(named: string, grant?: JsonObject): string {
  const real = realPath(named);
  const judged = grant?.paths as Record<string, string> | undefined;
  if (judged && judged[named] !== real) throw changed(named);
  return real;
}

/** Throws if any part of the real path has become a link. With `make`, it is a folder that is made if it is missing. */
export function hold(real: string, { make = false } = {}): Held {
  if (!DESCRIPTORS) {
    if (realPath(real) !== real) throw changed(real);
    if (make) mkdirSync(real, { recursive: true });
    return { path: real, release() {} };
  }
  let descriptor = openSync("/", ONLY_HOLD);
  try {
    for (const name of real.split("/").filter(Boolean)) {
      const entry = `${DESCRIPTORS}/${descriptor}/${name}`;
      if (make && !existsSync(entry)) makeFolder(entry);
      const outer = descriptor;
      descriptor = openSync(entry, ONLY_HOLD);
      closeSync(outer);
      if (!fstatSync(descriptor).isSymbolicLink()) continue;
      // The real path of a loop of links is a link, and has an error of its own.
      if (realPath(real) === real) statSync(real);
      throw changed(real);
    }
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
  return { path: `${DESCRIPTORS}/${descriptor}`, release: () => closeSync(descriptor) };
}

/** As `withHeld`, for work that does not wait. */
export function usingHeld<Result>(real: string, work: (path: string) => Result): Result {
  const { path, release } = hold(real);
  try {
    return work(path);
  } finally {
    release();
  }
}

export async function withHeld<Result>(real: string, work: (path: string) => Promise<Result>): Promise<Result> {
  const { path, release } = hold(real);
  try {
    return await work(path);
  } finally {
    release();
  }
}

/** For making or replacing an entry. `work` must not follow a link at `path`, whose folder alone is held. */
export async function inHeldFolder<Result>(real: string, work: (path: string) => Promise<Result>): Promise<Result> {
  const { path, release } = hold(dirname(real), { make: true });
  try {
    return await work(join(path, basename(real)));
  } finally {
    release();
  }
}

/** Another process may have just made it. With `recursive`, Node tries for ever if the held folder has been deleted. */
function makeFolder(path: string): void {
  try {
    mkdirSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}
