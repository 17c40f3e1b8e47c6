import { expect, test } from "vitest";
import { call } from "#test-support";
import { connected, until } from "./harness.ts";

const bash = (command) => call("bash", { command });

test("a wrong answer leaves the request open, and edited rules are remembered", async () => {
  const { client, first, of } = await connected([bash("touch a"), bash("touch b"), "Done."]);
  const turn = client.request({ type: "prompt", text: "go" });
  await first("permission_request");
  const answer = (fields) => client.request({ type: "permission", ...fields });
  await expect(answer({ decision: "always", rules: ["bash(touch"] })).rejects.toThrow("look like bash(npm test)");
  await expect(answer({ decision: "yes", rules: ["bash"] })).rejects.toThrow('Only the decision "always"');
  await expect(answer({ decision: "outside" })).rejects.toThrow('does not offer "outside"');
  await answer({ decision: "always", rules: ["bash(touch *)"] });
  expect([(await turn).denied, of("permission_request").length, of("permission_withdrawn")]).toEqual([[], 1, []]);
  const listed = await client.request({ type: "permissions", add: { list: "deny", rule: "bash(make)" } });
  expect(listed.rules).toEqual([
    { list: "allow", rule: "bash(touch *)", source: "project" },
    { list: "deny", rule: "bash(make)", source: "project" },
  ]);
});

test("a request that no longer waits is withdrawn", async () => {
  const { client, first, of } = await connected([bash("touch a")]);
  const turn = client.request({ type: "prompt", text: "go" });
  const { permission_id } = await first("permission_request");
  await client.request({ type: "abort" });
  await turn;
  expect(await until(() => of("permission_withdrawn")[0])).toMatchObject({ permission_id });
});
