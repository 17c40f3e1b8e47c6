import { expect, test } from "vitest";
import { call } from "#test-support";
import { remote, until } from "../../../packages/extensions/test/mcp-support.ts";
import { editor } from "./editor.ts";
import { setUp } from "./harness.ts";

test("an editor's MCP server is used, with its headers, and its call is asked about", { timeout: 90_000 }, async () => {
  const { url, requests } = await remote({ tools: ["find"] });
  // The handshake takes three requests, and the list a fourth.
  const onceListed = () => until(() => requests.length >= 4).then(() => call("mcp__Team_docs__find", { q: "x" }));
  const rig = await setUp([onceListed, "Found."]);
  const zed = await editor(rig, { choose: () => "yes" });
  const headers = [{ name: "X-Team", value: "core" }];
  await (await zed.open({ mcpServers: [{ type: "http", name: "Team docs", url, headers }] })).prompt("Look");
  expect(zed.asked).toHaveLength(1);
  expect(rig.sent().messages.at(-1).content).toBe('find got {"q":"x"}');
  expect(requests[0].headers["x-team"]).toBe("core");
});
