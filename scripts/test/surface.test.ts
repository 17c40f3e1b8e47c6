// What pi2 promises, as files. After a change that is meant, `npm run surface` writes them anew.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, scratch } from "#test-support";
import { CONFIG, setUp } from "../../apps/cli/test/harness.ts";
import { OPTIONS } from "../../apps/goal-cluster/src/flags.ts";
import { ADMITTED } from "../../apps/server/src/admission.ts";
import { CHAT_EVENTS } from "../../apps/server/src/dialects.ts";
import { ROUTES } from "../../apps/server/src/routes.ts";
import { modeNeededFor } from "../../packages/host/src/index.ts";
import { jsonSchema, plainSchema } from "../../packages/sdk/src/protocol/json-schema.ts";
import { exportRecords } from "../surface/exports.mjs";
import { configPage, configSchema, flagsPage, noticesPage } from "../surface/references.mjs";
import { root, tool } from "../workspace.mjs";

function fieldsOf(value, path = "") {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  return Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, item]) => [
    `${path}.${key}`,
    ...fieldsOf(item, `${path}.${key}`),
  ]);
}

const RECORDS = {
  "docs/reference/flags.md": flagsPage,
  "docs/reference/config-keys.md": configPage,
  "docs/config.schema.json": configSchema,
  "docs/rpc.schema.json": jsonSchema,
  "NOTICES.md": () => noticesPage(readFileSync(join(root, "apps/cli/dist/NOTICES.txt"), "utf8")),
  "surface/worker-flags.json": () => OPTIONS,
  async "surface/slash-commands.json"() {
    const { stdout } = await (await setUp()).pi2([], { input: "/help\n" });
    return [...new Set(stdout.match(/(?<=^|, )\/\w+/gm))].sort();
  },
  "surface/http.json": () =>
    plainSchema({
      routes: ROUTES.map(({ method, path, token, body }) => ({ route: `${method} ${path}`, token, body })),
      commands: Object.fromEntries(
        Object.entries(ADMITTED).map(([type, fields]) => [type, { fields, needs: modeNeededFor(type) }]),
      ),
      chatEvents: Object.keys(CHAT_EVENTS),
    }),
  async "surface/subcommands.json"() {
    const config =
      "{ pricing: { mock: { input: 1, output: 1, cacheRead: 1, cacheWrite: 1 } }, mcpServers: { off: { command: none, disabled: true } } }";
    const { pi2 } = await setUp([call("write_file", { path: "a", content: "" }), "Done.", "Done."], {
      [CONFIG]: config,
    });
    await pi2(["-p", "hi"]);
    const fields = {};
    const ofRuns = ["--detach -p hi", "wait", "runs"];
    for (const line of ["--list", "--list-keys", "models", "usage", "mcp list", "undo", "redo", ...ofRuns]) {
      const { stdout } = await pi2([...line.split(" "), "--json"], { env: { DEEPSEEK_API_KEY: "a-key-for-tests" } });
      fields[`${line} --json`] = [...new Set(fieldsOf(JSON.parse(stdout)))].sort();
    }
    const goal = await setUp([call("write_file", { path: "a", content: "" }), "Done."]);
    const repository =
      "rm -r .git; git init -q; git -c user.name=A -c user.email=a@example.com commit -qm A --allow-empty";
    await goal.shell(`${repository}; pi2 --goal A --until 'test -f a' --branch work --mode yolo`);
    for (const line of ["show", "accept --merge", "discard"]) {
      const { stdout } = await goal.bare([...line.split(" "), "--json"]);
      fields[`${line} --json`] = [...new Set(fieldsOf(JSON.parse(stdout)))].sort();
    }
    return fields;
  },
  async "surface/tools.json"() {
    const { pi2, sent } = await setUp(["Hello."], { [CONFIG]: "memory: { recall: true }" });
    // Over RPC a person may be there, so all of them are offered.
    await pi2(["--rpc"], { input: '{"type":"prompt","text":"hi"}\n' });
    const withoutWording = (key, value) => (key === "description" ? undefined : value);
    const tools = sent().tools.map(({ function: { name, parameters } }) => [name, parameters]);
    return JSON.parse(JSON.stringify(Object.fromEntries(tools), withoutWording));
  },
};

test.for(Object.keys(RECORDS))("%s is current", async (file) => {
  const record = await RECORDS[file]();
  const input = typeof record === "string" ? record : JSON.stringify(record);
  const format = ["format", `--stdin-file-path=${file}`];
  const text = execFileSync(tool("biome"), format, { cwd: root, input, encoding: "utf8" });
  await expect(text).toMatchFileSnapshot(join(root, file));
});

test("the record of each library's exports is current", { timeout: 300_000 }, async () => {
  const records = await exportRecords(scratch());
  for (const [file, text] of Object.entries(records)) await expect(text).toMatchFileSnapshot(join(root, file));
  const kept = readdirSync(join(root, "surface")).filter((name) => name.endsWith(".txt"));
  expect(
    kept.filter((name) => !records[`surface/${name}`]),
    "Entries that are gone",
  ).toEqual([]);
  // Such a type would be promised, and yet stand in no record.
  expect(Object.keys(records).filter((file) => /'@pi2\/[\w-]+\/internal/.test(records[file]))).toEqual([]);
});
