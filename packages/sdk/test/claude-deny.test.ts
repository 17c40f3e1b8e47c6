import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, needs } from "#test-support";
import { LAB, setUp } from "./harness.ts";

const USER = ".claude/settings.json";
const PROJECT = "app/.claude/settings.json";
const denying = (...deny) => JSON.stringify({ permissions: { deny, ask: [] } });
const rulesOf = async (session) => (await session.execute({ type: "permissions" })).rules;

test("Claude Code's deny rules hold in any mode and without trust, and its allow rules grant nothing", async () => {
  const script = [
    call("read_file", { path: "secrets/a.md" }),
    call("bash", { command: "true && touch made" }),
    call("write_file", { path: "lib/generated/a.ts", content: "x" }),
    call("write_file", { path: "lib/a.ts", content: "x" }),
    "ok",
  ];
  const t = await setUp(script, {
    ...LAB,
    [USER]: `\ufeff${JSON.stringify({ permissions: { deny: "Bash(touch:*)", allow: ["Bash"] } })}\r\n`,
    [PROJECT]: denying("Read(./secrets/**)", "Read(.claude/rules/**)", "WebFetch"),
    "app/.claude/settings.local.json": denying("Edit(generated/**)"),
    "app/CLAUDE.md": "See @secrets/a.md",
    "app/.claude/rules/a.md": "hush",
    "app/secrets/a.md": "hush",
  });
  const session = await t.open({ mode: "yolo" });
  await session.say();
  expect(t.sent().messages.flatMap(({ role, content }) => (role === "tool" ? content : []))).toEqual([
    expect.stringContaining("The deny rule read(./secrets/**) forbids"),
    expect.stringContaining("The deny rule bash(touch *) forbids"),
    expect.stringContaining("The deny rule write(**/generated/**) forbids"),
    expect.stringContaining("Created"),
  ]);
  expect(JSON.stringify(t.sent())).not.toContain("hush");
  expect(new Set((await rulesOf(session)).map(({ list, source }) => `${list} ${source}`))).toEqual(
    new Set(["deny claude"]),
  );
  expect(t.notices().filter((notice) => /settings|names no tool/.test(notice))).toEqual([
    expect.stringMatching(/^Not used: permissions.allow, in /),
  ]);

  const remove = { type: "permissions", remove: { rule: "bash(touch *)" } };
  await expect(session.execute(remove)).rejects.toThrow("Claude Code's settings");
  writeFileSync(join(t.home, USER), "{}");
  await session.execute({ type: "reload" });
  expect((await rulesOf(session)).map(({ rule }) => rule)).not.toContain("bash(touch *)");
});

test("each rule is translated or named", async () => {
  const translated = {
    Bash: ["bash(*)"],
    " bash( git push * ) ": ["bash(git push *)"],
    "Bash(timeout:*)": ["bash(timeout *)"],
    "Read(.env.*)": ["read(.env.*)"],
    "Read(keys/)": ["read(**/keys/)"],
    "Read(~/.aws/**)": ["read(~/.aws/**)"],
    "Read(*.[ch])": ["read(*.{?,[ch]})"],
    "Read(build/key.txt)": ["read(build/key.txt)"],
    "Edit(/docs/**)": ["write(./docs/**)"],
    "Write(//etc/hosts)": ["write(/etc/hosts)"],
    "WebFetch(domain:*.example.com)": ["network(*.example.com)"],
    "WebFetch(domain:*)": ["web_fetch"],
    Edit: ["write_file", "edit_file"],
    Task: ["spawn_agent"],
    mcp__github: ["mcp__github"],
    "WebFetch(https://a.test/b)": ["network(a.test)"],
  };
  const named = [
    ...["WebSearch", "Bash(run_in_background:true)", "Read(a"],
    ...["Read(!.env.example)", "Read(../**)", "constructor", 7],
  ];
  const t = await setUp([], {
    ...LAB,
    [USER]: denying("Read(/private/**)"),
    [PROJECT]: denying(...Object.keys(translated), ...named, ""),
    "app/web/.claude/settings.json": denying("Edit(/public/**)"),
  });
  const rules = await rulesOf(await t.open({ cwd: "app/web" }));
  expect(rules.map(({ rule }) => rule)).toEqual([
    "read(~/.claude/private/**)",
    ...Object.values(translated).flat(),
    "write(./web/public/**)",
  ]);
  expect(t.notices()).toEqual([expect.stringContaining(`Not used: ${named.join(", ")}, among the rules in `)]);
});

const resultsOf = (t) => t.sent().messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
const bash = (command) => call("bash", { command });

test("an ask rule has the user asked once in auto, and only an allow rule that is no wider settles it", async (context) => {
  needs(context, "bwrap");
  const ask = ["Bash", "Edit", "Bash(touch b:*)", "Edit(prod/**)", "Read(notes/**)", "Glob"];
  const files = { ...LAB, [PROJECT]: JSON.stringify({ permissions: { ask } }), "app/notes/a": "hush", "app/c": "hush" };
  const script = [
    bash("touch a"),
    call("write_file", { path: "d", content: "" }),
    bash("true && touch b"),
    bash("touch b 2"),
    bash("touch b 2"),
    call("write_file", { path: "prod/a", content: "" }),
    call("grep", { pattern: "hush" }),
    call("grep", { pattern: "hush", path: "notes" }),
    call("glob", { pattern: "*" }),
    "ok",
  ];
  const t = await setUp([...script, bash("touch b 3"), "ok", bash("touch b 4"), "ok"], files);
  const [asked, decisions] = [[], ["yes", "always", "no", "yes", "no"]];
  const permission = async ({ prompt }) => ({ decision: decisions[asked.push(prompt) - 1] });
  const session = await t.open({ mode: "auto", allow: ["bash(touch *)", "write(**)"], prompter: { permission } });
  await session.say();
  expect(asked.map((prompt) => /the rule (.*) asks first/.exec(prompt)?.[1])).toEqual([
    "bash(touch b *)",
    "bash(touch b *)",
    "write(**/prod/**)",
    "read(**/notes/**)",
    "glob",
  ]);
  expect(resultsOf(t).slice(6, 8)).toEqual(["c:1:hush", "notes/a:1:hush"]);
  expect(await rulesOf(session)).toContainEqual({ list: "ask", rule: "bash(touch b *)", source: "claude" });
  const { denied } = await (await t.open({ mode: "auto" })).say();
  expect(denied).toMatchObject([{ remedy: "--allow 'bash(touch b 3)'" }]);
  await (await t.open({ mode: "yolo" })).say();
  const made = ["app/a", "app/d", "app/b", "app/2", "app/4", "app/prod", "app/3"];
  expect(made.filter((name) => existsSync(join(t.home, name)))).toEqual(made.slice(0, 5));
});

test("a denied build folder is closed to the file tools while commands use it, and comments cost no rule", async (context) => {
  needs(context, "bwrap");
  const script = [
    call("read_file", { path: "vendor/a.sh" }),
    call("write_file", { path: "dist/a", content: "" }),
    call("grep", { pattern: "built" }),
    bash("sh vendor/a.sh"),
    call("spawn_agent", { task: "Look.", agent: "Critic" }),
    "ok",
  ];
  const t = await setUp(script, {
    ...LAB,
    [PROJECT]:
      '{ // ours\n"permissions": { "deny": ["Read(./vendor/**)", /* , */ "Edit(dist/)", "Agent(critic)",], } }',
    "app/vendor/a.sh": "mkdir dist && touch dist/a && echo built",
    "app/.claude/agents/critic.md": "---\nname: critic\n---\nBe harsh.",
  });
  await (await t.open({ mode: "auto" })).say();
  expect(resultsOf(t)).toEqual([
    expect.stringContaining("The deny rule read(./vendor/**) forbids"),
    expect.stringContaining("The deny rule write(**/dist/) forbids"),
    expect.stringContaining("No matches"),
    expect.stringMatching(/^built\b/),
    "The user's settings deny the agent Critic.",
  ]);
  expect(t.notices()).toEqual([]);
});
