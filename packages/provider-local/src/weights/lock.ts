import { readFileSync, rmSync, statSync, utimes, writeFileSync } from "node:fs";

const HEARTBEAT_MS = 2000;
const STALE_MS = 30_000;

/** Takes the lock at `path` and returns what releases it, or returns nothing while someone else holds it. */
export function tryLock(path: string): (() => void) | undefined {
  if (isAbandoned(path)) rmSync(path, { force: true });
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return undefined;
    throw error;
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  };
}

/** Whether its holder has ended, or has stopped touching it, as when its pid has been reused. */
function isAbandoned(path: string): boolean {
  try {
    if (Date.now() - statSync(path).mtimeMs > STALE_MS) return true;
    const holder = Number(readFileSync(path, "utf8"));
    if (holder > 0) process.kill(holder, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
