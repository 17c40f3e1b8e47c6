import { symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Effect, PermissionQuestion } from "@pi2/agent-core";
import { describe, expect, test } from "vitest";
import { createPolicy, type ToolOptions } from "../src/index.ts";
import { checkRule } from "../src/internal.ts";
import { COMMAND_LINES } from "./command-lines.ts";
import { toolsIn } from "./harness.ts";

const FILES = { "a.txt": "needle", ".env": "", "secrets/key.txt": "needle", "db/migrations/1.sql": "needle" };
const run = (command: string): Effect => ({ kind: "run", command });

/** Only judges: nothing here is run. */
function policyWith(options: Partial<ToolOptions>) {
  const kit = toolsIn(FILES, options);
  const check = (effect: Effect, name = "tool", signal = new AbortController().signal) =>
    kit.box.policy.check({ id: "1", name, input: {}, effects: [effect] }, signal);
  return { ...kit, check, allows: async (effect: Effect, name?: string) => (await check(effect, name)).allowed };
}

test.each([
  ["", "must be a tool's name"],
  ["bash(npm test", "look like bash(npm test)"],
  ["read()", "needs a pattern, as in read(secrets/**)"],
  ["write", "needs a pattern"],
  ["edit_file(src/**)", "write write(…)"],
  ["weather(Oslo)", "write weather alone"],
  ["network(https://example.test/x)", "only a host"],
])("the rule %j is refused", (rule, words) => {
  expect(() => checkRule(rule)).toThrow(words);
});

test("a rule may have 10,000 characters, and any number of wildcards", async () => {
  const longest = `bash(${"a*".repeat(4997)})`;
  expect(() => checkRule(`${longest} `)).toThrow("over 10000 characters");
  const { allows } = policyWith({ mode: () => "yolo", deny: [longest, "bash(*a*b*a*z*)", "write(*a*a*a*a*a*a*z)"] });
  expect(await allows(run(`echo ${"a b ".repeat(3000)}`))).toBe(true);
  expect(await allows(run(`echo ${"a b ".repeat(3000)}z`))).toBe(false);
  expect(await allows(run("a".repeat(4997)))).toBe(false);
  expect(await allows(run(`touch ${"a".repeat(250)}`))).toBe(true);
});

describe("allow rules", () => {
  test.each([
    ["bash(npm test)", "npm   'test' 2>&1 | tail", true],
    ["bash(npm test)", "CI=1 timeout 60 npm test > log", true],
    ["bash(npm test)", "npm test --script-shell=x", false],
    ["bash(npm test)", "NODE_OPTIONS=-r./x npm test", false],
    ["bash(npm test)", "npm test > /var/log", false],
    ["bash(npm test *)", "npm test", true],
    ["bash(npm test *)", "npm test -- a", true],
    ["bash(npm test *)", "npm tests", false],
    ["bash(npm test *)", "npm test ; make", false],
    ["bash(npm test *)", "npm test $(make)", false],
    ["bash(npm test *)", "npm test ; $x", false],
    ["bash(git add *)", "git add f && git push", false],
    ["bash(cat *)", "cat .env", false],
    ["bash(rm -rf build)", "rm -rf build", true],
    ["bash(rm -rf build)", "rm -rf build src", false],
    ["bash(rm -rf build)", "cd .. && rm -rf build", false],
    ["bash(make && make install)", "make && make install", true],
    ["bash", "make; git push; $x", true],
    ["read(.env)", "cat .env", true],
    ["read(**)", "cat .env", false],
    ["write(**)", "echo > .git/hooks/x", false],
    ["write(.git/hooks/*)", "echo > .git/hooks/x", true],
    ["write(~/notes/**)", "echo > ~/notes/a/b", true],
    ["write(~/notes/**)", "echo > ~/notes/../b", false],
    ["network(*.example.test)", "curl -sL https://api.example.test/x", true],
    ["network(example.test)", "curl example.test other.test", false],
    ["network(example.test)", "curl example.test -x other.test", false],
    ["network(example.test)", "curl https://example.test:x@other.test", false],
  ])("%s and %j: %s", async (rule, line, expected) => {
    expect(await policyWith({ allow: [rule] }).allows(run(line))).toBe(expected);
  });

  test("a tool's name admits its unknown effects, and no guarded path", async () => {
    const { allows, path } = policyWith({ allow: ["mcp__docs__*"] });
    expect(await allows({ kind: "unknown" }, "mcp__docs__find")).toBe(true);
    expect(await allows({ kind: "unknown" }, "mcp__files__find")).toBe(false);
    expect(await allows({ kind: "read", path: path(".env") }, "mcp__docs__find")).toBe(false);
  });

  test("a link in the project does not stretch a rule", async () => {
    const { cwd, home, path } = policyWith({});
    symlinkSync(home, path("out"));
    expect(await policyWith({ cwd, allow: ["write(out/**)"] }).allows({ kind: "write", path: path("out/a") })).toBe(
      false,
    );
  });

  test("for every line of the table, what always remembers admits it in a later run", async () => {
    const { cwd, home } = policyWith({});
    for (const line of Object.values(COMMAND_LINES).flat()) {
      const allow: string[] = [];
      const prompter = { permission: async () => ({ decision: "always" as const }) };
      const common = { cwd, home, mode: () => "strict" as const };
      await policyWith({ ...common, prompter, remember: (rule) => allow.push(rule) }).check(run(line));
      const later = policyWith({ ...common, allow });
      expect([line, await later.allows(run(line)), await later.allows(run("rm -rf other"))]).toEqual([
        line,
        true,
        false,
      ]);
    }
  });

  test.each([
    ["rm -rf build", ["bash(rm -rf build)"]],
    ["rm -rf *", ["bash(rm -rf \\*)"]],
    ["ls && make | tail", ["bash(make)"]],
    ["npm test -- a", ["bash(npm test *)"]],
    ["ls | xargs rm -rf", ["bash(ls | xargs rm -rf)"]],
    ["echo 1 | python3", ["bash(echo 1 | python3)"]],
    ["cat .env", ["read(./.env)"]],
    ["git add $file", ["bash(git add *)"]],
  ])("always on %j shows and remembers %j", async (line, expected) => {
    const [shown, remembered]: [unknown[], string[]] = [[], []];
    const { check } = policyWith({
      remember: (rule) => remembered.push(rule),
      prompter: {
        permission: async ({ rules }) => (shown.push(rules) ? { decision: "always" } : expect.unreachable()),
      },
    });
    await check(run(line));
    await check(run(line));
    expect([shown, remembered]).toEqual([[expected], expected]);
  });
});

describe("deny rules hold even in yolo, and over allow rules", () => {
  const deny = [
    "read(secrets/**)",
    "write(db/migrations/**)",
    "bash(git push)",
    "network(bad.test)",
    "weather",
    "read(*.log)",
  ];
  const options = { mode: () => "yolo" as const, deny, allow: ["bash", "read(**)", "weather"] };

  test.each([
    ["cat secrets/key.txt", false],
    ["cd secrets && cat *", false],
    ["ls secrets", false],
    ["echo x > secrets/new", false],
    ["cat db/migrations/1.sql", true],
    ["echo x > db/migrations/2.sql", false],
    ["mv db old", false],
    ["git push origin main", false],
    ["sudo /usr/bin/git -C . push", false],
    ["sh -c 'ls; git push'", false],
    ["git commit -m 'git push'", true],
    ["curl https://BAD.test/x", false],
    ["git clone git@bad.test:x", false],
    ["echo secrets", true],
  ])("%j: %s", async (line, expected) => {
    expect(await policyWith(options).allows(run(line))).toBe(expected);
  });

  test("for paths, through links, and for tools; no flag is offered", async () => {
    const { check, allows, path } = policyWith(options);
    symlinkSync("secrets", path("alias"));
    expect(await check({ kind: "read", path: path("alias/key.txt") })).toEqual({
      allowed: false,
      reason: `tool wants to read ${path("secrets/key.txt")}. The deny rule read(secrets/**) forbids that.`,
    });
    expect(await allows({ kind: "read", path: path("deep/down/a.log") })).toBe(false);
    expect(await allows({ kind: "read", path: path("secrets.md") })).toBe(true);
    expect(await allows({ kind: "unknown" }, "weather")).toBe(false);
  });

  test("searches and listings leave out what may not be read", async () => {
    const { judged, cwd } = policyWith(options);
    expect((await judged("grep", { pattern: "needle" })).text).toBe("a.txt:1:needle\ndb/migrations/1.sql:1:needle");
    expect((await judged("glob", { pattern: "*.txt" })).text).toBe("a.txt");
    expect((await judged("read_file", { path: "." })).text).toBe(".env\na.txt\ndb/");
    const minimal = toolsIn({}, { ...options, cwd }, (box) => box.minimalTools);
    const { text } = await minimal.judged("str_replace_editor", { command: "view", path: cwd });
    expect([text.includes("a.txt"), text.includes("secrets")]).toEqual([true, false]);
  });

  test("and in the read-only view, which no mode or rule widens", async () => {
    const { policy } = policyWith(options).box;
    const allows = async (line: string) =>
      (await policy.readOnly.check({ id: "1", name: "bash", input: {}, effects: [run(line)] }, AbortSignal.any([])))
        .allowed;
    expect(await Promise.all(["cat a.txt", "make", "cat secrets/key.txt"].map(allows))).toEqual([true, false, false]);
  });
});

test("questions come one at a time; an always settles those that wait, and an abort leaves the queue", async () => {
  const log: string[] = [];
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  async function permission({ prompt }: PermissionQuestion) {
    log.push(prompt);
    await held.then(() => sleep(5));
    log.push("answered");
    return { decision: "always" as const };
  }
  const { check } = policyWith({ prompter: { permission } });
  const first = check(run("make"));
  await expect.poll(() => log).toHaveLength(1);
  const waiting = [check(run("make")), check(run("ninja"))];
  const controller = new AbortController();
  const abandoned = check(run("cmake"), "tool", controller.signal);
  expect(await check(run("ls"))).toEqual({ allowed: true });
  controller.abort();
  await expect(abandoned).rejects.toThrow("aborted");
  release();
  expect(await Promise.all([first, ...waiting])).toEqual(Array(3).fill({ allowed: true }));
  expect(log).toEqual(["tool wants to run make", "answered", "tool wants to run ninja", "answered"]);
});

test("createTools takes a plain mode, reads `:*` in a deny rule, and refuses options of the wrong kind", async () => {
  const { box } = toolsIn({}, { mode: "yolo", deny: ["bash(touch:*)"] });
  const verdict = (command) =>
    box.policy.check({ id: "1", name: "bash", input: {}, effects: [run(command)] }, new AbortController().signal);
  expect([(await verdict("touch a")).allowed, (await verdict("mkdir a")).allowed]).toEqual([false, true]);
  expect(() => toolsIn({}, { mode: "readonly" })).toThrow("The mode must be one of");
  expect(() => toolsIn({}, { sandbox: true })).toThrow("sandbox must be an object");
});

test("a wildcard admits no host on or beside this machine, and a tool's name only its loopback", async () => {
  const admitted = async (rule: string) => {
    const policy = createPolicy({ mode: "normal", workspace: ["/app"], home: "/home/me", allow: [rule] });
    const found = [];
    for (const host of ["a.test", "localhost", "app.localhost", "127.0.0.1", "[fe80::1]"]) {
      const call = { id: "1", name: "fetch", input: {}, effects: [{ kind: "network", host }] };
      if ((await policy.check(call, new AbortController().signal)).allowed) found.push(host);
    }
    return found.join(" ");
  };
  expect(await admitted("network(*)")).toBe("a.test");
  const { box } = toolsIn({}, { allow: ["network(*)"] });
  const commands = ["curl https://a.test", "curl http://169.254.0.1"];
  expect(await Promise.all(commands.map((command) => box.runsUnasked(command)))).toEqual([true, false]);
  expect(await admitted("network(*.localhost)")).toBe("app.localhost");
  expect(await admitted("network([fe80::1])")).toBe("[fe80::1]");
  expect(await admitted("fetch")).toBe("a.test localhost app.localhost 127.0.0.1");
});
