import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { call, scratch, serve } from "#test-support";
import { saveToConfig } from "../src/config/save.ts";
import { createSession } from "../src/index.ts";

const KEY = "sk-0123456789abcdefghij";

async function open(script, files, options) {
  const [server, home] = [await serve(script), scratch({ "app/.git/HEAD": "", ...files })];
  const env = { HOME: home, PATH: process.env.PATH, OPENAI_API_KEY: KEY };
  const session = await createSession({ cwd: join(home, "app"), env, endpoint: server.url, model: "mock", ...options });
  onTestFinished(() => session.close());
  return { session, server, home };
}

test.for([
  ["", "provider: groq\n"],
  ["# only a comment", "# only a comment\nprovider: groq\n"],
  [
    "\ufeff# top\r\nProvider:   'old'  # why\r\nmodel: x\r\n\r\nfallback: [ a,b ]\r\n",
    "\ufeff# top\r\nProvider:   groq  # why\r\n\r\nfallback: [ a,b ]\r\n",
  ],
  [
    'providers:\n    lab: {model: x,   apiKey: "${K}"}\n',
    'providers:\n    lab: {model: x,   apiKey: "${K}"}\nprovider: groq\n',
  ],
  ["provider: # none yet\nmodel: >\n  long\nmode: auto\n", "provider: groq # none yet\nmode: auto\n"],
  ["---\n  mode: auto\r\n", "---\n  mode: auto\r\n  provider: groq\r\n"],
])("saving a choice into %j changes only its keys", ([before, after]) => {
  const file = join(scratch({ "config.yaml": before }), "config.yaml");
  saveToConfig(file, { provider: "groq", model: undefined });
  expect(readFileSync(file, "utf8")).toBe(after);
});

test("saving keeps a link and the mode, quotes what needs it, and leaves a file that it cannot splice", () => {
  const folder = scratch({ real: "mode: auto\n", flow: "{ mode: auto }" });
  chmodSync(join(folder, "real"), 0o640);
  symlinkSync("real", join(folder, "link"));
  saveToConfig(join(folder, "link"), { model: "a: b" });
  expect([lstatSync(join(folder, "link")).isSymbolicLink(), statSync(join(folder, "real")).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
  expect(readFileSync(join(folder, "real"), "utf8")).toBe('mode: auto\nmodel: "a: b"\n');
  expect(() => saveToConfig(join(folder, "flow"), { model: "x" })).toThrow("set model in it yourself");
});

test("a reload applies new rules and settings to the same conversation, and a broken config changes nothing", async () => {
  const read = call("read_file", { path: "a.txt" });
  const { session, server, home } = await open([read, "One.", read, "Two."], {
    "app/a.txt": "a",
    ".config/pi2/config.yaml": "",
  });
  const config = (text) => writeFileSync(join(home, ".config/pi2/config.yaml"), text);
  config("permissions: { deny: ['read(a.txt)'] }\nprovider: nope");
  await expect(session.execute({ type: "reload" })).rejects.toThrow("nope");
  expect((await session.execute({ type: "prompt", text: "go" })).denied).toEqual([]);
  config("permissions: { deny: ['read(a.txt)'] }\ntemperature: 0.5");
  await session.execute({ type: "reload" });
  expect(await session.execute({ type: "prompt", text: "again" })).toMatchObject({
    turn: 2,
    denied: [{ name: "read_file" }],
  });
  expect(server.requests.at(-1).body.temperature).toBe(0.5);
});

test("an attachment obeys the policy, and keys reach neither it, a diff nor the history", async () => {
  const edit = call("edit_file", { path: "a.txt", old_string: "old", new_string: "new" });
  const { session, server } = await open([edit, "Done."], { "app/a.txt": `${KEY}\nold\n`, "app/.env": "A=1" });
  const events = [];
  session.on((event) => events.push(event));
  await expect(session.execute({ type: "prompt", text: "see", files: [".env"] })).rejects.toThrow(
    ".env cannot be attached",
  );
  await session.execute({ type: "prompt", text: "see", files: ["a.txt"] });
  await session.execute({ type: "add_input", text: `use ${KEY}` });
  const { inputs } = await session.execute({ type: "inputs" });
  expect(events.find(({ type }) => type === "tool_end").details.diff).toMatch(/^@@ -1,2 \+1,2 @@\n .+\n-old\n\+new\n$/);
  expect(inputs).toHaveLength(1);
  expect(JSON.stringify([events, inputs, server.requests.map(({ body }) => body)])).not.toContain(KEY);
});
