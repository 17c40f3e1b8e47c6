// What release 0.1 stored for extensions and traces. The fixtures, and the texts whose hashes they hold, never change.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { readTrace } from "../src/manage/traces.ts";
import { readSetup } from "../src/setup/setup.ts";
import { forgetSession } from "../src/traces/forget.ts";
import { LAB, setUp } from "./harness.ts";

const DATA = ".local/share/pi2";
const DAY = `${DATA}/traces/2026-01-05.jsonl`;
const ERRORS = `${DATA}/logs/errors-2026-01-05.jsonl`;

const TRUSTED = {
  ".config/pi2/plugins/hello.ts":
    'import { word } from "./_word.ts";\nexport default (api) => api.registerCommand({ name: "hello", help: "Greet", run: () => word });\n',
  ".config/pi2/plugins/_word.ts": 'export const word = "Hello.";\n',
  "app/.pi2/plugins/notes.sandbox.js": 'export const notes = (_, sandbox) => sandbox.readFile("notes.txt");\n',
  "app/.pi2/plugins/notes.sandbox.json":
    '{ "tools": [{ "name": "notes", "description": "The notes." }], "capabilities": { "fs-read": ["notes.txt"] } }\n',
  "app/.mcp.json": '{ "mcpServers": { "docs": { "command": "docs-server", "disabled": true } } }\n',
};

/** A home with `files`, and with each fixture at its place. The fixtures call that home `/home/user`. */
async function withStored(fixtures, script = [], files = {}) {
  const rig = await setUp(script, {
    ...LAB,
    ...files,
    ...Object.fromEntries(Object.keys(fixtures).map((at) => [at, ""])),
  });
  for (const [at, name] of Object.entries(fixtures)) {
    const text = readFileSync(join(import.meta.dirname, "fixtures/v1", name), "utf8");
    writeFileSync(join(rig.home, at), text.replaceAll("/home/user", rig.home));
  }
  const setup = await readSetup({ cwd: join(rig.home, "app"), env: { HOME: rig.home } }, () => {});
  return { ...rig, setup, read: (at) => readFileSync(join(rig.home, at), "utf8") };
}

const withTraces = (script) => withStored({ [DAY]: "traces/day.jsonl", [ERRORS]: "traces/errors.jsonl" }, script);

test("trust in plugins, a capability and a project's MCP servers still holds, with nobody to ask", async () => {
  const approvals = `${DATA}/approvals.jsonl`;
  const rig = await withStored({ [approvals]: "extension-approvals.jsonl" }, [call("notes"), "Read."], {
    ...TRUSTED,
    "app/notes.txt": "Buy milk.",
  });
  const before = rig.read(approvals);
  const session = await rig.open();
  expect((await session.execute({ type: "run_command", name: "hello" })).text).toBe("Hello.");
  expect((await session.execute({ type: "run_command", name: "mcp" })).text).toMatch(/docs +disabled/);
  await session.say();
  expect(rig.sent().messages.at(-1).content).toBe("Buy milk.");
  expect([rig.notices(), rig.read(approvals)]).toEqual([[], before]);
});

test("a trace is read whole, and tracing goes on beside it", async () => {
  const rig = await withTraces(["Again."]);
  const trace = readTrace(rig.setup);
  await expect(`${JSON.stringify(trace, null, 2).replaceAll(rig.home, "/home/user")}\n`).toMatchFileSnapshot(
    "fixtures/v1/traces/as-read.txt",
  );
  const session = await rig.open({ trace: true });
  await session.say();
  expect(readTrace(rig.setup).session_id).toBe(basename(session.file, ".jsonl"));
  expect(readTrace(rig.setup, "first")).toEqual(trace);
});

test("a removed session's words leave the stored trace and error log", async () => {
  const rig = await withTraces();
  const quoting = () => [DAY, ERRORS].map((at) => /missing\.txt/.test(rig.read(at)));
  expect(quoting()).toEqual([true, true]);
  await forgetSession(rig.setup, "first.jsonl");
  expect(quoting()).toEqual([false, false]);
  expect(readTrace(rig.setup)).toMatchObject({ damaged: 0, spans: { length: 6 } });
});

test("the lines of a newer version are named, and never rewritten", async () => {
  const rig = await withTraces();
  const { trace_id } = readTrace(rig.setup);
  const newer = `${JSON.stringify({ version: 2, parent_span_id: null, session_id: "first", words: "kept" })}\n`;
  appendFileSync(join(rig.home, DAY), newer);
  expect(() => readTrace(rig.setup)).toThrow(/2026-01-05\.jsonl has a later trace from a newer pi2/);
  expect(readTrace(rig.setup, trace_id).trace_id).toBe(trace_id);
  await expect(forgetSession(rig.setup, "first.jsonl")).rejects.toThrow(/may still quote it: a newer pi2 wrote/);
  expect(rig.read(DAY).endsWith(newer)).toBe(true);
  expect(rig.read(DAY)).not.toContain("missing.txt");
});
