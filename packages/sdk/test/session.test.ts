import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { FAILURES, prefixBreaks } from "@pi2/testkit";
import { describe, expect, test } from "vitest";
import { call, collect, needs } from "#test-support";
import { CONFIG, LAB, setUp } from "./harness.ts";

describe("instructions", () => {
  test("come one a folder, from the user's own down to the working folder, and are announced", async () => {
    const files = {
      ...LAB,
      ".config/pi2/AGENTS.md": "Mine.",
      "AGENTS.md": "Above the workspace.",
      "app/AGENTS.md": "\uFEFFRoot\r\nrule.\r\n",
      "app/CLAUDE.md": "Shadowed.",
      "app/pkg/.pi/AGENTS.md": "Package.",
      "app/pkg/src/pi.md": "Source.",
    };
    const { open, sent, notices, home } = await setUp(["ok"], files);
    await (await open({ cwd: "app/pkg/src" })).say();
    const quoted = [...sent().messages[0].content.matchAll(/">\n([^<]*)\n<\//g)].map((match) => match[1]);
    expect(quoted).toEqual(["Mine.", "Root\nrule.", "Package.", "Source."]);
    expect(notices()).toEqual([
      `Instructions: ${home}/.config/pi2/AGENTS.md`,
      "Instructions: ../../AGENTS.md",
      expect.stringMatching(/^Not used: .*CLAUDE.md, since .*AGENTS.md comes first/),
      "Instructions: ../.pi/AGENTS.md",
      "Instructions: pi.md",
    ]);
  });

  test("of a deeper folder come with the first result that touches it, and never again", async () => {
    const read = call("read_file", { path: "lib/a.txt" });
    const files = { ...LAB, "app/AGENTS.md": "Root rule.", "app/lib/AGENTS.md": "Deep rule.", "app/lib/a.txt": "a" };
    const { open, sent, server } = await setUp([read, read, "ok", read, "ok"], files);
    await (await open()).say();
    await (await open({ continue: true })).say();
    expect(JSON.stringify(sent()).match(/(Root|Deep) rule/g)).toEqual(["Root rule", "Deep rule"]);
    expect(sent().messages[3].content).toContain("Deep rule.");
    expect(prefixBreaks(server.requests)).toBe(0);
  });

  test("cannot be a link to a secret, and are clipped when huge", async () => {
    const files = { ...LAB, "app/.env": "DB=secret", "app/sub/AGENTS.md": "é".repeat(99_000) };
    const { open, sent, notices, home } = await setUp(["ok"], files);
    symlinkSync(".env", join(home, "app/AGENTS.md"));
    await (await open({ cwd: "app/sub" })).say();
    expect(sent().messages[0].content).not.toMatch(/secret|\uFFFD/);
    expect(notices()).toEqual([
      expect.stringContaining("were not used"),
      "Instructions: AGENTS.md (only its first 64 KB)",
    ]);
  });
});

describe("continuing", () => {
  test("brings back the choices but not the mode, and an option beats them", async () => {
    const { open, server, sent } = await setUp(["a", "b", "c"], { [CONFIG]: "model: configured" });
    await (
      await open({ endpoint: server.url, model: "first", appendSystem: "Be terse.", tools: ["grep"], mode: "yolo" })
    ).say();
    const second = await open({ continue: true });
    await second.say();
    expect(await second.execute({ type: "state" })).toMatchObject({
      model: "first",
      mode: "normal",
      tools: ["grep"],
      turn: 2,
      // The fifth tells the model of its new mode.
      messages: 5,
    });
    expect(prefixBreaks(server.requests)).toBe(0);
    await (await open({ continue: true, model: "second" })).say();
    expect([sent().model, sent().messages.length]).toEqual(["second", 6]);
  });

  test("contacts no server that only the file names, and stores no query", async () => {
    const theirs = await setUp(["a", "b"]);
    const session = await theirs.open({ endpoint: theirs.server.url });
    await session.say();
    await session.close();
    await expect((await setUp([], LAB)).open({ resume: session.file })).rejects.toThrow(
      `used the server ${theirs.server.url}`,
    );
    const withToken = await theirs.open({ endpoint: `${theirs.server.url}?key=a-secret-token` });
    await withToken.say();
    expect([theirs.server.requests[1].path, readFileSync(withToken.file, "utf8").includes("a-secret")]).toEqual([
      "/v1/chat/completions?key=a-secret-token",
      false,
    ]);
  });

  test("with no session is an error, not a silent fresh start", async () => {
    await expect((await setUp([], LAB)).open({ continue: true })).rejects.toThrow("has no session to continue");
  });
});

describe("keys", () => {
  const env = {
    ANTHROPIC_API_KEY: "sk-ant-secret-1",
    DEEPSEEK_API_KEY: "sk-deep-secret-2",
    COPY: "sk-ant-secret-1",
    OTHER: "fine",
  };

  test("reach neither commands, the model, the events nor the log", async (context) => {
    needs(context, "bash");
    const files = {
      [CONFIG]: `${LAB[CONFIG]}bash: { passEnv: [DEEPSEEK_API_KEY] }`,
      "app/notes.txt": "key: sk-ant-secret-1",
    };
    const script = [call("bash", { command: "env" }), call("read_file", { path: "notes.txt" }), call("leak"), "ok"];
    const leak = { name: "leak", description: "", parameters: {}, execute: () => "\x1b[31msk-ant-secret-1" };
    const { open, sent, events } = await setUp(script, files);
    const session = await open({ env, mode: "yolo", extraTools: [leak] });
    await session.say("my key is sk-ant-secret-1");
    const [commandEnv, notes, leaked] = sent()
      .messages.filter(({ role }) => role === "tool")
      .map(({ content }) => content);
    expect(commandEnv).toMatch(/^OTHER=fine$/m);
    expect(commandEnv).toMatch(/^DEEPSEEK_API_KEY=\[REDACTED/m);
    expect(commandEnv).not.toMatch(/ANTHROPIC|COPY/);
    expect([notes, leaked]).toEqual([
      expect.stringContaining("key: [REDACTED:ANTHROPIC_API_KEY]"),
      "[REDACTED:ANTHROPIC_API_KEY]",
    ]);
    expect(JSON.stringify([sent(), events]) + readFileSync(session.file, "utf8")).not.toContain("-secret-");
  });

  test("that are refused are named by their source", async () => {
    const { open, server } = await setUp([{ error: FAILURES["anthropic.auth"] }]);
    const { reason } = await (await open({ env, provider: "anthropic", endpoint: server.origin })).say();
    expect(reason).toMatch(/^anthropic: .*401.*\nCheck the key in ANTHROPIC_API_KEY\.$/);
  });
});

test("a question goes to the prompter and out as an event, and the reason for a no to the model", async () => {
  const write = (path) => call("write_file", { path, content: "x" });
  const answers = [{ decision: "no-reason", reason: "Use b." }, { decision: "yes" }];
  const { open, home, sent, events } = await setUp([write("a"), write("b"), "ok"], LAB);
  const { denied } = await (
    await open({ mode: "strict", prompter: { permission: async () => answers.shift() } })
  ).say();
  expect(["a", "b"].map((name) => existsSync(join(home, "app", name)))).toEqual([false, true]);
  expect([denied.length, sent().messages[3].content]).toEqual([1, expect.stringContaining("Use b.")]);
  expect(events.filter(({ type }) => type === "permission_request")).toMatchObject([
    { permission_id: "1", tool: "write_file", input: { path: "a" } },
    { permission_id: "2" },
  ]);
});

test("the same long output again and again is a repeat too", async (context) => {
  needs(context, "bash", "seq");
  const { open } = await setUp(Array(12).fill(call("bash", { command: "seq 50000" })), LAB);
  expect((await (await open({ mode: "yolo" })).say()).outcome).toBe("stuck");
});

describe("commands", () => {
  test("change the model and the provider in mid-conversation", async () => {
    const files = { [CONFIG]: `${LAB[CONFIG]}  other: { wire: messages, baseUrl: $URL, model: big }` };
    const { open, server } = await setUp(
      [{ thinking: "Hm.", ...call("glob", { pattern: "*" }) }, "a", "b", "c"],
      files,
    );
    const session = await open();
    await session.say();
    expect(await session.execute({ type: "set_model", model: "small" })).toEqual({
      type: "ok",
      for: "set_model",
      model: "small",
    });
    await session.say();
    await session.execute({ type: "set_provider", name: "Other" });
    await session.say();
    expect(server.requests.map(({ wire, body }) => `${wire} ${body.model}`).slice(1)).toEqual([
      "chat mock",
      "chat small",
      "messages big",
    ]);
  });

  test("steer and abort a running turn, which keeps out a second prompt", async () => {
    const hang = { text: "x".repeat(99), breakAfter: { frames: 3, how: "hang" } };
    const session = await (await setUp([hang], LAB)).open();
    const answers = [];
    for await (const event of session.prompt("go")) {
      if (event.type === "turn_complete") answers.push(event.outcome);
      if (event.type !== "delta" || answers.length > 0) continue;
      await expect(session.say()).rejects.toThrow("A turn is running");
      await session.execute({ type: "steer", text: "wait" });
      answers.push((await session.execute({ type: "abort" })).queued);
    }
    expect(answers).toEqual([["wait"], "aborted"]);
  });

  test.each(["steer", "follow_up"])("take back a %s whose attachment is still being saved", async (type) => {
    const session = await (await setUp([], LAB)).open();
    const sent = session.execute({ type, text: "look", attachments: [{ name: "a.txt", data: btoa("text") }] });
    const missing = expect(session.execute({ type, text: "lost", files: ["absent.txt"] })).rejects.toThrow(
      "absent.txt",
    );
    expect((await session.execute({ type: "take_back" })).queued).toEqual(["look"]);
    await Promise.all([sent, missing]);
  });

  test("start a new session, keeping the old", async () => {
    const session = await (await setUp(["a", "b"], LAB)).open();
    await collect(session.prompt("one"));
    const old = session.file;
    await session.execute({ type: "new_session" });
    await session.say("two");
    expect((await session.execute({ type: "history" })).messages).toEqual([
      { role: "user", text: "two" },
      { role: "assistant", text: "b" },
    ]);
    expect(readFileSync(old, "utf8")).toMatch(/^(?![\s\S]*"two")[\s\S]*"one"/);
  });

  test.each([
    [{ type: "stat" }, 'Did you mean "state"?'],
    [{ type: "set_mode", mode: "wild" }, "set_mode: mode must be one of"],
    [{ type: "set_provider", name: "nope" }, "Unknown provider"],
    [{ type: "prompt" }, "prompt: text is missing"],
    [{ type: "prompt", text: " " }, "The prompt is empty"],
  ])("refuse %j, and change nothing", async (command, message) => {
    const session = await (await setUp([], LAB)).open();
    const before = await session.execute({ type: "state" });
    await expect(session.execute(command)).rejects.toThrow(message);
    expect(await session.execute({ type: "state" })).toEqual(before);
  });
});
