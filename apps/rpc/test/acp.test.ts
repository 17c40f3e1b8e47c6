import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { atOnce, call, PNG } from "#test-support";
import { isAlive, program, remote } from "../../../packages/extensions/test/mcp-support.ts";
import { pdf } from "../../../packages/tools/test/samples.ts";
import { fenced } from "../src/acp/content.ts";
import { serveAcp } from "../src/acp/index.ts";
import { editor, text } from "./editor.ts";
import { eventsOf, held, lines, setUp, storedSessions, until } from "./harness.ts";

const touch = (name) => call("bash", { command: `touch ${name}` });
const shown = (words) => [{ type: "content", content: text(expect.stringContaining(words)) }];

test("a turn streams its thoughts, text and calls, each call of the kind that its effects say", async () => {
  const calls = [
    { name: "read_file", input: { path: "a.txt" } },
    { name: "grep", input: { pattern: "hi" } },
    { name: "read_file", input: { path: "missing" } },
    { name: "bash", input: { command: "echo early; until [ -f seen ]; do sleep 0.02; done; echo late" } },
  ];
  const rig = await setUp([{ thinking: "Look first.", calls }, "It says hi."], { "app/a.txt": "hi\n" });
  const zed = await editor(rig, { args: ["--mode", "yolo", "--context-window", "50000", "--trace"] });
  expect(zed.initialized).toMatchObject({ protocolVersion: 1, agentInfo: { name: "pi2" } });
  const { prompt, sessionId } = await zed.open();
  const turn = prompt("Read it");
  await until(() => JSON.stringify(zed.calls()[3]?.content ?? "").includes("early"));
  expect(zed.calls()[3].status).toBe("in_progress");
  writeFileSync(join(rig.cwd, "seen"), "");

  expect(await turn).toBe("end_turn");
  expect([zed.said("agent_thought_chunk"), zed.said()]).toEqual(["Look first.", "It says hi."]);
  expect(zed.calls()).toMatchObject([
    { kind: "read", title: "read_file a.txt", status: "completed", locations: [{ path: join(rig.cwd, "a.txt") }] },
    { kind: "search", status: "completed", content: shown("a.txt:1:hi") },
    { kind: "read", status: "failed" },
    { kind: "execute", title: calls[3].input.command, status: "completed", content: shown("early\nlate") },
  ]);
  expect(zed.of("usage_update").at(-1)).toMatchObject({ size: 50_000, used: expect.toSatisfy((used) => used > 0) });
  expect(await zed.hangUp()).toBe(0);
  expect((await rig.bare(["trace"])).stdout).toMatch(new RegExp(`Session ${sessionId}\n[^]*Read it[^]*grep · hi`));
});

test("mentions, attached files and images reach the model", async () => {
  const rig = await setUp(["Seen."]);
  const session = await (await editor(rig)).open();
  const uri = (name) => pathToFileURL(join(rig.cwd, name)).href;
  await session.prompt(
    "Compare ",
    { type: "resource_link", name: "a b.ts", uri: uri("a b.ts") },
    "with",
    { type: "resource", resource: { uri: `${uri("c.md")}#L2-3`, text: "```\nunsaved\n```" } },
    { type: "image", mimeType: "image/png", data: PNG },
    { type: "resource", resource: { uri: uri("d.pdf"), blob: pdf([["Terms"]]).toString("base64") } },
  );
  const [words, image, document] = rig.sent().messages.at(-1).content;
  const [a, c] = [join(rig.cwd, "a b.ts"), join(rig.cwd, "c.md#L2-3")];
  expect(words.text).toBe(`Compare ${a} with ${c} ${join(rig.cwd, "d.pdf")}\n\n${c}:\n${fenced("```\nunsaved\n```")}`);
  expect(fenced("```\nunsaved\n```")).toMatch(/^````\n.*\n````$/s);
  expect(image.image_url.url).toContain(PNG);
  expect(document.text).toContain("2\tTerms");
  await expect(session.prompt({ type: "audio", mimeType: "audio/wav", data: "AA==" })).rejects.toThrow("no audio");
});

test("each answer to a permission request takes effect, and a mode changes what is asked", async () => {
  const names = ["yes", "no", "dismissed", "unoffered", "always", "always"];
  const rig = await setUp([...names.map(touch), "Done.", touch("free"), "Done."]);
  const answers = ["yes", "no", undefined, "sure", "always"];
  const zed = await editor(rig, { choose: () => answers.shift() });
  const { prompt, sessionId, modes } = await zed.open();
  expect(modes.currentModeId).toBe("normal");
  await prompt("go");
  expect(zed.asked.map(({ toolCall }) => toolCall.toolCallId)).toEqual(
    zed
      .calls()
      .slice(0, 5)
      .map(({ toolCallId }) => toolCallId),
  );
  expect(zed.asked[0].options.map(({ optionId, kind }) => `${optionId} ${kind}`)).toEqual([
    "yes allow_once",
    "always allow_always",
    "confined allow_always",
    "no reject_once",
  ]);
  expect(zed.calls().map(({ status }) => status === "completed")).toEqual([true, false, false, false, true, true]);
  expect(names.filter((name) => existsSync(join(rig.cwd, name)))).toEqual(["yes", "always", "always"]);

  await expect(zed.agent.request("session/set_mode", { sessionId, modeId: "wild" })).rejects.toThrow("Unknown mode");
  await zed.agent.request("session/set_mode", { sessionId, modeId: "yolo" });
  const set = await zed.agent.request("session/set_config_option", { sessionId, configId: "reasoning", value: "high" });
  expect(set.configOptions.map(({ currentValue }) => currentValue)).toEqual(["yolo", "high"]);
  await prompt("again");
  expect([zed.asked.length, existsSync(join(rig.cwd, "free"))]).toEqual([5, true]);
});

test("/permissions adds a rule, and lists it", async () => {
  const zed = await editor(await setUp([touch("a"), "Done."]));
  const { prompt } = await zed.open();
  for (const line of ["/permissions allow bash(touch *)", "go", "/permissions"]) await prompt(line);
  expect([zed.asked, zed.said()]).toEqual([[], expect.stringContaining("1  allow  this project  bash(touch *)")]);
});

test("an edit is shown as diffs, when it is asked about and when it is done", async () => {
  const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => `${from + at}\n`).join("");
  const edits = [
    { old_string: "first", new_string: "@@ -1 +1 @@\n\n-- begun" },
    { old_string: "last\n", new_string: "" },
  ];
  const script = [
    call("edit_file", { path: "a.txt", edits }),
    call("write_file", { path: "b.txt", content: "new\n" }),
    "Done.",
  ];
  const rig = await setUp(script, { "app/a.txt": `first\n${numbers(1, 20)}last\n` });
  const zed = await editor(rig, { session: { mode: "strict" }, choose: () => "yes" });
  await (await zed.open()).prompt("go");
  const diff = (name, oldText, newText) => ({ type: "diff", path: join(rig.cwd, name), oldText, newText });
  const expected = [
    [
      diff("a.txt", `first\n${numbers(1, 3)}`, `${edits[0].new_string}\n${numbers(1, 3)}`),
      diff("a.txt", `${numbers(18, 20)}last\n`, numbers(18, 20)),
    ],
    [diff("b.txt", null, "new\n")],
  ];
  expect(zed.calls()).toMatchObject(expected.map((content) => ({ kind: "edit", status: "completed", content })));
  expect(zed.asked.map(({ toolCall }) => toolCall.content.slice(1))).toEqual(expected);
});

test("a cancellation ends a silent model, the prompts behind it and an open question, and no other session", async () => {
  const [silent, other] = [held(), held()];
  const rig = await setUp([silent.step, other.step, touch("a"), "Still here."]);
  const zed = await editor(rig, { choose: () => new Promise(() => {}) });
  const [one, two] = [await zed.open(), await zed.open()];
  const stopped = [one.prompt("first"), one.prompt("queued")];
  await silent.asked();
  const spared = two.prompt("other");
  await other.asked();
  await one.cancel();
  expect(await Promise.all(stopped)).toEqual(["cancelled", "cancelled"]);
  other.reply("Spared.");
  expect(await spared).toBe("end_turn");
  expect(new Set(zed.of("agent_message_chunk").map(({ of }) => of))).toEqual(new Set([two.sessionId]));

  const asking = one.prompt("ask");
  await until(() => zed.asked[0]);
  await one.cancel();
  expect(await asking).toBe("cancelled");
  expect([zed.asked[0].signal.aborted, zed.calls()[0].status]).toEqual([true, "failed"]);
  expect(await one.prompt("and now")).toBe("end_turn");
  expect(existsSync(join(rig.cwd, "a"))).toBe(false);
});

test("a session is listed, loaded with its history, continued by the command, and deleted", async () => {
  const read = { calls: [{ name: "read_file", input: { path: "a.txt" }, id: "call_1" }] };
  const rig = await setUp([{ thinking: "Hm.", ...read }, read, "It says hi.", "Yes.", "Sure."], { "app/a.txt": "hi" });
  const first = await editor(rig);
  const { sessionId, prompt } = await first.open();
  await prompt("Read it");
  await first.hangUp();

  const zed = await editor(rig);
  const list = async () => (await zed.agent.request("session/list", { cwd: rig.cwd })).sessions;
  expect(await list()).toMatchObject([{ sessionId, cwd: rig.cwd, title: "Read it" }]);
  await expect(zed.open({ sessionId: "../other" }, "session/load")).rejects.toMatchObject({ code: -32002 });
  await zed.open({ sessionId }, "session/load");
  expect([zed.said("user_message_chunk"), zed.said("agent_thought_chunk"), zed.said()]).toEqual([
    "Read it",
    "Hm.",
    "It says hi.",
  ]);
  const asShown = ({ calls }) => calls().map(({ toolCallId: _, ...call }) => call);
  expect(asShown(zed)).toEqual(asShown(first));
  expect(new Set(zed.calls().map(({ toolCallId }) => toolCallId)).size).toBe(2);

  await (await zed.open({ sessionId }, "session/resume")).prompt("Sure?");
  expect(zed.said()).toBe("It says hi.Yes.");
  await zed.agent.request("session/close", { sessionId });
  await rig.pi2(["-c", "-p", "Really?"]);
  expect(rig.sent().messages.filter(({ role }) => role === "user")).toHaveLength(3);
  expect(storedSessions(rig.home)).toHaveLength(1);
  await zed.agent.request("session/delete", { sessionId });
  expect(await list()).toEqual([]);
});

test("a loaded session shows its images, and how its turns and goals ended", async () => {
  const script = ["A dot.", atOnce({ status: 400, body: "No such thing." }), touch("made"), "Made."];
  const rig = await setUp(script);
  const first = await editor(rig);
  const { sessionId, prompt } = await first.open();
  const image = { type: "image", mimeType: "image/png", data: PNG };
  await prompt("Look", image);
  await expect(prompt("Look")).rejects.toThrow("No such thing.");
  await first.hangUp();
  await rig.pi2(["-c", "--goal", "Make it", "--until", "test -f made", "--mode", "yolo"]);

  const zed = await editor(rig);
  await zed.open({ sessionId }, "session/load");
  const prompts = zed.of("user_message_chunk").map(({ content }) => content);
  expect(prompts.slice(0, 3)).toEqual([text("Look"), image, text("Look")]);
  expect(zed.said()).toMatch(/^A dot\.\s+> .*No such thing\..*Made\.```\n.*test -f made/s);
});

test("a failure, a retry and a limit are each told in words", async () => {
  const broken = { text: "Half a reply", breakAfter: { frames: 2, how: "eof" } };
  const refusal = atOnce({ status: 400, body: "No such thing." });
  const reading = call("glob", { pattern: "*" });
  const script = [refusal, broken, "Whole.", reading, reading, "Out of calls."];
  const rig = await setUp(script, { "app/.pi2/config.yaml": "mode: yolo" });
  const zed = await editor(rig, { session: { maxCalls: 1 }, clientCapabilities: { session: { notices: {} } } });
  await expect(zed.open({ cwd: "app" })).rejects.toThrow("not an absolute path");
  await expect(zed.open({ cwd: join(rig.home, "gone") })).rejects.toThrow("There is no folder");
  const { prompt } = await zed.open();
  await expect(prompt("one")).rejects.toThrow("No such thing.");
  expect(await prompt("two")).toBe("end_turn");
  expect(await prompt("three")).toBe("max_turn_requests");
  expect(zed.of("notice").map(({ title }) => title)).toEqual(
    [/not trusted/, /broke off/, /^Trying again/, /limit of 1/].map((words) => expect.stringMatching(words)),
  );
  expect(zed.said()).not.toContain("Trying again");
});

test("slash commands are offered and run, and a path is still a prompt", async () => {
  const files = { ".config/pi2/prompts/review.md": "Review $ARGUMENTS closely." };
  const rig = await setUp(["Fine.", call("write_file", { path: "made", content: "" }), "Made."], files);
  const zed = await editor(rig);
  const { prompt } = await zed.open();
  const { availableCommands } = await until(() => zed.of("available_commands_update")[0]);
  expect(availableCommands.map(({ name }) => name)).toEqual(expect.arrayContaining(["model", "undo", "review"]));
  await prompt("/Model other");
  await prompt("/review a.ts");
  expect(rig.sent()).toMatchObject({ model: "other", messages: [{}, { content: "Review a.ts closely." }] });
  await prompt("/var/log shows a crash");
  expect(existsSync(join(rig.cwd, "made"))).toBe(true);
  await prompt("/undo");
  expect(existsSync(join(rig.cwd, "made"))).toBe(false);
});

test("/plan asks the editor, and keeps its picker of modes current", async () => {
  const write = call("write_file", { path: "made", content: "" });
  const rig = await setUp([write, "The plan.", write, "Made."]);
  const choose = ({ options }) => {
    expect(existsSync(join(rig.cwd, "made"))).toBe(false);
    return options.find(({ name }) => name === "Go on in mode normal").optionId;
  };
  const zed = await editor(rig, { choose });
  await (await zed.open()).prompt("/plan Make it");
  expect(zed.of("current_mode_update").map(({ currentModeId }) => currentModeId)).toEqual(["read-only", "normal"]);
  expect(existsSync(join(rig.cwd, "made"))).toBe(true);
});

test("an editor gets every slash command that it has no control for, and the others are prompts", async () => {
  const rig = await setUp([call("write_file", { path: "made", content: "new\n" }), "Made."]);
  const zed = await editor(rig);
  const { prompt } = await zed.open();
  const { availableCommands } = await until(() => zed.of("available_commands_update")[0]);
  const names = availableCommands.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["provider", "permissions", "compact", "redo", "cost", "escalate"]));
  for (const name of ["mode", "new", "tree", "goal", "copy", "quit"]) expect(names).not.toContain(name);
  await prompt("/new file, please");
  expect(rig.sent().messages[1].content).toBe("/new file, please");
  await prompt("/diff");
  expect(zed.said()).toMatch(/```diff\n[^`]*\+new\n```$/);
});

test("an added folder is part of the workspace", async () => {
  const rig = await setUp([call("write_file", { path: "../lib/a", content: "" }), "Done."]);
  mkdirSync(join(rig.home, "lib"));
  const zed = await editor(rig);
  await (await zed.open({ additionalDirectories: [join(rig.home, "lib")] })).prompt("go");
  expect([zed.asked, existsSync(join(rig.home, "lib/a"))]).toEqual([[], true]);
});

test("an editor that hangs up in mid-command leaves a valid session", async () => {
  const rig = await setUp([call("bash", { command: "touch begun; sleep 60" }), "Resumed."]);
  const zed = await editor(rig, { args: ["--mode", "yolo"] });
  (await zed.open()).prompt("go").catch(() => {});
  await until(() => existsSync(join(rig.cwd, "begun")));
  expect(await zed.hangUp()).toBe(0);
  expect(await rig.pi2(["-c", "-p", "and?"])).toMatchObject({ code: 0, stdout: "Resumed.\n" });
  expect(rig.sent().messages.at(-2).content).toContain("Interrupted");
});

test("a bad line is answered, and so is the next", async () => {
  const { pi2 } = await setUp();
  const initialize = { jsonrpc: "2.0", id: "a\u2028b", method: "initialize", params: { protocolVersion: 1 } };
  const { stdout, code } = await pi2(["--acp"], {
    input: lines("{", "x".repeat(33 * 2 ** 20), "[]", "[".repeat(65) + "]".repeat(65), initialize),
  });
  expect(eventsOf(stdout).map(({ id, error }) => error?.code ?? id)).toEqual([
    -32700,
    -32600,
    -32600,
    -32600,
    "a\u2028b",
  ]);
  expect([code, stdout.includes("\u2028")]).toEqual([0, false]);
});

test("the editor's MCP servers get their environment and headers, and end with the session", async () => {
  const web = await remote({ tools: ["lookup"] });
  const rig = await setUp([call("mcp__local__process"), call("mcp__web__lookup", { word: "a" }), "Done."]);
  const zed = await editor(rig, { session: { mode: "yolo" } });
  const { command, args } = program();
  const { prompt, sessionId } = await zed.open({
    mcpServers: [
      {
        name: "local",
        command,
        args,
        env: [
          { name: "FIXTURE", value: "{}" },
          { name: "WORD", value: "${as is}" },
        ],
      },
      { type: "http", name: "web", url: web.url, headers: [{ name: "x-team", value: "blue" }] },
    ],
  });
  await until(async () => {
    await prompt("/mcp");
    return zed.of("agent_message_chunk").at(-1).content.text.match(/ready/g)?.length === 2;
  });
  await prompt("go");
  const [local, looked] = rig.sent().messages.filter(({ role }) => role === "tool");
  const { pid, env } = JSON.parse(local.content);
  expect([env.WORD, looked.content, web.requests[0].headers["x-team"]]).toEqual([
    "${as is}",
    'lookup got {"word":"a"}',
    "blue",
  ]);
  await zed.agent.request("session/close", { sessionId });
  await until(() => !isAlive(pid));
  await expect(prompt("again")).rejects.toMatchObject({ code: -32002 });
});

test("an editor that is behind holds the model's stream back, and then gets all of it", async () => {
  const reply = "0123456789".repeat(100_000);
  const { server, cwd, env } = await setUp([{ text: reply, chunk: 500 }]);
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: "utf8" })];
  const acp = serveAcp({ input, output, version: "0", session: { endpoint: server.url, env } });
  const ask = (id, method, params) => input.write(lines({ jsonrpc: "2.0", id, method, params }));
  let heard = "";
  const answerTo = (id) =>
    until(() => {
      heard += output.read() ?? "";
      return heard.includes(`"id":${id},"result"`) && eventsOf(heard).find((message) => message.id === id).result;
    });
  ask(1, "initialize", { protocolVersion: 1 });
  await answerTo(1);
  ask(2, "session/new", { cwd, mcpServers: [] });
  ask(3, "session/prompt", { sessionId: (await answerTo(2)).sessionId, prompt: [text("go")] });

  await until(() => output.writableNeedDrain);
  // Time in which it must not go on. A slower machine only makes that easier.
  await sleep(300);
  expect(output.writableLength).toBeLessThan(300_000);
  expect(await answerTo(3)).toEqual({ stopReason: "end_turn" });
  expect(
    eventsOf(heard)
      .map(({ params }) => params?.update.content?.text ?? "")
      .join("") === reply,
  ).toBe(true);
  input.end();
  await acp.finished;
});

test("an editor's MCP server is used, with its headers, and its call is asked about", { timeout: 90_000 }, async () => {
  const { url, requests } = await remote({ tools: ["find"] });
  // The handshake takes three requests, and the list a fourth.
  const onceListed = () => until(() => requests.length >= 4).then(() => call("mcp__Team_docs__find", { q: "x" }));
  const rig = await setUp([onceListed, "Found."]);
  const zed = await editor(rig, { choose: () => "yes" });
  const headers = [{ name: "X-Team", value: "core" }];
  await (await zed.open({ mcpServers: [{ type: "http", name: "Team docs", url, headers }] })).prompt("Look");
  expect(zed.asked).toHaveLength(1);
  expect(rig.sent().messages.at(-1).content).toBe('find got {"q":"x"}');
  expect(requests[0].headers["x-team"]).toBe("core");
});
