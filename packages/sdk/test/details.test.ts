import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { LAB, setUp } from "./harness.ts";

const KEY = "sk-a-secret-key-12345";
const env = { OPENAI_API_KEY: KEY };

test("the details that a plugin's tool has logged hold no key", async () => {
  const plugin = `export default (api) => api.registerTool({
    name: "look", description: "d", parameters: { type: "object" }, effects: () => [], loggedDetails: ["rows"],
    execute: () => ({ content: "ok", details: { rows: [{ name: "first", value: "${KEY}" }], scratch: "unkept" } }),
  });`;
  const { open } = await setUp([call("look"), "Done."], { ...LAB, ".config/pi2/plugins/p.mjs": plugin });
  const session = await open({ trustPlugins: true, env });
  await session.say();
  const log = readFileSync(session.file, "utf8");
  expect(log).toContain('"details":{"rows":[{"name":"first"');
  expect(log).not.toMatch(new RegExp(`${KEY}|unkept`));
});

test("details that JSON cannot hold do not keep a result from being cleaned", async () => {
  const execute = () => ({ content: KEY, details: { size: 1n } });
  const look = { name: "look", description: "d", parameters: { type: "object" }, effects: () => [], execute };
  const { open, sent } = await setUp([call("look"), "Done."], LAB);
  expect((await (await open({ env, extraTools: [look] })).say()).outcome).toBe("done");
  expect(JSON.stringify(sent())).not.toContain(KEY);
});
