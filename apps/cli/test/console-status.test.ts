import { PassThrough } from "node:stream";
import { Console } from "@pi2/tui";
import { expect, onTestFinished, test, vi } from "vitest";
import { Status } from "../src/console/status.ts";

test.for([
  [9_000, ""],
  [11_000, "\x07"],
])("the end of work that took %i ms writes %j", async ([ms, wanted]) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "setInterval", "clearInterval", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const output = new PassThrough({ encoding: "utf8" });
  const status = new Status(new Console({ input: new PassThrough(), output, env: {}, onInput: () => false }));
  const work = status.during(new Promise((resolve) => setTimeout(resolve, ms)));
  await vi.advanceTimersByTimeAsync(ms);
  await work;
  expect(output.read() ?? "").toBe(wanted);
});
