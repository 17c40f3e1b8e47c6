import { expect, onTestFinished, test, vi } from "vitest";
import { freeMemoryWhenIdle } from "../src/idle-memory.ts";

test("what work has left is collected once the process is idle", async () => {
  const timers = vi.spyOn(globalThis, "setInterval");
  freeMemoryWhenIdle(50);
  onTestFinished(() => clearInterval(timers.mock.results[0].value));
  // So large that only a full collection takes it.
  const garbage = new WeakRef(new Array(500_000).fill(1));
  for (const start = process.cpuUsage(); process.cpuUsage(start).user < 30_000; ) for (let n = 0; n < 1e6; n++);
  await vi.waitFor(() => expect(garbage.deref()?.length).toBeUndefined(), { timeout: 5000, interval: 200 });
});
