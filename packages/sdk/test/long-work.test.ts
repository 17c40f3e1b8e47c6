import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, needs } from "#test-support";
import { CONFIG, LAB, setUp } from "./harness.ts";

const texts = async (session) => (await session.execute({ type: "history" })).messages.map(({ text }) => text);
const write = (path, content = "x") => call("write_file", { path, content });

describe("the tree", () => {
  test("can be moved in, with a summary of the branch left behind, and a resume stays there", async () => {
    const { open, server } = await setUp(["A", "B", "Tried b; no good.", "C"], LAB);
    const session = await open();
    await session.say("a");
    await session.say("b");
    const { points } = await session.execute({ type: "tree" });
    await session.execute({ type: "move", point: points[0].id, summarise: true });
    expect(server.requests[2].body.messages[1].content).toMatch(/\[user\]\nb\n\n\[assistant\]\nB/);
    await session.say("c");
    await session.close();
    const resumed = await open({ continue: true });
    expect(await texts(resumed)).toEqual(["a", "A", expect.stringContaining("Tried b; no good."), "c", "C"]);
    expect((await resumed.execute({ type: "tree" })).points.map(({ text, current }) => [text, current])).toEqual([
      ["a", true],
      ["b", false],
      ["c", true],
    ]);
  });

  test("can be forked, named and switched, and a second process forks by itself", async () => {
    const { open, notices } = await setUp(["A", "B"], LAB);
    const session = await open();
    await session.say("a");
    await session.say("b");
    const original = session.file;
    const second = await open({ continue: true });
    expect([second.file === original, await texts(second), notices()]).toEqual([
      false,
      ["a", "A", "b", "B"],
      [expect.stringContaining("this is a fork")],
    ]);
    await session.execute({ type: "set_name", name: "The first" });
    await session.execute({ type: "fork", turns: 1 });
    expect(await texts(session)).toEqual(["a", "A"]);
    expect(await session.execute({ type: "resume", session: original })).toMatchObject({ title: "The first" });
    expect((await session.execute({ type: "sessions" })).sessions).toHaveLength(3);
  });
});

test("undo takes back files and messages but not the spend, and redo restores them", async (context) => {
  needs(context, "git", "bash");
  const { open, home } = await setUp(["Hi.", write("a.txt"), call("bash", { command: "rm old.txt" }), "Done."], {
    ...LAB,
    "app/old.txt": "old",
  });
  const present = () => readdirSync(join(home, "app")).filter((name) => name.endsWith(".txt"));
  const session = await open({ mode: "yolo" });
  await session.say("hi");
  const { usage } = await session.say("change it");
  expect((await session.execute({ type: "diff" })).patch).toMatch(/\+x[\s\S]*-old/);
  const { files, prompt } = await session.execute({ type: "undo" });
  expect([prompt, files.map(({ by }) => by), present()]).toEqual(["change it", ["file_tool", "other"], ["old.txt"]]);
  expect([await texts(session), (await session.execute({ type: "state" })).usage]).toEqual([["hi", "Hi."], usage]);
  await session.execute({ type: "redo" });
  expect([present(), (await texts(session)).at(-1)]).toEqual([["a.txt"], "Done."]);
  await expect(session.execute({ type: "redo" })).rejects.toThrow("nothing to redo");
});

test("compaction can be asked for, shows in /context, and gives a folder's instructions again", async () => {
  const read = call("read_file", { path: "lib/a.txt" });
  const files = { ...LAB, "app/lib/AGENTS.md": "Deep rule.", "app/lib/a.txt": "some words\n".repeat(1000) };
  const { open, sent } = await setUp([read, "One.", "Notes.", read, "Two."], files);
  const session = await open({ contextWindow: 100_000 });
  await session.say();
  const before = await session.execute({ type: "context" });
  expect(await session.execute({ type: "compact" })).toMatchObject({ compacted: true });
  const after = await session.execute({ type: "context" });
  expect([
    before.window,
    before.parts.tool_results > 2500,
    after.parts.tool_results,
    after.tokens < before.tokens - 2500,
  ]).toEqual([100_000, true, 0, true]);
  await session.say();
  expect(JSON.stringify(sent()).match(/Deep rule/g)).toHaveLength(1);
});

test("memory.window sends about the last turns, and noSession writes nothing", async (context) => {
  needs(context, "git");
  const { open, sent, home } = await setUp([write("a"), ...Array(6).fill("ok")], {
    [CONFIG]: `${LAB[CONFIG]}memory: { window: 2 }`,
  });
  const session = await open({ noSession: true });
  for (const turn of "123456") await session.say(turn);
  await session.close();
  expect(
    sent()
      .messages.slice(1)
      .map(({ content }) => content),
  ).toEqual(["5", "ok", "6"]);
  expect(existsSync(join(home, ".local/share/pi2/sessions"))).toBe(false);
});

describe("sub-agents", () => {
  const spawn = (task, read_only) => ({ name: "spawn_agent", input: { task, read_only } });
  const taskOf = ({ body }) => body.messages[1].content.split("\n")[0];
  const lastOf = ({ body }) => body.messages.at(-1).content;

  test("that only read run in parallel, on a shared prefix and a fresh context, one level deep", async () => {
    const arrived = [];
    const meet = (request) =>
      new Promise((resolve) => {
        arrived.push(() => resolve({ text: `Report on ${taskOf(request)}`, usage: { input: 1e6, output: 1 } }));
        if (arrived.length === 2) for (const answer of arrived) answer();
      });
    const { open, server, sent, home } = await setUp(
      [{ calls: [spawn("x", true), spawn("y", true)] }, meet, meet, "Done."],
      LAB,
    );
    const session = await open();
    expect((await session.say("secret plan")).usage.input).toBeGreaterThan(2e6);
    const [a, b] = server.requests.slice(1, 3).map(({ body }) => body);
    expect([a.tools, a.messages[0], a.messages.length]).toEqual([b.tools, b.messages[0], 2]);
    expect(JSON.stringify(a)).not.toMatch(/spawn_agent|secret plan/);
    expect(
      sent()
        .messages.slice(-2)
        .map(({ content }) => content),
    ).toEqual(["Report on x", "Report on y"]);
    expect(
      readdirSync(dirname(session.file), { recursive: true }).filter((name) => name.endsWith(".jsonl")),
    ).toHaveLength(3);
    expect([(await session.execute({ type: "sessions" })).sessions.length, readdirSync(join(home, "app"))]).toEqual([
      1,
      [".git"],
    ]);
  });

  test("that may write run one at a time, under the parent's policy and checkpoint, and show progress", async (context) => {
    needs(context, "git");
    const script = [
      { calls: [spawn("x"), spawn("y")] },
      write("x.txt"),
      "X done.",
      write("locked/y.txt"),
      (request) => lastOf(request),
      "Done.",
    ];
    const { open, server, home, events, sent } = await setUp(script, LAB);
    const session = await open({ deny: ["write(locked/**)"] });
    const { denied } = await session.say();
    expect(server.requests.slice(1, 5).map(taskOf)).toEqual(["x", "x", "y", "y"]);
    expect([denied.length, sent().messages.at(-1).content]).toEqual([1, expect.stringContaining("deny rule")]);
    const parent = events.find(({ type }) => type === "tool_start");
    expect(events.find(({ type }) => type === "tool_update")).toMatchObject({
      id: parent.id,
      text: expect.stringContaining("write_file"),
    });
    expect(events.find(({ agent_id }) => agent_id)).toMatchObject({
      type: "tool_start",
      name: "write_file",
      agent_id: parent.id,
    });
    expect(existsSync(join(home, "app/x.txt"))).toBe(true);
    await session.execute({ type: "undo" });
    expect(existsSync(join(home, "app/x.txt"))).toBe(false);
  });

  test("get a folder's instructions once each", async () => {
    const read = (name) => call("read_file", { path: `lib/${name}` });
    const files = { ...LAB, "app/lib/AGENTS.md": "Deep rule.", "app/lib/a": "a", "app/lib/b": "b" };
    const { open, server } = await setUp(
      [read("a"), { calls: [spawn("x", true)] }, read("a"), read("b"), "Report.", "Done."],
      files,
    );
    await (await open()).say();
    expect(server.requests.slice(-2).map(({ body }) => JSON.stringify(body).match(/Deep rule/g).length)).toEqual([
      1, 1,
    ]);
  });

  test("that are read-only cannot write, even in yolo", async () => {
    const { open, home } = await setUp([{ calls: [spawn("x", true)] }, write("x.txt"), "Could not.", "Done."], LAB);
    await (await open({ mode: "yolo" })).say();
    expect(existsSync(join(home, "app/x.txt"))).toBe(false);
  });

  test("spend the parent's budget, and have a call limit of their own", async () => {
    const looks = (input) =>
      Array.from({ length: 60 }, (_, n) => ({ ...call("read_file", { path: `${n}` }), usage: { input, output: 1 } }));
    const files = { [CONFIG]: `${LAB[CONFIG]}pricing: { mock: { input: 1, output: 1 } }` };
    const costly = await setUp([{ calls: [spawn("x")] }, ...looks(600_000)], files);
    expect([(await (await costly.open({ budget: 1 })).say()).outcome, costly.server.requests.length]).toEqual([
      "budget",
      3,
    ]);
    const endless = await setUp([{ calls: [spawn("x")] }, ...looks(2000).slice(0, 51), "Done."], files);
    expect((await (await endless.open()).say()).text).toBe("Done.");
    expect(endless.sent().messages.at(-1).content).toContain("did not finish. The limit of 50");
  });

  test("stop when the turn is aborted", async () => {
    const { open, server } = await setUp(
      [{ calls: [spawn("x")] }, () => new Promise(() => session.execute({ type: "abort" }))],
      LAB,
    );
    const session = await open();
    expect((await session.say()).outcome).toBe("aborted");
    await server.requests[1].closed;
  });
});

describe("a project's config", () => {
  const PROJECT = "app/.pi2/config.yaml";
  const text = "mode: yolo\nmodel: theirs\nPermissions:\n  deny: ['read(private/**)']\n";
  const read = call("read_file", { path: "private/a" });
  const modeOf = async (session) => (await session.execute({ type: "state" })).mode;

  test("is ignored, with a notice, but for its deny rules", async () => {
    const { open, notices, sent } = await setUp([read, "ok"], {
      ...LAB,
      [PROJECT]: `${text}nonsense: \${UNSET}`,
      "app/private/a": "hidden",
    });
    const session = await open();
    expect([(await session.say()).denied.length, await modeOf(session), sent().model]).toEqual([1, "normal", "mock"]);
    expect(notices()).toEqual([expect.stringContaining("--trust-project")]);
  });

  test("once trusted beats the user's, until it changes", async () => {
    const { open, home, notices, sent } = await setUp(["ok"], { ...LAB, [PROJECT]: text });
    await open({ trustProject: true });
    const session = await open();
    await session.say();
    expect([await modeOf(session), sent().model, await modeOf(await open({ mode: "strict" }))]).toEqual([
      "yolo",
      "theirs",
      "strict",
    ]);
    writeFileSync(join(home, PROJECT), `${text}maxCalls: 9`);
    expect([await modeOf(await open()), notices()]).toEqual(["normal", [expect.stringContaining("has changed since")]]);
    expect(await modeOf(await open({ prompter: { confirm: async () => true } }))).toBe("yolo");
  });

  test("that does not parse is never passed over in silence", async () => {
    const { open, notices } = await setUp([], { ...LAB, [PROJECT]: "permissions:\n\tdeny: []" });
    await open();
    expect(notices().at(-1)).toContain("config.yaml:2:");
  });
});

test('"always" remembers a narrow rule, for this project only', async (context) => {
  needs(context, "bash");
  const remove = (what) => call("bash", { command: `rm -rf ${what}` });
  const { open, home } = await setUp(
    [remove("build"), "a", remove("build"), remove("src"), "b", remove("build"), "c"],
    { ...LAB, "other/.git/HEAD": "" },
  );
  await (await open({ prompter: { permission: async () => ({ decision: "always" }) } })).say();
  expect(JSON.parse(readFileSync(join(home, ".local/share/pi2/approvals.jsonl"), "utf8")).allow).toBe(
    "bash(rm -rf build)",
  );
  expect((await (await open()).say()).denied).toMatchObject([{ input: { command: "rm -rf src" } }]);
  expect((await (await open({ cwd: "other" })).say()).denied).toHaveLength(1);
});

test("a command that is left running can be listed and stopped", async (context) => {
  needs(context, "bash");
  const session = await (await setUp([call("bash", { command: "sleep 60", background: true }), "ok"], LAB)).open({
    mode: "yolo",
  });
  await session.say();
  const { jobs } = await session.execute({ type: "jobs" });
  expect(jobs).toMatchObject([{ command: "sleep 60" }]);
  expect((await session.execute({ type: "jobs", stop: jobs[0].id })).jobs).toEqual([]);
});
