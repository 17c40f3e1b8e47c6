import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { defineTool, Type } from "@pi2/agent-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { atOnce, call, deadUrl, needs } from "#test-support";
import { removeSession } from "../src/manage/sessions.ts";
import { readTrace } from "../src/manage/traces.ts";
import { readSetup } from "../src/setup/setup.ts";
import { dayOf } from "../src/traces/format.ts";
import { CONFIG, LAB, setUp } from "./harness.ts";

const DATA = ".local/share/pi2";
const PRICED = `${LAB[CONFIG]}pricing: { mock: { input: 1, output: 10, cacheRead: 0.5 } }\n`;
const usage = { input: 1000, output: 100, cacheRead: 2000 };
const busy = atOnce({ status: 503, body: { error: { message: "Try later" } } });

async function traced(script, files = {}) {
  const rig = await setUp(script, { [CONFIG]: PRICED, "app/a.txt": "alpha\n", ...files });
  const filesIn = (folder) => fs.readdirSync(join(rig.home, folder)).map((name) => join(rig.home, folder, name));
  const text = (folder = `${DATA}/traces`) =>
    filesIn(folder)
      .map((path) => fs.readFileSync(path, "utf8"))
      .join("");
  return {
    ...rig,
    filesIn,
    text,
    lines: (folder) => text(folder).trimEnd().split("\n").map(JSON.parse),
    open: (options) => rig.open({ trace: true, ...options }),
    read: async (id) =>
      readTrace(await readSetup({ cwd: join(rig.home, "app"), env: { HOME: rig.home } }, () => {}), id),
  };
}

/** Each span under its parent, with its status unless that is `ok`. */
function outline({ spans }, parent = null, indent = "") {
  return spans
    .filter((span) => span.parent_span_id === parent)
    .flatMap(({ name, status, span_id }) => [
      `${indent}${name}${status === "ok" ? "" : ` (${status})`}`,
      ...outline({ spans }, span_id, `${indent}  `),
    ]);
}

test("nothing is traced unless it is asked for, and tracing changes no request", async () => {
  const rig = await traced(["Hi.", "Hi."]);
  await (await rig.open({ trace: undefined })).say();
  expect(fs.readdirSync(join(rig.home, DATA))).not.toContain("traces");
  await (await rig.open()).say();
  expect(rig.server.requests[1].body).toEqual(rig.server.requests[0].body);
});

test("a turn is one trace, with its prompt, requests, calls, usage and cost under OpenTelemetry's names", async () => {
  const rig = await traced([
    { ...call("read_file", { path: "a.txt" }), usage },
    { text: "It says alpha.", usage, delayMs: 5 },
  ]);
  const session = await rig.open();
  const { cost_usd } = await session.say("Read a.txt");

  const trace = await rig.read();
  expect(outline(trace)).toEqual(["invoke_agent pi2", "  chat mock", "  execute_tool read_file", "  chat mock"]);
  expect(new Set(rig.lines().map((line) => `${line.trace_id} ${line.session_id}`))).toEqual(
    new Set([`${trace.trace_id} ${basename(session.file, ".jsonl")}`]),
  );
  const [turn, , read, chat] = trace.spans;
  expect(chat.attributes).toMatchObject({
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "lab",
    "gen_ai.request.model": "mock",
    "gen_ai.response.finish_reasons": ["stop"],
    "gen_ai.usage.input_tokens": 3000,
    "gen_ai.usage.cache_read.input_tokens": 2000,
    "gen_ai.usage.output_tokens": 100,
    "pi2.cost_usd": expect.closeTo(0.003, 9),
  });
  const firstChunk = chat.attributes["gen_ai.response.time_to_first_chunk"];
  expect(firstChunk).toBeGreaterThan(0);
  expect(firstChunk * 1000).toBeLessThanOrEqual(chat.duration_ms + 0.001);
  expect(read.attributes).toMatchObject({
    "gen_ai.tool.call.arguments": { path: "a.txt" },
    "gen_ai.tool.call.result": expect.stringContaining("alpha"),
  });
  expect(turn.attributes).toMatchObject({
    "gen_ai.input.messages": [{ role: "user", parts: [{ type: "text", content: "Read a.txt" }] }],
    "gen_ai.output.messages": [{ role: "assistant", parts: [{ type: "text", content: "It says alpha." }] }],
    "gen_ai.usage.input_tokens": 6000,
    "pi2.cost_usd": cost_usd,
    "pi2.outcome": "done",
  });
  expect(turn.duration_ms).toBeGreaterThanOrEqual(chat.duration_ms);
  expect(rig.filesIn(`${DATA}/traces`).map((path) => basename(path))).toEqual([`${dayOf(new Date(turn.start))}.jsonl`]);
});

test("each attempt shows, a broken one with its bill, and errors go to a log of their own", async () => {
  const broken = { text: "A long reply that breaks off.", breakAfter: { frames: 3, how: busy.error } };
  const rig = await traced([busy, broken, call("bash", { command: "touch x" }), { error: { status: 401 } }]);
  const { cost_usd } = await (await rig.open()).say();

  const trace = await rig.read();
  expect(outline(trace)).toEqual([
    "invoke_agent pi2 (error)",
    ...["  chat mock (error)", "  retry (mark)", "  chat mock (error)", "  retry (mark)", "  chat mock"],
    ...["  execute_tool bash (error)", "  chat mock (error)"],
  ]);
  expect(trace.spans[1]).toMatchObject({
    error: expect.stringContaining("Try later"),
    attributes: { "http.response.status_code": 503 },
  });
  expect(trace.spans[3].attributes["pi2.cost_usd"]).toBeGreaterThan(0);
  expect(trace.spans[0].attributes["pi2.cost_usd"]).toBeCloseTo(cost_usd, 9);
  expect(rig.lines(`${DATA}/logs`).map((line) => [line.trace_id, line.attributes["error.type"]])).toEqual(
    ["transient", "transient", "denied", "auth", "failed"].map((type) => [trace.trace_id, type]),
  );
});

test("a server that is not there shows, and so does the fallback", async () => {
  const config = `${LAB[CONFIG]}  ollama: { baseUrl: ${await deadUrl()} }\nfallback: [lab]\n`;
  const rig = await traced(["Hi."], { [CONFIG]: config });
  await (await rig.open({ provider: "ollama" })).say();
  const { spans } = await rig.read();
  expect(spans[1]).toMatchObject({ status: "error", attributes: { "gen_ai.provider.name": "ollama" } });
  expect(spans.slice(-2)).toMatchObject([{ name: "fallback" }, { name: "chat mock", status: "ok" }]);
});

test("sub-agents that run at once each show under their own call, and count in the turn's cost", async () => {
  const spawn = (task) => ({ name: "spawn_agent", input: { task, read_only: true } });
  const answer = ({ body: { messages } }) =>
    messages.length === 2 && messages[1].content.includes("Look") ? call("read_file", { path: "a.txt" }) : "Done.";
  const rig = await traced([{ calls: [spawn("Look"), spawn("Think")] }, answer, answer, answer, answer]);
  const { cost_usd } = await (await rig.open()).say();

  const trace = await rig.read();
  expect(outline(trace)).toEqual([
    ...["invoke_agent pi2", "  chat mock"],
    ...["  execute_tool spawn_agent", "    invoke_agent sub-agent"],
    ...["      chat mock", "      execute_tool read_file", "      chat mock"],
    ...["  execute_tool spawn_agent", "    invoke_agent sub-agent", "      chat mock"],
    "  chat mock",
  ]);
  expect(trace.spans[0].attributes["pi2.cost_usd"]).toBeCloseTo(cost_usd, 9);
});

test("a call that a tool makes shows inside it", async () => {
  const execute = (_, { callTool }) => callTool("read_file", { path: "a.txt" });
  const outer = defineTool({ name: "outer", description: "", parameters: Type.Object({}), effects: () => [], execute });
  const rig = await traced([call("outer"), "Done."]);
  await (await rig.open({ extraTools: [outer] })).say();
  expect(outline(await rig.read()).slice(2, 4)).toEqual(["  execute_tool outer", "    execute_tool read_file"]);
});

test("a summariser shows in the turn that overflowed, and on request as a trace of its own", async () => {
  const long = "word ".repeat(300);
  const overflow = {
    error: { status: 400, body: { error: { code: "context_length_exceeded", message: "Too long" } } },
  };
  const rig = await traced([long, "Two.", "Three.", overflow, busy, "Notes.", "Done.", long, "Notes.", "Notes."]);
  const session = await rig.open();
  for (const _ of [1, 2, 3, 4]) await session.say();

  const trace = await rig.read();
  expect(outline(trace)).toEqual([
    ...["invoke_agent pi2", "  chat mock (error)"],
    ...["  invoke_agent summariser", "    chat mock (error)", "    retry (mark)", "    chat mock"],
    ...["  compaction (mark)", "  compact (mark)", "  chat mock"],
  ]);
  expect(trace.spans[1].attributes).not.toHaveProperty(["pi2.cost_usd"]);

  await session.say();
  await session.execute({ type: "compact" });
  expect(outline(await rig.read())).toEqual(["invoke_agent summariser", "  chat mock"]);
});

test.for([
  ["a reply", { text: "One two three four", breakAfter: { frames: 2, how: "hang" } }, "delta", ["chat mock (aborted)"]],
  [
    "a command",
    call("bash", { command: "echo up; sleep 600" }),
    "tool_update",
    ["chat mock", "execute_tool bash (aborted)"],
  ],
])("a turn that is aborted in %s ends every span, and logs no error", async ([, step, when, inside]) => {
  const rig = await traced([step]);
  const session = await rig.open({ mode: "yolo" });
  session.on(({ type }) => type === when && session.execute({ type: "abort" }));
  await session.say();
  expect(outline(await rig.read())).toEqual(["invoke_agent pi2 (aborted)", ...inside.map((line) => `  ${line}`)]);
  expect(fs.readdirSync(join(rig.home, DATA))).not.toContain("logs");
});

test("a goal is one trace, with its rounds and workers, and without a word of its hidden checks", async (context) => {
  needs(context, "git");
  const answer = ({ body: { messages } }) => {
    const task = /your task, \{(\w+)\}/.exec(JSON.stringify(messages))?.[1];
    return messages.at(-1).role === "tool" ? "Done." : call("write_file", { path: `${task}.md`, content: "" });
  };
  const plan = ["x", "y"].map((id) => `- [ ] {${id}} Write it (files: ${id}.md) (verify: test -f ${id}.md)\n`).join("");
  const rig = await traced(Array(4).fill(answer), { "app/PLAN.md": plan });
  const env = { PATH: process.env.PATH, GIT_AUTHOR_NAME: "A", GIT_COMMITTER_NAME: "A", EMAIL: "a@example.com" };
  execFileSync("sh", ["-ec", "rm -r .git; git init -q; git add .; git commit -qm Start"], {
    cwd: join(rig.home, "app"),
    env,
  });
  const session = await rig.open({ mode: "yolo" });
  const checks = { until: ["test -f x.md"], holdout: ["echo zebra; test -f y.md"] };
  const end = await session.execute({ type: "goal", goal: "Write both", parallel: true, ...checks });

  const trace = await rig.read();
  const worker = ["    invoke_agent worker", "      chat mock", "      execute_tool write_file", "      chat mock"];
  expect(outline(trace)).toEqual(["invoke_workflow goal", "  baseline", "  round 1", ...worker, ...worker]);
  expect(trace.spans.flatMap(({ attributes }) => attributes["pi2.task"] ?? []).sort()).toEqual(["x", "y"]);
  expect(trace.spans[2].attributes).toMatchObject({ "pi2.checks": 2, "pi2.checks_passing": 2 });
  expect(trace.spans[0].attributes["pi2.cost_usd"]).toBeCloseTo(end.cost_usd, 9);
  expect(new Set(rig.lines().map((line) => line.session_id))).toEqual(new Set([basename(session.file, ".jsonl")]));
  expect(rig.text()).not.toContain("zebra");
});

test("a goal that is refused at its baseline does not swallow the next turn", async () => {
  const rig = await traced(["Hi."]);
  const session = await rig.open({ mode: "yolo" });
  await expect(session.execute({ type: "goal", goal: "Work", until: ["no-such-program"] })).rejects.toThrow();
  await session.say();
  expect(outline(await rig.read())).toEqual(["invoke_agent pi2", "  chat mock"]);
  expect(outline(await rig.read(rig.lines()[0].trace_id))[0]).toBe("invoke_workflow goal (aborted)");
});

test("no key, nor part of one, gets into a trace or the log; lines are short and files private", async () => {
  const key = 'sk-"quoted"-0123456789';
  const input = { path: key, [key]: 1, cut: "x".repeat(1990) + key, many: Array(5000).fill(key) };
  const rig = await traced([call("read_file", input), call(key.slice(12)), { error: { status: 401, body: key } }]);
  await (await rig.open({ env: { OPENAI_API_KEY: key, GROQ_API_KEY: key.slice(12) } })).say(`Use ${key}`);
  for (const folder of [`${DATA}/traces`, `${DATA}/logs`]) {
    expect(rig.text(folder)).toContain("[REDACTED:OPENAI_API_KEY]");
    expect(rig.text(folder)).not.toMatch(/sk-|quoted|0123456789/);
    expect(rig.text(folder).length).toBeLessThan(20_000);
    expect(rig.filesIn(folder).map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o600]);
    expect(fs.statSync(join(rig.home, folder)).mode & 0o777).toBe(0o700);
  }
});

test("a session that is kept in memory leaves its figures but not its words", async () => {
  const rig = await traced([call("read_file", { path: "a.txt" }), call("read_file", { path: "zebra" }), "A zebra."]);
  await (await rig.open({ noSession: true })).say("Find the zebra");
  expect((await rig.read()).spans).toHaveLength(6);
  expect(rig.text() + rig.text(`${DATA}/logs`)).not.toMatch(/zebra|alpha/);
});

test.for([
  ["a file in place of the folder", (folder) => fs.rmdirSync(folder) ?? fs.writeFileSync(folder, "")],
  ["a link", (folder, file) => fs.symlinkSync(join(folder, "../app/a.txt"), file)],
  ["a pipe", (_, file) => execFileSync("mkfifo", [file])],
])("with %s, the turn goes on and the user is told once", async ([, spoil]) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const rig = await traced(["One.", "Two."], { [CONFIG]: `${PRICED}trace: { enabled: true, dir: ~/out }` });
  const folder = join(rig.home, "out");
  fs.mkdirSync(folder);
  spoil(folder, join(folder, `${dayOf(new Date())}.jsonl`));
  const session = await rig.open({ trace: undefined });
  const ends = [await session.say(), await session.say()];
  vi.useRealTimers();
  expect(ends).toMatchObject([{ text: "One." }, { text: "Two." }]);
  expect(rig.notices()).toEqual([expect.stringMatching(/^Cannot write .*out.*set trace\.dir/)]);
  expect(fs.readFileSync(join(rig.home, "app/a.txt"), "utf8")).toBe("alpha\n");
});

test("half a line spoils nothing after it, and a new session's traces have its id", async () => {
  const rig = await traced(["One.", "Two."]);
  const session = await rig.open();
  await session.say();
  const first = await rig.read();
  fs.appendFileSync(first.file, '{"time":"20');
  await session.execute({ type: "new_session" });
  await session.say();
  expect(await rig.read()).toMatchObject({ damaged: 0, session_id: basename(session.file, ".jsonl") });
  expect(await rig.read(first.session_id)).toEqual(first);
  expect(await rig.read(first.trace_id.slice(0, 8).toUpperCase())).toEqual(first);
});

test("undo leaves the traces alone, even in the workspace", async (context) => {
  needs(context, "git");
  const files = { [CONFIG]: `${PRICED}trace: { dir: ~/app/out }` };
  const rig = await traced([call("write_file", { path: "b.txt", content: "" }), "Done."], files);
  const session = await rig.open();
  await session.say();
  const before = rig.text("app/out");
  expect(JSON.stringify(await session.execute({ type: "undo" }))).not.toContain(".jsonl");
  expect(rig.text("app/out")).toBe(before);
});

test("removing a session takes its words out of traces and errors, and nobody else's", async () => {
  const reads = [call("read_file", { path: "a.txt" }), call("read_file", { path: "lost-file" })];
  const rig = await traced([...reads, "Private reply.", "Kept.", "Kept."], { "other/.git/HEAD": "" });
  const app = join(rig.home, "app");
  const files = [];
  for (const [cwd, sessionId, text] of [
    ["app", "mine", "Private prompt"],
    ["other", "mine", "A namesake"],
    ["app", "next", "A neighbour"],
  ]) {
    const session = await rig.open({ cwd, sessionId });
    await session.execute({ type: "prompt", text });
    await session.close();
    files.push(session.file);
  }
  fs.appendFileSync(rig.filesIn(`${DATA}/traces`).at(-1), '{"session_id":"mine","torn":"Private');
  const everything = () => rig.text() + rig.text(`${DATA}/logs`);
  const quoted = () => [...new Set(everything().match(/Private|alpha|lost-file|namesake|neighbour/g))].sort();
  expect(quoted()).toHaveLength(5);

  await removeSession(await readSetup({ cwd: app, env: { HOME: rig.home } }, () => {}), files[0]);
  expect(quoted()).toEqual(["namesake", "neighbour"]);
  const [, end] = rig.lines().filter(({ name }) => name === "invoke_agent pi2");
  expect(end).toMatchObject({ status: "ok", attributes: { "pi2.cost_usd": expect.any(Number) } });
});
