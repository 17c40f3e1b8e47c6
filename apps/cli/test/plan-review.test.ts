// /plan, /review and /init, and what -p makes of a slash.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call } from "#test-support";
import { project } from "./console-harness.ts";
import { setUp } from "./harness.ts";

const PLAN = "1. Write it.\n```checks\n# it exists\n$ test -f made\n```";
const write = call("write_file", { path: "made", content: "x" });
const said = (body) => JSON.stringify(body.messages);

describe("/plan", () => {
  test("changes nothing until it is accepted, can be revised, and goes on in the chosen mode", async () => {
    const t = await setUp([write, "First plan.", PLAN, write, "Done."]);
    const input = "/plan Make it\nChange the plan\nShorter\nGo on in mode normal\n/mode\n";
    const { stdout, stderr, code } = await t.pi2(["--mode", "yolo"], { input });
    expect(stderr).toMatch(/Refused: .*read-only.*1 {2}Go on in mode yolo.*test -f made.*Run it as a goal/s);
    expect([code, existsSync(join(t.cwd, "made"))]).toEqual([0, true]);
    expect(stdout).toMatch(/Done\.\nmode: normal/);
    expect(said(t.sent())).toMatch(/Make it.*wants a plan.*Shorter.*I accept the plan/);
  });

  test("stays read-only if it is not accepted, and asks again without a new request", async () => {
    const t = await setUp([PLAN, write, PLAN, write, "Done."]);
    const { stdout } = await t.pi2([], { input: "/plan Make it\nJust do it\n/mode\n/plan\n1\n" });
    expect(stdout).toMatch(/mode: read-only.*Done\./s);
    expect(
      t.sent().messages.flatMap(({ role, content }) => (role === "tool" ? /read-only/.test(content) : [])),
    ).toEqual([true, false]);
  });

  test("in the console, becomes a goal with the plan's checks", async () => {
    const t = await project([PLAN, write, "Done."]);
    const pi2 = await t.open(["--mode", "yolo"]);
    pi2.type("/plan Make it\r");
    await pi2.shows(/Accept this plan\? Its checks are:.*test -f made.*read-only/s);
    pi2.type("goal\r");
    await pi2.shows(/after 1 round/);
    expect(existsSync(join(t.cwd, "made"))).toBe(true);
  });

  test("in the console, gets the files that it mentions, as a prompt file does", async () => {
    const t = await project([PLAN, "Carried out.", "Written."]);
    writeFileSync(join(t.cwd, "spec.txt"), "first\nsecond\n");
    const pi2 = await t.open([]);
    pi2.type("/plan Follow @spec.txt:2 closely\r");
    await pi2.shows(/Accept this plan/);
    pi2.type("normal\r");
    await pi2.shows(/Carried out/);
    pi2.type("/init With @spec.txt:1 too\r");
    await pi2.shows(/Written/);
    expect(said(t.sent()).match(/(?<=<attached path.{10,26})(first|second)/g)).toEqual(["second", "first"]);
  });

  test("with -p, prints the plan, and a failure has its exit code", async () => {
    const t = await setUp([write, PLAN, { status: 400 }]);
    const planned = await t.pi2(["--mode", "yolo", "-p", "/plan Make"], { input: "piped" });
    expect([planned.stdout, planned.code, existsSync(join(t.cwd, "made"))]).toEqual([`${PLAN}\n`, 0, false]);
    expect(said(t.sent())).toContain("Make\\n\\npiped");
    expect((await t.pi2(["-p", "/plan Make"])).code).toBe(1);
    expect(await t.pi2(["-p", "/plan"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Say what to plan"),
    });
  });
});

describe("/review", () => {
  /** On the branch `work`. Each change is to a file that is named for it. */
  async function repository(script) {
    const t = await setUp(script);
    rmSync(join(t.cwd, ".git"), { recursive: true });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@a", ...args], {
        cwd: t.cwd,
        env: t.env,
        stdio: "pipe",
      });
    const commit = (name, ...branch) => {
      if (branch.length > 0) git("checkout", ...branch);
      writeFileSync(join(t.cwd, name), name);
      git("add", name);
      git("commit", "-m", name);
    };
    git("init", "-b", "main");
    commit("root.txt");
    commit("theirs.txt", "-b", "other");
    commit("ours.txt", "-b", "work", "main");
    commit("later.txt", "main");
    git("checkout", "work");
    return t;
  }

  test("has a fresh context and only reads, and the conversation gets its report", async () => {
    const t = await repository(["Noted.", write, "It leaks.", "Fixed."]);
    writeFileSync(join(t.cwd, "new.txt"), "");
    const { stdout } = await t.pi2(["--mode", "yolo"], { input: "My reasons\n/review\nFix that\n" });
    expect([stdout, existsSync(join(t.cwd, "made"))]).toEqual(["Noted.\nIt leaks.\nFixed.\n", false]);
    expect(said(t.server.requests.at(-2).body)).not.toContain("My reasons");
    expect(said(t.sent())).toMatch(/My reasons.*It leaks.*Fix that/);
    expect(said(t.sent())).not.toContain("write_file");
  });

  test("finds the changes that are meant", async () => {
    const cases = {
      "mind the locks": ["new.txt"],
      main: ["ours.txt", "new.txt"],
      work: ["ours.txt", "new.txt"],
      other: ["theirs.txt"],
      HEAD: ["ours.txt"],
      "HEAD~1 the first commit": ["root.txt"],
      "other...main": ["later.txt"],
    };
    const t = await repository(Object.keys(cases).map(() => "Fine."));
    for (const [target, message] of [
      ["", "nothing to review"],
      ["mian", "no branch, commit or file mian"],
    ])
      expect(await t.pi2(["-p", `/review ${target}`])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(message),
      });
    writeFileSync(join(t.cwd, "new.txt"), "");
    await t.pi2([], {
      input: Object.keys(cases)
        .map((target) => `/review ${target}\n`)
        .join(""),
    });
    const briefs = t.server.requests.flatMap(
      ({ body }) => body?.messages?.find(({ content }) => /^Review /.test(content))?.content ?? [],
    );
    expect(briefs.map((text) => text.match(/(?<=\t)\w+\.txt/g))).toEqual(Object.values(cases));
    expect(briefs[0]).toContain("The user adds: mind the locks");
  });
});

test("/init asks for an AGENTS.md, unless the user has a command of that name", async () => {
  const t = await setUp(["a", "b", "c"], { "app/.claude/commands/plan.md": "My own $ARGUMENTS" });
  await t.pi2(["-p", "/init in French"]);
  expect(said(t.sent())).toMatch(/Write an AGENTS.md.*in French/);
  for (const [args, input] of [[["-p", "/plan x"]], [[], "/plan x\n"]]) {
    expect((await t.pi2(args, { input })).stderr).not.toContain("pi2's own");
    expect(said(t.sent())).toMatch(/My own x/);
  }
});

test("a command in a folder also has its file's name, unless any other has that", async () => {
  const names = ["team/ship", "team/init", "a/test", "b/test"];
  const t = await setUp(
    ["a", "b"],
    Object.fromEntries(names.map((name) => [`.claude/commands/${name}.md`, `As ${name}`])),
  );
  const { stderr } = await t.pi2([], { input: "/ship\n/init\n/test\n" });
  expect(said(t.sent())).toMatch(/As team\/ship.*Write an AGENTS.md/);
  expect(stderr).toContain("Unknown command /test");
});

test.for([
  ["/reveiw this", 'There is no command /reveiw here, so it goes to the model as text. Did you mean "/review"?'],
  ["/kit.plan", "There is no command /kit.plan"],
  ["/undo", "-p does not run /undo"],
  ["/tmp is full", undefined],
  ["/var/log/app.log has it", undefined],
])("-p %s is sent as it is", async ([text, notice]) => {
  const t = await setUp(["ok"]);
  const { stderr } = await t.pi2(["-p", text]);
  expect(said(t.sent())).toContain(text);
  expect(stderr).toEqual(notice ? expect.stringContaining(notice) : expect.not.stringContaining("as text"));
});
