import { PassThrough } from "node:stream";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Batches } from "../src/http/batches.ts";

/** The clock stands still, so whatever waits for it is seen to wait. */
async function afterFirstChunk() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const stream = new PassThrough();
  const batches = new Batches(stream);
  const next = async () => (await batches.next())?.toString();
  stream.write("first");
  expect(await next()).toBe("first");
  return { stream, next };
}

test("chunks that come quickly are joined, and one after a pause is not delayed", async () => {
  const { stream, next } = await afterFirstChunk();
  const joined = next();
  for (const text of ["a", "b", "c"]) await letOthersRun(stream.write(text));
  vi.advanceTimersByTime(20);
  expect(await joined).toBe("abc");
  vi.advanceTimersByTime(20);
  stream.write("d");
  expect(await next()).toBe("d");
});

test("the end is not delayed", async () => {
  const { stream, next } = await afterFirstChunk();
  stream.end("last");
  expect([await next(), await next()]).toEqual(["last", undefined]);
});

test("what came before a break is kept", async () => {
  const { stream, next } = await afterFirstChunk();
  await letOthersRun(stream.write("last"));
  stream.destroy(new Error("broken"));
  expect(await next()).toBe("last");
  await expect(next()).rejects.toThrow("broken");
});

test("a slow reader holds the stream back, and a full batch is not delayed", async () => {
  const { stream, next } = await afterFirstChunk();
  for (let n = 0; n < 100; n++) stream.write("x".repeat(40_000));
  await letOthersRun();
  for (let n = 0; n < 50; n++) expect(await next()).toHaveLength(80_000);
});
