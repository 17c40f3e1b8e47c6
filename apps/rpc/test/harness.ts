import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { jsonSchema } from "@pi2/sdk/protocol";
import { expect, onTestFinished, vi } from "vitest";
import { collect } from "#test-support";
import { schemaProblems } from "../../../packages/agent-core/src/schema.ts";
import { eventsOf, MAIN, setUp } from "../../cli/test/harness.ts";
import { RpcClient } from "../src/client/index.ts";
import { serveRpc } from "../src/index.ts";

export { CONFIG, eventsOf, MAIN, setUp } from "../../cli/test/harness.ts";

export const until = (condition) => vi.waitUntil(condition, { timeout: 25_000, interval: 5 });

export const lines = (...requests) =>
  requests.map((request) => `${typeof request === "string" ? request : JSON.stringify(request)}\n`).join("");

/** Pipes all the requests in at once, and gives what came out. With `args`, it takes the built pi2 to do so. */
export async function piped(script, requests, { args, files, session } = {}) {
  const rig = await setUp(script, files);
  const input = lines(...requests);
  const run = await (args ? rig.pi2(["--rpc", ...args], { input }) : served(rig, input, session));
  return { ...rig, ...run, ...views(eventsOf(run.stdout)) };
}

async function served({ server, cwd, env }, text, session) {
  const [input, output] = [Readable.from([Buffer.from(text)]), new PassThrough({ encoding: "utf8" })];
  const written = collect(output);
  await serveRpc({ input, output, session: { endpoint: server.url, cwd, env, ...session } }).finished;
  output.end();
  return { stdout: (await written).join("") };
}

/** The typed client, on the built pi2. */
export async function connected(script, { args = [], files, server } = {}) {
  const rig = await setUp(script, files, server);
  const events = [];
  const client = await RpcClient.start({
    command: [process.execPath, MAIN],
    args: ["-e", rig.server.url, ...args],
    cwd: rig.cwd,
    env: rig.env,
    onEvent: (event) => events.push(event),
  });
  onTestFinished(() => client.kill("SIGKILL"));
  return { ...rig, ...views(events), client };
}

/** A check against one definition of the JSON Schema. */
export function checkerFor(name) {
  const schema = { $defs: jsonSchema().$defs, $ref: `#/$defs/${name}` };
  return async (value) => (await schemaProblems(schema, value)).length === 0;
}

const isEvent = checkerFor("Event");

function views(events) {
  // Whatever a test makes pi2 say is also held to the schema.
  onTestFinished(async () => {
    for (const event of events) expect(await isEvent(event), JSON.stringify(event)).toBe(true);
  });
  const of = (type) => events.filter((event) => event.type === type);
  return {
    events,
    of,
    first: (type) => until(() => of(type)[0]),
    answers: () => events.filter((event) => "request_id" in event),
  };
}

/** A scripted step that keeps the model silent until `reply` is called. */
export function held() {
  let asked = false;
  let reply;
  const replied = new Promise((resolve) => {
    reply = resolve;
  });
  const step = () => {
    asked = true;
    return replied;
  };
  return { step, reply, asked: () => until(() => asked) };
}

/** The entries of each session file under a home. */
export function storedSessions(home) {
  const root = join(home, ".local/share/pi2/sessions");
  return readdirSync(root, { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => eventsOf(readFileSync(join(root, name), "utf8")));
}
