import { expect, test } from "vitest";
import { isRunning, KEY, MASK, PATIENTLY, toolsIn } from "./harness.ts";

test("exec runs a command with the tools' environment and limits", async () => {
  const { box, path } = toolsIn({ "sub/a": "" });
  expect(await box.exec(`pwd; echo ${KEY} $PAGER >&2; exit 3`, { cwd: path("sub") })).toEqual({
    output: `${path("sub")}\n${MASK} cat\n`,
    exitCode: 3,
    signal: null,
    timedOut: false,
  });
  expect(await box.exec("sleep 600", { timeoutSeconds: 0.05 })).toMatchObject({ exitCode: null, timedOut: true });
  expect((await box.exec("seq 9999", { maxBytes: 90 })).output).toMatch(/^1\n.*left out.*\n9999\n$/s);
});

test("jobs are listed until they end or are stopped", async () => {
  const { box, call } = toolsIn();
  await call("bash", { command: "sleep 600", background: true });
  await call("bash", { command: "sleep 601 &" });
  await call("bash", { command: "true", background: true });
  await expect.poll(() => box.jobs().map(({ command }) => command), PATIENTLY).toEqual(["sleep 600", "sleep 601 &"]);
  const [first, second] = box.jobs().map(({ id }) => id) as [number, number];
  expect([await box.stopJob(first), isRunning(first), await box.stopJob(first)]).toEqual([true, false, false]);
  expect((await call("bash", { command: `kill -- -${second}` })).text).toBe(`Stopped job ${second}.`);
  expect(box.jobs()).toEqual([]);
});
