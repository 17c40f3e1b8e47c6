import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call } from "#test-support";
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
  };
  const named = [
    ...["Agent(Explore)", "WebSearch", "Bash(run_in_background:true)", "WebFetch(https://a.test/b)", "Read(a"],
    ...["Read(!.env.example)", "Read(../**)", "Read(./node_modules/**)", "Edit(dist/)", "constructor", 7],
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
  expect(t.notices()).toEqual([expect.stringContaining(`Not used: ${named.join(", ")}, among the deny rules in `)]);
});
