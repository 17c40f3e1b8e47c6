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
  const { box, call, text } = toolsIn();
  await call("bash", { command: "echo $$ >pid; sleep 600", background: true });
  await call("bash", { command: "sleep 601 &" });
  await call("bash", { command: "true", background: true });
  await expect
    .poll(() => box.jobs().map(({ command }) => command), PATIENTLY)
    .toEqual(["echo $$ >pid; sleep 600", "sleep 601 &"]);
  await expect.poll(() => text("pid"), PATIENTLY).toMatch(/\n$/);
  expect([await box.stopJob(1), isRunning(Number(text("pid"))), await box.stopJob(1)]).toEqual([true, false, false]);
  expect((await call("job", { id: 2, action: "stop" })).text).toBe("[job 2 was stopped.]");
  expect(box.jobs()).toEqual([]);
});

test("a command may have up to 128 KB, and a longer one is refused before it is judged", async () => {
  const { judged, box } = toolsIn({}, { mode: () => "read-only" });
  const longest = "echo ran #".padEnd(128 * 1024 - 1, "x");
  expect((await judged("bash", { command: longest })).text).toBe("ran");
  const runners = [...box.tools, ...box.minimalTools].filter(({ name }) => name === "bash" || name === "git");
  expect(runners).toHaveLength(3);
  for (const { effects } of runners) {
    expect(() => effects({ command: `${longest}x`, args: [longest] })).toThrow("limit of 128 KB");
  }
});

test("the minimal editor reports its changes as diffs", async () => {
  const { call, path } = toolsIn({}, {}, (box) => box.minimalTools);
  const diffOf = async (input) => (await call("str_replace_editor", { path: path("a"), ...input })).details.diff;
  expect(await diffOf({ command: "create", file_text: "1\n" })).toBe("@@ -0,0 +1,1 @@\n+1\n");
  expect(await diffOf({ command: "str_replace", old_str: "1", new_str: "2" })).toBe("@@ -1,1 +1,1 @@\n-1\n+2\n");
  expect(await diffOf({ command: "insert", insert_line: 1, new_str: "3" })).toBe("@@ -1,1 +1,2 @@\n 2\n+3\n");
});
