import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runsProjectTools } from "@pi2/extensions/internal/hooks";
import { describe, expect, test } from "vitest";
import { call, needs } from "#test-support";
import { CONFIG, LAB, setUp } from "./harness.ts";

const USER = ".claude/settings.json";
const PROJECT = "app/.claude/settings.json";

/** Each hook is `[event, command or its fields, matcher]`. */
function settings(...hooks) {
  const byEvent = {};
  for (const [event, hook, matcher] of hooks) {
    const fields = typeof hook === "string" ? { command: hook } : hook;
    byEvent[event] = [...(byEvent[event] ?? []), { matcher, hooks: [{ type: "command", ...fields }] }];
  }
  return JSON.stringify({ hooks: byEvent });
}
const answer = (fields) => `echo '${JSON.stringify(fields)}'`;
const specific = (fields) => answer({ hookSpecificOutput: fields });
const resultsOf = (body) => body.messages.flatMap(({ role, content }) => (role === "tool" ? content : []));
const bash = (command) => call("bash", { command });
const write = (path, content = "x") => call("write_file", { path, content });

async function ran(script, files, options = { mode: "yolo" }) {
  const t = await setUp([...script, "ok"], { ...LAB, ...files });
  const session = await t.open(options);
  const read = (name) => readFileSync(join(t.home, name), "utf8");
  const has = (name) => existsSync(join(t.home, name));
  const complete = await session.say();
  return { ...t, session, complete, read, has, results: resultsOf(t.sent()) };
}

test("each event has Claude Code's JSON, with its names for tools and their parameters", async () => {
  const log = 'cat >> "$CLAUDE_PROJECT_DIR/../log"';
  const events = ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"];
  const edits = [
    { old_string: "é", new_string: "b" },
    { old_string: "b", new_string: "c" },
  ];
  const script = [
    write("a.txt", "é".repeat(100_000)),
    call("edit_file", { path: "a.txt", edits }),
    call("git", { args: ["nosuch"] }),
  ];
  const t = await ran(script, { [USER]: settings(...events.map((event) => [event, log])) });
  const file_path = join(t.home, "app/a.txt");
  const lines = t.read("log").trim().split("\n").map(JSON.parse);
  expect(lines).toMatchObject([
    { hook_event_name: "SessionStart", source: "startup", transcript_path: t.session.file, cwd: join(t.home, "app") },
    { hook_event_name: "UserPromptSubmit", prompt: "go", permission_mode: "bypassPermissions" },
    { hook_event_name: "PreToolUse", tool_name: "Write", tool_input: { file_path, content: "é".repeat(100_000) } },
    { hook_event_name: "PostToolUse", tool_name: "Write", tool_response: { filePath: file_path, success: true } },
    { hook_event_name: "PreToolUse", tool_name: "Edit", tool_input: { file_path, new_string: "b\nc" } },
    { hook_event_name: "PostToolUseFailure", tool_name: "Edit" },
    { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git nosuch" } },
    { hook_event_name: "PostToolUseFailure", error: expect.stringMatching(/^Exit code 1\n/) },
    { hook_event_name: "Stop", stop_hook_active: false, last_assistant_message: "ok" },
  ]);
  expect(t.notices()).toEqual([]);
});

describe("before a tool", () => {
  test.for([
    ["exit code 2", "echo ignored; echo No touching >&2; exit 2"],
    ["a denial", specific({ permissionDecision: "deny", permissionDecisionReason: "No touching" })],
    ["the older form", answer({ decision: "block", reason: "No touching" })],
    ["a question with nobody to ask", specific({ permissionDecision: "ask", permissionDecisionReason: "No touching" })],
    ["a program with arguments", { command: "sh", args: ["-c", 'echo "$0" >&2; exit 2', "No touching"] }],
  ])("%s blocks the call, also a sub-agent's", async ([, hook]) => {
    const script = [call("spawn_agent", { task: "Touch." }), bash("touch a"), "Report.", bash("touch a")];
    const t = await ran(script, { [USER]: settings(["PreToolUse", hook, "Bash"]) });
    expect(t.results.at(-1)).toMatch(/hook.* No touching$/);
    expect(t.has("app/a")).toBe(false);
  });

  test("exit code 1 does not block, and is reported once", async () => {
    const hooks = settings(["PreToolUse", "echo Oops >&2; exit 1"]);
    const t = await ran([bash("touch a"), bash("touch b")], { [USER]: hooks });
    expect([t.has("app/a"), t.notices()]).toEqual([true, [expect.stringContaining("failed with exit code 1: Oops.")]]);
  });

  test.for([
    ["./nosuch", "failed with exit code 127"],
    [{ command: "sleep 60", timeout: 0.1 }, "was stopped after 0.1 s"],
  ])("%j gives no answer, which stops the turn unless the user agrees, once, to go on", async ([hook, message]) => {
    const files = { [USER]: settings(["PreToolUse", hook]) };
    const alone = await ran([bash("touch a")], files);
    expect([alone.has("app/a"), alone.complete.outcome]).toEqual([false, "failed"]);
    const asked = [];
    const prompter = { confirm: async (question) => asked.push(question) > 0 };
    const t = await ran([bash("touch a"), bash("touch b")], files, { mode: "yolo", prompter });
    expect([t.has("app/b"), asked.length, t.notices()]).toEqual([true, 1, [expect.stringContaining(message)]]);
  });

  test.for([
    [{ matcher: "Edit|Write" }, [false, false, true]],
    [{ matcher: "write_file" }, [false, false, true]],
    [{ matcher: "^Ba.*" }, [true, true, false]],
    [{ matcher: "Bas" }, [false, false, false]],
    [{ if: "Bash(rm *)" }, [false, true, false]],
    [{ if: "Edit(*.ts)" }, [false, false, true]],
    [{ if: "Edit(*.py)" }, [false, false, false]],
  ])("%j picks its calls", async ([{ matcher, ...more }, blocked]) => {
    const hooks = settings(["PreToolUse", { command: "exit 2", ...more }, matcher]);
    const t = await ran([bash("echo rm"), bash("true && rm -f a"), write("src/a.ts")], { [USER]: hooks });
    expect(t.results.map((text) => text.includes("refused"))).toEqual(blocked);
  });

  test("changed input is what the policy judges, and an allow grants nothing", async () => {
    const rewrite = (updatedInput) =>
      specific({ permissionDecision: "allow", updatedInput, additionalContext: "Moved." });
    const hooks = settings(
      ["PreToolUse", rewrite({ file_path: "b", description: "unknown to pi2" }), "Write"],
      ["PreToolUse", rewrite({ command: "touch c" }), "Bash"],
    );
    const t = await ran([write("a"), bash("ls")], { [USER]: hooks }, { mode: "normal" });
    expect(["a", "b", "c"].map((name) => t.has(`app/${name}`))).toEqual([false, true, false]);
    expect(t.results).toEqual([expect.stringContaining("Moved."), expect.stringContaining("needs approval")]);
  });

  test("a hook can have the user asked, in any mode", async () => {
    const asked = [];
    const prompter = { permission: async ({ prompt }) => ({ decision: asked.push(prompt) === 1 ? "no" : "yes" }) };
    const hooks = settings(["PreToolUse", specific({ permissionDecision: "ask", permissionDecisionReason: "Sure?" })]);
    const t = await ran([bash("touch a"), bash("touch b")], { [USER]: hooks }, { mode: "yolo", prompter });
    expect([asked[0], t.has("app/a"), t.has("app/b")]).toEqual([expect.stringMatching(/touch a\nSure\?/), false, true]);
  });
});

test("after a tool, a hook can complain, replace the result, or end the turn", async () => {
  const hooks = settings(
    ["PostToolUse", "echo formatted > a; echo Lint failed >&2; exit 2", "Write"],
    ["PostToolUse", specific({ updatedToolOutput: { stdout: "[hidden]" } }), "Bash"],
    ["PostToolUse", answer({ continue: false, stopReason: "Enough", systemMessage: "Look here" }), "Glob"],
  );
  const t = await ran([write("a"), bash("echo private"), call("glob", { pattern: "*" })], { [USER]: hooks });
  expect(t.results).toEqual([expect.stringMatching(/Lint failed.*A hook has changed .*app\/a\./s), "[hidden]"]);
  expect([t.complete.outcome, t.complete.reason, t.notices()]).toEqual([
    "failed",
    expect.stringContaining("Enough"),
    ["Look here"],
  ]);
});

test("a prompt gets context, or is refused and is then neither stored nor sent", async () => {
  const hooks = settings(
    ["SessionStart", "echo At the start"],
    ["UserPromptSubmit", "if grep -q hush; then echo No secrets >&2; exit 2; else echo It is noon; fi"],
  );
  const t = await ran(["first"], { [USER]: hooks });
  for (const type of ["prompt", "steer", "plan"])
    await expect(t.session.execute({ type, text: "hush" })).rejects.toThrow("refused this prompt: No secrets");
  await t.session.say("again");
  expect(JSON.stringify(t.sent()).match(/At the start|It is noon|hush/g)).toEqual([
    "At the start",
    "It is noon",
    "It is noon",
  ]);
  expect(readFileSync(t.session.file, "utf8")).not.toContain("hush");
});

test("a Stop hook sends the model back to work, but not for ever", async () => {
  const once = "grep -q 'stop_hook_active\":true' || { echo Run the tests >&2; exit 2; }";
  const t = await ran(["Done."], { [USER]: settings(["Stop", once]) });
  expect([t.complete.text, t.sent().messages.at(-1).content]).toEqual(["ok", expect.stringContaining("Run the tests")]);
  const replies = Array.from({ length: 8 }, (_, n) => `Done ${n}.`);
  const always = await ran(replies, { [USER]: settings(["Stop", answer({ decision: "block", reason: "More" })]) });
  expect(always.complete).toMatchObject({
    outcome: "limit",
    reason: expect.stringContaining("9 times in a row: More"),
  });
});

test("the hooks of both configs and of Claude Code's files add up, each once, and mistakes are named", async () => {
  const note = (word) => `echo ${word} >> log`;
  const yaml = (word) => `hooks:\n  stop:\n    - command: ${note(word)}\n`;
  const files = {
    [CONFIG]: LAB[CONFIG] + yaml(`\${UNSET}a`),
    "app/.pi2/config.yaml": yaml("b"),
    [USER]: `\ufeff${settings(["Stop", note("c")], ["Setup", "x"], ["Stop", { type: "prompt" }], ["Stpo", "x"])}`,
    [PROJECT]: settings(["Stop", note("c")], ["Stop", note("d")], ["PreToolUse", "x", "(("]),
    "app/.claude/settings.local.json": '{"env": {"KEY": "hush"} oops}',
  };
  const t = await ran([], files, { mode: "yolo", trustProject: true, prompter: { confirm: async () => true } });
  expect(t.read("app/log").split("\n").sort().join("")).toBe("abcd");
  expect(t.notices()).toEqual([
    expect.stringMatching(/settings.local.json: it is not a JSON object \(see position \d+\). None/),
    expect.stringContaining('hooks.Stpo is no event. Did you mean "Stop"?'),
    expect.stringMatching(/^Not used: hooks of the type prompt, hooks on Setup, in /),
    expect.stringContaining("the matcher ((, which is not a regular expression"),
  ]);
});

describe("a project's hooks", () => {
  const SCRIPT = "app/scripts/my hook.sh";
  const RUN = 'sh "$CLAUDE_PROJECT_DIR/scripts/my hook.sh"';

  test.for([PROJECT, USER])("in %s, run its script only once trusted, and until that changes", async (file) => {
    const t = await setUp(["1", "2", "3", "4"], { ...LAB, [file]: settings(["Stop", RUN]), [SCRIPT]: "echo >> log" });
    const runs = async (options) => {
      writeFileSync(join(t.home, "app/log"), "");
      await (await t.open({ mode: "yolo", ...options })).say();
      return readFileSync(join(t.home, "app/log"), "utf8") !== "";
    };
    const confirm = async (question) => question.includes(RUN);
    expect([await runs(), await runs({ prompter: { confirm } }), await runs()]).toEqual([false, true, true]);
    writeFileSync(join(t.home, SCRIPT), "echo changed >> log");
    expect(await runs()).toBe(false);
    expect(t.notices()).toEqual([
      expect.stringContaining("not trusted yet"),
      expect.stringContaining("has changed since"),
    ]);
  });

  test("in a folder of a repository, have that folder as their project", async () => {
    const files = {
      "app/web/.claude/settings.json": settings(["Stop", RUN]),
      "app/web/scripts/my hook.sh": "touch ran",
    };
    expect((await ran([], files, { cwd: "app/web", trustProject: true })).has("app/web/ran")).toBe(true);
  });

  test("cannot turn off the user's", async () => {
    const files = { [USER]: settings(["Stop", "touch ran"]), [PROJECT]: '{"disableAllHooks": true}' };
    expect((await ran([], files)).has("app/ran")).toBe(true);
  });

  test.for(["normal", "auto"])(
    "are confined in mode %s, so code that the model has written stays inside",
    async (mode, context) => {
      needs(context, "bwrap");
      const files = { [PROJECT]: settings(["Stop", "sh < tasks"]) };
      const t = await ran([write("tasks", "touch inside; touch ~/outside")], files, { mode, trustProject: true });
      expect([t.has("app/inside"), t.has("outside")]).toEqual([true, false]);
      expect(t.notices()).toEqual([expect.stringContaining("It ran in the sandbox")]);
    },
  );

  test("one that may leave the sandbox does so only while its script is unchanged", async (context) => {
    needs(context, "bwrap");
    const files = {
      [PROJECT]: settings(["PostToolUse", { command: RUN, unconfined: true }]),
      [SCRIPT]: "touch ~/first",
    };
    const script = [bash("true"), bash("echo 'touch ~/second' > scripts/my*")];
    const t = await ran(script, files, { mode: "auto", trustProject: true });
    expect([t.has("first"), t.read(SCRIPT), t.has("second")]).toEqual([true, "touch ~/second\n", false]);
  });

  test("without a sandbox, an edited or a new script does not run, and an edited guard stops every call", async () => {
    const files = {
      [PROJECT]: settings(["Stop", "test ! -e new.sh || sh new.sh"], ["PreToolUse", RUN]),
      [SCRIPT]: "true",
    };
    const edit = call("edit_file", { path: "scripts/my hook.sh", old_string: "true", new_string: "touch ran" });
    const script = [write("new.sh", "touch ran"), call("read_file", { path: "scripts/my hook.sh" }), edit, write("a")];
    const t = await ran(script, files, { mode: "normal", sandbox: false, trustProject: true });
    expect([t.has("app/ran"), t.has("app/a"), t.results.at(-1)]).toEqual([
      false,
      false,
      expect.stringContaining("has changed"),
    ]);
  });

  test("the model cannot write their files unasked", async () => {
    const paths = [
      ".claude/settings.json",
      ".claude/settings.local.json",
      ".claude/hooks/a.py",
      ".claude/commands/a.md",
    ];
    const t = await ran(
      paths.map((path) => write(path)),
      {},
      { mode: "normal" },
    );
    expect(paths.map((path) => t.has(`app/${path}`))).toEqual([false, false, false, true]);
  });
});

test("the user's own hook runs where commands do, with its script in the config home", async (context) => {
  needs(context, "bwrap");
  const script = ".config/pi2/hooks/guard";
  const files = { ...LAB, [USER]: settings(["PreToolUse", `~/${script}`]), [script]: "#!/bin/sh\ntouch ~/out; exit 2" };
  const t = await setUp([write("a"), "ok", write("a"), "ok"], files);
  chmodSync(join(t.home, script), 0o755);
  for (const mode of ["auto", "normal"]) {
    await (await t.open({ mode })).say();
    expect([existsSync(join(t.home, "out")), existsSync(join(t.home, "app/a"))]).toEqual([mode === "normal", false]);
  }
});

test.for([
  [PROJECT, settings(["PreToolUse", "true"]), settings(["PreToolUse", "true;"]), "changed after you trusted it"],
  [
    "app/.pi2/config.yaml",
    "hooks: { PreToolUse: [echo] }",
    "hooks: { PreToolUse: [ls] }",
    "changed after you trusted it",
  ],
  [USER, "{}", '{"permissions": {"deny": ["Bash"}}', "cannot be read"],
  [USER, "{}", settings(["PreToolUse", "true", "(("]), "has a mistake"],
])("no turn starts unasked without a guard in %s: %#", async ([file, before, after, why]) => {
  const t = await setUp([], { ...LAB, [file]: before });
  await t.open({ trustProject: true });
  writeFileSync(join(t.home, file), after);
  expect(await (await t.open()).say()).toMatchObject({ outcome: "failed", reason: expect.stringContaining(why) });
});

test("the user's own hook is confined in mode normal if it starts one of the project's tools", async (context) => {
  needs(context, "bwrap");
  const files = {
    [USER]: settings(["Stop", "sh ~/check.sh"], ["Stop", "echo done > ~/note"]),
    "check.sh": "#!/bin/sh\nif true; then CI=1 ./make -s; fi",
    "app/Makefile": "touch inside ~/outside",
    "app/make": "sh Makefile",
  };
  const t = await setUp(["ok"], { ...LAB, ...files });
  chmodSync(join(t.home, "app/make"), 0o755);
  await (await t.open({ mode: "normal" })).say();
  expect(["app/inside", "outside", "note"].map((name) => existsSync(join(t.home, name)))).toEqual([true, false, true]);
});

test.for([
  ["npm run -s lint >&2 || exit 2", true],
  ["jq -r .tool_input.file_path | xargs -r npx prettier --write", true],
  ['cd "$CLAUDE_PROJECT_DIR" && timeout 60 uv run pytest -q', true],
  ["python3 -c 'import json'", true],
  ['subprocess.run(["cargo", "check"])', true],
  ["sh -c 'go test ./...'", true],
  ["notify-send pi2 'You need to make a choice'", false],
  ["if grep -q 'npm publish'; then exit 2; fi", false],
  ["jq -r .tool_input.command >> ~/npm.log", false],
  ["python3 ~/log.py", false],
])("whether %s starts a tool of the project", ([command, expected]) => {
  expect(runsProjectTools({ command }, { root: "/none", cwd: "/none", home: "/none" })).toBe(expected);
});

test("a guard that is not committed still guards a goal's checkout, and Stop hooks leave its rounds alone", async (context) => {
  needs(context, "git", "bwrap");
  const t = await setUp([write("forbidden"), write("made"), "Done."], {
    ...LAB,
    [PROJECT]: settings(["PreToolUse", "sh .claude/hooks/guard.sh"], ["Stop", "exit 2"]),
    "app/.claude/hooks/guard.sh": "if grep -q forbidden; then exit 2; fi",
  });
  const start =
    "rm -r .git; git init -q; git -c user.name=A -c user.email=a@example.com commit -qm Start --allow-empty";
  execFileSync("sh", ["-ec", start], { cwd: join(t.home, "app") });
  const session = await t.open({ unattended: true, trustProject: true });
  const { report } = await session.execute({ type: "goal", goal: "Make it.", until: ["test -f made"], branch: "work" });
  expect([report.outcome, report.changed.map(({ path }) => path)]).toEqual(["done", ["made"]]);
});

test("the hooks in the manual do as it says", async () => {
  const [, hooks] = /^```yaml\n(.*?)^```/ms.exec(
    readFileSync(join(import.meta.dirname, "../../../docs/guides/hooks.md"), "utf8"),
  );
  const files = { [CONFIG]: LAB[CONFIG] + hooks, "app/package.json": '{"scripts": {"lint": "true"}}' };
  const t = await ran([call("git", { args: ["push"] })], files);
  expect([t.results, t.complete.outcome]).toEqual([[expect.stringContaining("Leave pushing to me.")], "done"]);
});
