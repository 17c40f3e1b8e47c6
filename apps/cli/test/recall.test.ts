import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { CONFIG, setUp } from "./harness.ts";

const ON = { [CONFIG]: "memory: { recall: true }\n" };
const asks = [call("recall", { query: "预发布 port" }), "Done."];

test("recall is not offered unless it is switched on", async () => {
  const { pi2, sent } = await setUp(["Hi."]);
  await pi2(["-p", "Hello"]);
  expect(sent().tools.map((tool) => tool.function.name)).not.toContain("recall");
});

test("the model recalls an earlier session in any mode, until that is removed without a trace", async () => {
  const { pi2, bare, sent, home } = await setUp(["It is zebra-8443.", ...asks, ...asks], ON);
  await pi2(["-p", "预发布环境用哪个端口？"]);
  await pi2(["-p", "Again?", "--no-session", "--mode", "read-only"]);
  expect(sent().messages.at(-1).content).toContain("user: 预发布环境用哪个端口？\nassistant: It is zebra-8443.");

  await bare(["--rm", "1"]);
  await pi2(["-p", "And the 预发布 port now?"]);
  expect(sent().messages.at(-1).content).toMatch(/^Nothing was found/);
  expect(spawnSync("grep", ["-rl", "zebra", home], { encoding: "utf8" })).toMatchObject({ status: 1, stdout: "" });
});
