const LOOK_MS = 15_000;
/** Less processor time than this between two looks is idleness. */
const IDLE_CPU_MS = 15;

const cpuMs = ({ user, system } = process.cpuUsage()) => (user + system) / 1000;

/** V8 collects only while a program allocates, so a server would keep what its last busy hour has left. */
export function freeMemoryWhenIdle(lookMs = LOOK_MS): void {
  let before = cpuMs();
  let hasWorked = false;
  setInterval(async () => {
    const isIdle = cpuMs() - before < IDLE_CPU_MS;
    if (isIdle && hasWorked) await collectGarbage().catch(() => {});
    hasWorked = !isIdle;
    before = cpuMs();
  }, lookMs).unref();
}

/** Unlike `gc`, this needs no flag, and also shrinks the heap. A session within the process opens no port. */
async function collectGarbage(): Promise<void> {
  const session = new (await import("node:inspector/promises")).Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage").finally(() => setImmediate(() => session.disconnect()));
}
