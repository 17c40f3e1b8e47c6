import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { call } from "#test-support";
import { readGrants } from "../src/config/grants.ts";
import { readSetup } from "../src/setup/setup.ts";
import { CONFIG, setUp } from "./harness.ts";

const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures/v1", name), "utf8");
const APPROVALS = ".local/share/pi2/approvals.jsonl";

async function storedByV1(script) {
  const rig = await setUp(script, {
    [CONFIG]: fixture("config.yaml"),
    "app/.pi2/config.yaml": fixture("project-config.yaml"),
    [APPROVALS]: "",
  });
  const approvals = join(rig.home, APPROVALS);
  writeFileSync(approvals, fixture("approvals.jsonl").replaceAll("/home/user", rig.home));
  const env = { HOME: rig.home, LAB_URL: rig.server.url, LAB_KEY: "sk-lab-12345" };
  const notices = [];
  const setup = await readSetup({ cwd: join(rig.home, "app"), env }, (notice) => notices.push(notice));
  expect(notices).toEqual([]);
  return { ...rig, approvals, env, setup };
}

test("every value of a version 1 config is read, under that of its trusted project", async () => {
  const { setup, home, env } = await storedByV1();
  const { mcpServers, ...written } = parse(fixture("config.yaml"));
  const values = { ...env, "TEAM:-core": "core" };
  const filled = JSON.stringify(written)
    .replace(/\$\{(.*?)\}/g, (_, name) => values[name])
    .replaceAll("~", home);
  expect(setup.config).toMatchObject({
    ...JSON.parse(filled),
    mcpServers,
    mode: "normal",
    permissions: { allow: ["bash(npm test)"], deny: ["read(secrets/**)", "write(migrations/**)"] },
  });
});

test("version 1 approvals still hold, and more are added beside those of a later version", async () => {
  const script = [call("bash", { command: "make build" }), call("bash", { command: "make clean" }), "Done."];
  const { open, env, setup, approvals } = await storedByV1(script);
  const before = `${readFileSync(approvals, "utf8")}${JSON.stringify({ version: 2, project: setup.places.root, allow: "bash(make clean)" })}\n`;
  writeFileSync(approvals, before);
  const asked = [];
  const permission = async ({ input }) => asked.push(input.command) && { decision: "always" };
  const session = await open({ env, prompter: { permission } });
  expect((await session.say()).denied).toEqual([]);
  expect(asked).toEqual(["make clean"]);
  expect(readFileSync(approvals, "utf8").startsWith(before)).toBe(true);
  expect(readGrants(setup.places, () => {})).toEqual([
    { trust: expect.stringMatching(/^7bd61ed8/) },
    { endpoint: "http://127.0.0.1:8000/v1" },
    { allow: "bash(make build)" },
    { allow: "bash(make clean)" },
  ]);
});
