// What people bring from Claude Code, Codex and opencode.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { prefixBreaks } from "@pi2/testkit";
import { describe, expect, test } from "vitest";
import { call } from "#test-support";
import { CONFIG, LAB, setUp } from "./harness.ts";

const systemOf = (body) => body.messages[0].content;
const quotedIn = (body) => [...systemOf(body).matchAll(/<instructions from=".*">\n(.*)/g)].map((match) => match[1]);
const resultOf = (body) => body.messages.findLast(({ role }) => role === "tool").content;
const toolsOf = (body) => body.tools.map((tool) => tool.function.name);
const unused = (t) => t.notices().filter((line) => line.startsWith("Not used"));

async function started(files, options = {}, script = ["ok"]) {
  const t = await setUp(script, { ...LAB, ...files });
  await (await t.open(options)).say();
  return t;
}

describe("instructions", () => {
  test("come from every file that another agent would read", async () => {
    const t = await started({
      ".claude/CLAUDE.md": "Mine. @style.md",
      ".claude/style.md": "My style.",
      ".claude/rules/tone.md": "My rule.",
      "app/AGENTS.override.md": "Override.",
      "app/AGENTS.md": "Overridden.",
      "app/.claude/CLAUDE.md": "Hidden folder.",
      "app/claude.local.md": "Local.",
      "app/.claude/rules/tone.md": "Our rule.",
    });
    expect(quotedIn(t.sent())).toEqual([
      ...["Mine. @style.md", "My style.", "Override.", "Hidden folder.", "Local."],
      ...["My rule.", "Our rule."],
    ]);
    expect(unused(t)).toEqual([expect.stringMatching(/^Not used: AGENTS.md, since AGENTS.override.md comes first/)]);
  });

  test("import files from their own folder, once each, and not from code or for a mention", async () => {
    const t = await started({
      "app/AGENTS.md": "See @docs/rules.md, and (@README).\r\n`@a.md` me@a.md @types/node @docs\r\n```\r\n@a.md\r\n```",
      "app/CLAUDE.md": "@AGENTS.md and more",
      "app/docs/rules.md": "\ufeffRules. @../AGENTS.md **@my\\ notes.txt#top**",
      "app/docs/my notes.txt": "Notes.",
      "app/README": "Read me.",
      "app/a.md": "Unwanted.",
    });
    expect(quotedIn(t.sent()).map((text) => text.split(" ")[0])).toEqual([
      "See",
      "Rules.",
      "Read",
      "Notes.",
      "@AGENTS.md",
    ]);
    expect(unused(t)).toEqual([]);
  });

  test("import no secret, nothing denied and nothing outside, and say so", async () => {
    const t = await setUp(["ok"], {
      ...LAB,
      "app/CLAUDE.md": "@.env @.env.txt @link.md @../out.md @~/out.md @private/a.md @gone.md",
      "app/.env": "A=hush",
      "app/.env.txt": "A=hush",
      "app/private/a.md": "hush",
      "out.md": "hush",
    });
    symlinkSync(".env", join(t.home, "app/link.md"));
    await (await t.open({ deny: ["read(private/**)"] })).say();
    expect(systemOf(t.sent())).not.toContain("hush");
    expect(unused(t).map((line) => line.split(/[ ,]/)[2])).toEqual([
      ...[".env", ".env.txt", "link.md", join(t.home, "out.md"), "private/a.md", "gone.md"],
    ]);
  });

  test("in a deeper folder, and rules with paths, come once with the result that touches them", async () => {
    const reads = [".claude/CLAUDE.md", "lib/a.ts", "lib/a.ts"].map((path) => call("read_file", { path, limit: 1 }));
    const files = {
      "app/.claude/CLAUDE.md": "\nRoot rule.",
      "app/lib/CLAUDE.local.md": "@more.md",
      "app/lib/more.md": "Deep rule.",
      "app/lib/a.ts": "a",
      "app/.claude/rules/ts.md": '---\npaths:\n  - "lib/**/*.{ts,tsx}"\n---\nTyped rule.',
      "app/.claude/rules/go.md": "---\npaths: **/*.go, go.mod\n---\nOther rule.",
    };
    const t = await started(files, {}, [...reads, "ok"]);
    expect(systemOf(t.sent())).not.toContain("Typed");
    expect(JSON.stringify(t.sent()).match(/(Root|Deep|Typed|Other) rule/g)).toEqual([
      "Root rule",
      "Deep rule",
      "Typed rule",
    ]);
    expect(prefixBreaks(t.server.requests)).toBe(0);
  });
});

test("whatever is found and not used is named once, and not at the next start", async () => {
  const t = await setUp([], {
    ...LAB,
    "app/.cursorrules": "x",
    ".codex/config.toml": "",
    "app/.claude/commands/a.md": "---\nallowed-tools: Bash(git *)\nmodel: opus\n---\nState: !`git status`",
    "app/.claude/agents/more/b.md": "---\nname: b\n---\nAnother.",
    "app/.claude/agents/notes.md": "No front matter.",
    "app/.claude/agents/b.md": "---\nname: b\ntools: Read, WebSearch\nmemory: user\n---\nB.",
  });
  await (await t.open()).execute({ type: "reload" });
  await t.open();
  expect(t.notices()).toEqual([
    "Not used: allowed-tools, model, !`command`, in .claude/commands/a.md.",
    "Not used: .claude/agents/notes.md, for lack of a name or a description.",
    "Not used: .claude/agents/more/b.md, since an earlier file has the same name.",
    "Not used: memory, the tool WebSearch, in .claude/agents/b.md.",
    `Not used: ${t.home}/.codex/config.toml.`,
    "Not used: .cursorrules.",
  ]);
});

test("a command or a skill answers to its path, and has its placeholders filled", async () => {
  const variable = (name) => `\${${name}}`;
  const t = await setUp([call("read_file", { path: ".claude/skills/go/SKILL.md" }), "ok"], {
    ...LAB,
    "app/.claude/commands/team/ship.md": '---\nname: "Team: Ship"\n---\nShip $ARGUMENTS[0].',
    ".codex/prompts/kit.plan.md": `Plan ${variable("CLAUDE_PROJECT_DIR")}.`,
    "app/.claude/skills/go/SKILL.md": `---\nname: Travel Guide\n---\nRun ${variable("CLAUDE_SKILL_DIR")}/go.sh $ARGUMENTS[1]`,
  });
  const session = await t.open();
  const filled = async (name) => (await session.execute({ type: "fill_prompt", name, argument: "north south" })).prompt;
  const folder = join(t.home, "app/.claude/skills/go");
  expect(await filled("team:ship")).toBe("Ship north.\n\nsouth");
  expect(await filled("kit.plan")).toBe(`Plan ${t.home}/app.\n\nnorth south`);
  expect(await filled("go")).toContain(`Run ${folder}/go.sh south`);
  expect(await filled("travel-guide")).toBe(await filled("go"));
  await session.execute({ type: "set_prompt", name: "kit.plan" });
  await session.say();
  expect(systemOf(t.sent())).toContain(`Plan ${t.home}/app.`);
  expect(resultOf(t.sent())).toContain(`[Write ${folder} wherever`);
});

describe("a sub-agent that the user has defined", () => {
  const agent = (matter) => `---\nname: critic\ndescription: Finds faults. Example: this\n${matter}\n---\nBe harsh.`;
  const spawn = (name = "Critic") => call("spawn_agent", { task: "Look.", agent: name });

  async function spawned(files, inner = [], model = "mock") {
    const t = await setUp(
      [spawn(), ...inner, "Report.", "ok"],
      { ...LAB, "app/AGENTS.md": "Rule.", ...files },
      { model },
    );
    await (await t.open({ mode: "yolo" })).say();
    const [first, ...rest] = t.server.requests.flatMap(({ body }) => (body?.tools ? body : []));
    return { ...t, first, child: rest.at(-2) };
  }

  test.for([".claude/agents", "app/.claude/agents/team", "app/.pi2/agents"])("is found in %s", async (folder) => {
    const files = { [`${folder}/x.md`]: agent("tools: Read, Grep\nmodel: small") };
    const t = await spawned(files, [call("write_file", { path: "a", content: "" })], "small");
    expect(JSON.stringify(t.first.tools)).toContain("- critic: Finds faults. Example: this");
    expect(JSON.stringify(t.first)).not.toContain("Be harsh.");
    expect(systemOf(t.child)).toMatch(/Rule\..*Be harsh\.$/s);
    expect([t.child.model, toolsOf(t.child)]).toEqual(["small", ["grep", "read_file"]]);
    expect(resultOf(t.child)).toContain('There is no tool "write_file"');
    expect([t.sent().model, resultOf(t.sent())]).toEqual(["mock", "Report."]);
  });

  test("may be denied tools, or held to reading", async () => {
    const files = { "app/.claude/agents/x.md": agent("disallowedTools: [Bash, grep]\npermissionMode: plan") };
    const { child } = await spawned(files, [call("write_file", { path: "a", content: "" })]);
    expect(toolsOf(child)).toEqual(["edit_file", "glob", "read_file", "write_file"]);
    expect(resultOf(child)).toContain("read-only");
  });

  test("is held to the limits on its tools, in any mode", async () => {
    const tools = "tools: Bash(touch:*, mkdir:*), Read(docs/**), Grep(docs/**), Write, Glob(!a)";
    const files = {
      "app/.claude/agents/x.md": agent(`${tools}\ndisallowedTools: Bash(touch no*), Write(*.lock)`),
      "app/docs/a": "text",
    };
    const bash = (command) => call("bash", { command });
    const within = [
      bash("mkdir a && cd a && touch b | head -1"),
      call("read_file", { path: "docs/a" }),
      call("grep", { pattern: "t", path: "docs" }),
      call("write_file", { path: "c", content: "" }),
    ];
    const beyond = [
      ...["touch a; rm c", "touch $(rm c)", "echo > c", "touch no", "sh -c 'rm c'"].map(bash),
      call("git", { args: ["init"] }),
      call("read_file", { path: "AGENTS.md" }),
      call("write_file", { path: "a.lock", content: "" }),
    ];
    const t = await spawned(files, [...within, ...beyond]);
    const results = t.child.messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
    expect(results.map((text) => /critic has only|deny rule/.test(text))).toEqual([
      ...within.map(() => false),
      ...beyond.map(() => true),
    ]);
    expect(toolsOf(t.child)).toEqual(["bash", "git", "grep", "job", "read_file", "write_file"]);
    expect(unused(t)).toEqual([expect.stringContaining("the tool Glob(!a)")]);
  });

  test.for([
    ["sonnet", "claude-sonnet-4-5-20250929", "claude-sonnet-4-5-20250929"],
    ["inherit", "mock", "mock"],
    ["opus", "mock", "mock", "does not list it"],
    ["claude-opus-4", "mock", "mock", "does not list it"],
    ["big@other", "mock", "mock", "a project cannot name another provider"],
  ])("with the model %s", async ([model, served, used, why]) => {
    const config = `${LAB[CONFIG]}  other: { baseUrl: $URL, model: mock }\n`;
    const t = await spawned({ [CONFIG]: config, "app/.claude/agents/x.md": agent(`model: ${model}`) }, [], served);
    expect(t.child.model).toBe(used);
    expect(unused(t)).toEqual(why ? [expect.stringContaining(why)] : []);
  });

  test("an unknown one is an error that names the others, and Claude Code's general one is ours", async () => {
    const script = [spawn("critik"), spawn("general-purpose"), "Report.", "ok"];
    const t = await started({ "app/.claude/agents/x.md": agent("") }, {}, script);
    expect(JSON.stringify(t.sent())).toContain('Did you mean \\"critic\\"');
    expect(resultOf(t.sent())).toBe("Report.");
  });
});
