import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "#test-support";
import { isAlive, program, until } from "../../../packages/extensions/test/mcp-support.ts";
import { setUp } from "./harness.ts";

const declaring = (mcpServers) => ({ ".config/pi2/mcp_servers.yaml": JSON.stringify({ mcpServers }) });

test("pi2 mcp list shows each server's health, and fails if one does", async () => {
  const { bare } = await setUp([], {
    ...declaring({
      good: program({ tools: ["b", "a"] }),
      bad: { command: "no-such-program" },
      off: { disabled: true },
    }),
    "app/.mcp.json": JSON.stringify({ mcpServers: { bad: { disabled: true } } }),
  });
  const { code, stdout, stderr } = await bare(["mcp", "list"]);
  expect(stdout).toMatch(/^SERVER +STATE +TRANSPORT +TOOLS\nbad +failed +stdio +0\ngood +ready +stdio +2\n/);
  expect(stdout).toContain("bad: no-such-program was not found");
  expect(stdout).toContain("good:\n  mcp__good__a\n  mcp__good__b");
  expect(stderr).toMatch(/^.*\.mcp\.json is not trusted yet.*\n$/);
  expect(code).toBe(1);

  const trusted = await bare(["mcp", "list", "--trust-project", "--json"]);
  expect(trusted).toMatchObject({ code: 0, stderr: "" });
  expect(JSON.parse(trusted.stdout).map(({ name, state }) => `${name} ${state}`)).toEqual([
    "good ready",
    "bad disabled",
    "off disabled",
  ]);
  expect(await bare(["mcp", "add"])).toMatchObject({ code: 2, stderr: expect.stringContaining("pi2 mcp list") });
});

test.each(["a final answer", "SIGTERM", "SIGKILL"])(
  "after %s, nothing is left of a server or its children",
  async (end) => {
    const file = join(scratch(), "pids");
    const pids = () => (existsSync(file) && JSON.parse(readFileSync(file, "utf8") || "[]")) || [];
    onTestFinished(() => {
      for (const pid of pids().filter(isAlive)) process.kill(pid, "SIGKILL");
    });
    const started = () => until(() => pids().length === 2);
    const reply = () =>
      started().then(() => (end.startsWith("SIG") ? { breakAfter: { frames: 0, how: "hang" } } : "Done."));
    const { pi2 } = await setUp([reply], declaring({ s: program({ stubborn: file }) }));
    const run = pi2(["-p", "go"]);
    await started();
    if (end.startsWith("SIG")) run.child.kill(end);
    const { stdout, stderr } = await run;
    await until(() => !pids().some(isAlive));
    expect(stdout + stderr).not.toMatch(/noise|banner/);
  },
);
