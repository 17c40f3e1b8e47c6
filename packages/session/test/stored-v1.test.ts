// The fixture was written by release 0.1, in a project that is not on this machine. It must never change.
import { cpSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { Agent } from "@pi2/agent-core";
import { model } from "@pi2/ai";
import { expect, test } from "vitest";
import { needs, PNG, scratch, serve } from "#test-support";
import { diff, gitSnapshots, redo, SessionStore, undo } from "../src/index.ts";
import { undoSpan } from "../src/internal.ts";
import { filesIn, linesOf, reopened, sh, textsOf } from "./harness.ts";

const PROJECT = "/srv/pi2-example/shop";
const FORK = "2026-12-26T10-21-45-oh70fvtdrq";

function stored() {
  const data = scratch();
  cpSync(join(import.meta.dirname, "fixtures/v1"), data, { recursive: true });
  const [sessions, checkpoints] = [join(data, "sessions"), join(data, "checkpoints")];
  const storeOf = (project) => new SessionStore(sessions, project, { checkpoints });
  const store = storeOf(PROJECT);
  return { store, storeOf, checkpoints, path: store.pathOf(FORK) };
}

const brief = ({ type, text, name, input, mediaType, replay, problem }) =>
  [type, text?.split("\n")[0].slice(0, 30), name, input && JSON.stringify(input), mediaType]
    .concat(Object.keys(replay ?? {}), problem && "problem")
    .filter(Boolean)
    .join(" ");

function said({ role, content, origin, stopReason, isError, details, injected, steering, generated }) {
  const flags = Object.entries({ isError, injected, steering, generated }).flatMap(([flag, on]) => (on ? flag : []));
  const head = [role, origin?.model, stopReason, ...flags, ...Object.keys(details ?? {})].filter(Boolean).join(" ");
  return `${head}: ${content.map(brief).join(" | ")}`;
}

const OUTLINES = {
  message: ({ message }) => said(message),
  setting: ({ type, model, tools, reasoning, system }) =>
    `${type} ${JSON.stringify([model?.model, reasoning, tools?.length, system?.slice(0, 11)])}`,
  compaction: ({ method, turns, messages }) => `${method} after ${turns} turns: ${messages.map(said).join("; ")}`,
  custom: ({ namespace, version, data }) =>
    `${namespace} ${version} ${data.event ?? JSON.stringify(data).slice(0, 70)}`,
};
const outline = (history) => history.flatMap((entry) => OUTLINES[entry.type]?.(entry) ?? []).join("\n");

test("the sessions are listed and totalled, without the sub-agent's log or what the fork inherited", async () => {
  const { store } = stored();
  const sessions = (await store.list()).toSorted((a, b) => a.messages - b.messages);
  expect(sessions).toMatchObject([
    { title: "Are you ready?", model: "deepseek-v4-pro", messages: 4, cost_usd: expect.closeTo(0.00228228, 8) },
    { title: "The price", model: "claude-haiku-4-5", messages: 28, cost_usd: null },
  ]);
  // Which day a request falls on depends on the time zone.
  const totals = {};
  for (const { model, requests, usage, cost } of await store.spend()) {
    const [before = 0, input = 0, dollars = 0] = totals[model] ?? [];
    totals[model] = [before + requests, input + usage.input, cost === null ? null : dollars + cost];
  }
  expect(totals).toEqual({
    "deepseek-v4-pro": [2, 1684, expect.closeTo(0.00228228, 8)],
    "claude-sonnet-4-5": [13, 49660, expect.closeTo(0.15153, 8)],
    "claude-haiku-4-5": [4, 5210, null],
  });
});

test("every entry of every branch is read as it was written", async () => {
  const { store, path } = stored();
  const lines = linesOf(path).map((line) => JSON.parse(line));
  const { journal, history, damaged } = await store.open(path);
  expect([damaged, journal.title]).toEqual([[], "The price"]);
  expect(outline(history)).toMatchInlineSnapshot(`
    "pi2.choices 1 {"provider":"dsv4-b"}
    setting ["deepseek-v4-pro",null,2,"You are a h"]
    pi2.checkpoint 1 failed
    pi2.promotion 1 true
    setting [null,null,9,"You are a h"]
    pi2.choices 1 {"provider":"anthropic","model":"claude-sonnet-4-5","reasoning":"low"}
    setting ["claude-sonnet-4-5","low",8,"You are pi2"]
    pi2.checkpoint 1 start
    pi2.checkpoint 1 write
    pi2.checkpoint 1 write
    pi2.checkpoint 1 end
    pi2.checkpoint 1 start
    pi2.checkpoint 1 end
    pi2.recap 1 {"summary":"The price was raised to 2.","requests":["Are you ready?","
    summarised after 3 turns: user: text Have someone count.; user injected: text [Earlier messages were replace; assistant claude-sonnet-4-5 stop: text That is 3500.
    pi2.choices 1 {"provider":"anthropic","model":"claude-haiku-4-5","reasoning":"low"}
    pi2.choices 1 {"provider":"anthropic","model":"claude-haiku-4-5","reasoning":"off"}
    pi2.checkpoint 1 span-start
    user generated: text Goal: Write done.txt
    setting ["claude-haiku-4-5","off",null,null]
    assistant claude-haiku-4-5 tool_use: tool_call write_file {"path":"done.txt","content":"yes\\n"}
    pi2.checkpoint 1 start
    pi2.checkpoint 1 write
    tool diff: text Created done.txt (4 bytes).
    assistant claude-haiku-4-5 stop: text It is there.
    pi2.checkpoint 1 end
    pi2.checkpoint 1 span-end
    pi2.checkpoint 1 undo"
  `);

  const points = await journal.points();
  expect(points.map(({ turn, text, current }) => `${turn} ${text}${current ? "" : " (left)"}`)).toMatchInlineSnapshot(`
    [
      "1 Are you ready?",
      "2 Raise the price. Here is our logo.",
      "3 Have someone count.",
      "4 Say it in German. (left)",
      "4 Goal: Write done.txt",
      "5 Raise it again. (left)",
    ]
  `);
  const german = await journal.moveTo(points[3].id);
  expect(outline(german.filter(({ type }) => type === "message"))).toMatchInlineSnapshot(`
    "user: text Are you ready?
    assistant deepseek-v4-pro tool_use: tool_call bash {"command":"echo ready"}
    tool exitCode signal timedOut: text ready
    assistant deepseek-v4-pro stop: text Ready.
    user: text Raise the price. Here is our l | image image/png
    assistant claude-sonnet-4-5 tool_use: thinking I should look first. signature | thinking redacted | text Looking. | tool_call read_file {"path":"logo.png"} | tool_call read_file {"path":"price.txt"}
    tool: text [logo.png: image/png, 70 bytes | image image/png
    tool: text 1	price: 1
    assistant claude-sonnet-4-5 tool_use: tool_call edit_file {"path":"price.txt","old_string":"1","new_string":"2"}
    tool diff: text Edited price.txt: 1 replacemen
    user steering: text Make it 2.
    assistant claude-sonnet-4-5 tool_use: tool_call edit_file {"path":"local.txt","old_string":"mine","new_string":"ours"}
    tool diff: text Edited local.txt: 1 replacemen
    assistant claude-sonnet-4-5 tool_use: tool_call bash {"command":"rm old.sh; ln -s price.txt link; exit 3"}
    tool isError exitCode signal timedOut: text [Exit code 3.]
    assistant claude-sonnet-4-5 length: tool_call bash {} problem
    tool isError: text The reply hit the output limit
    assistant claude-sonnet-4-5 stop: text The price is 2, <世界> & all.
    user: text Have someone count.
    assistant claude-sonnet-4-5 tool_use: tool_call spawn_agent {"task":"Count to 3500."}
    tool: text Counted.
    assistant claude-sonnet-4-5 tool_use: tool_call bash {"command":"seq 3500"}
    tool exitCode signal timedOut: text 1
    assistant claude-sonnet-4-5 stop: text That is 3500.
    user: text Say it in German.
    assistant claude-sonnet-4-5 stop: text Zwei."
  `);

  const read = new Set(
    [...history, ...german, ...(await journal.moveTo(points[5].id))].map((one) => JSON.stringify(one)),
  );
  const unread = lines.filter(({ id, parentId, time, ...entry }) => !read.has(JSON.stringify(entry)));
  expect(unread.map(({ type }) => type)).toEqual(["session", "digest", "move", "name", "move"]);
  journal.close();
});

test("the sub-agent's log opens as a session", async () => {
  const { store, path } = stored();
  const [name] = readdirSync(`${path}.agents`);
  const { history, damaged } = await reopened(store, join(`${path}.agents`, name));
  expect([textsOf(history), damaged]).toEqual([[expect.stringMatching(/^Count to 3500\./), "1\n2\n3", "Counted."], []]);
});

test("a turn goes on from the compaction, and from before it", async () => {
  for (const before of [false, true]) {
    const { store, path } = stored();
    const server = await serve(["Still 2."]);
    const { journal, history: latest } = await store.open(path);
    const history = before ? await journal.moveTo((await journal.points())[3].id) : latest;
    const next = model({ name: "test", wire: "chat", baseUrl: server.url }, { model: "mock", contextWindow: 100_000 });
    const { outcome, turn } = await new Agent({ model: next, journal, history }).run("What is it now?");
    journal.close();
    expect([outcome, turn]).toEqual(["done", 5]);
    expect(JSON.stringify(server.requests[0].body)).toContain(before ? "Zwei." : "The price was raised to 2.");
    expect(textsOf((await reopened(store, path)).history).slice(-2)).toEqual(["What is it now?", "Still 2."]);
  }
});

test("in the project's new place, redo and undo still take the files along", async (context) => {
  needs(context, "git");
  const { storeOf, path, checkpoints } = stored();
  const root = scratch({
    ".gitignore": "local.txt\n",
    "done.txt": "yes\n",
    "local.txt": "ours\n",
    "price.txt": "price: 2\n",
  });
  writeFileSync(join(root, "logo.png"), Buffer.from(PNG, "base64"));
  sh(root, "chmod 644 * .gitignore");
  symlinkSync("price.txt", join(root, "link"));
  const { journal, adopted } = await storeOf(root).adopt(path);
  expect(adopted).toEqual({ from: PROJECT, moved: true });
  const snapshots = gitSnapshots({ folder: checkpoints, roots: [root], owner: journal.id, env: process.env });
  const changes = ({ files, leftAlone = [], notices }) => [
    ...files.map(({ path, change, by }) => `${relative(root, path)} ${change} by ${by}`),
    ...leftAlone,
    ...notices,
  ];

  expect(changes(await redo(journal, snapshots))).toEqual(["price.txt changed by file_tool"]);
  expect((await diff(journal, snapshots)).patch).toContain("-price: 1\n+price: 3\n");
  expect(changes(await undo(journal, snapshots))).toEqual(["price.txt changed by file_tool"]);
  expect(changes(await undoSpan(journal, snapshots))).toEqual(["done.txt added by file_tool"]);
  expect(changes(await undo(journal, snapshots))).toEqual([]);
  expect(changes(await undo(journal, snapshots))).toEqual([
    "link added by other",
    "local.txt changed by file_tool",
    "old.sh deleted by other",
    "price.txt changed by file_tool",
  ]);
  expect(filesIn(root)).toEqual({
    ".gitignore": "100644 local.txt\n",
    "local.txt": "100644 mine\n",
    "logo.png": `100644 ${Buffer.from(PNG, "base64").toString("latin1")}`,
    "old.sh": "100750 old\n",
    "price.txt": "100644 price: 1\n",
  });
  expect(changes(await undo(journal, snapshots))).toEqual([expect.stringContaining("git is not installed")]);
  journal.close();
});
