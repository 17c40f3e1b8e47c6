import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, needs, PNG } from "#test-support";
import { CONFIG, eventsOf, setUp } from "./harness.ts";

const said = (body) => body.messages.slice(1).map(({ content }) => content);

test("sessions are listed, resumed, forked, exported, totalled and removed", async () => {
  const step = (text) => ({ text, usage: { input: 1000, output: 100 } });
  const files = { [CONFIG]: "pricing: { mock: { input: 10, output: 10 } }" };
  const { pi2, bare, sent, cwd } = await setUp(["A", "<script>B</script>", "C", "D", "E"].map(step), files);
  await pi2([], { input: "first task\nsecond step\n" });
  await pi2(["-p", "other task"]);
  await pi2(["--no-session", "-p", "off the record"]);
  expect((await bare(["--list"])).stdout).toMatch(
    /^# +AGE +MODEL +MESSAGES +COST +TITLE\n1 +\S+ +mock +2 +~\$0\.0110 +other task\n2 +\S+ +mock +4 +~\$0\.0220 +first task\n$/,
  );

  expect((await bare(["export", "2"])).stdout).toMatch(/first task[\s\S]*second step/);
  await bare(["export", "2", "-o", "log.html"]);
  expect((await bare(["export", "-o", "no/log.json"])).stderr).toContain("its folder does not exist");
  expect(readFileSync(join(cwd, "log.html"), "utf8")).toMatch(/^<!doctype html>(?![\s\S]*<script>B)/i);
  await bare(["--resume", "2", "--fork-at", "1", "-p", "another way"]);
  expect(said(sent())).toEqual(["first task", "A", "another way"]);
  expect((await bare(["usage"])).stdout).toMatch(/\d{4}-\d\d-\d\d +endpoint +mock +\d[\s\S]*Total: ~\$0\.0440\n$/);

  expect((await bare(["--rm", "2"])).code).toBe(0);
  expect(JSON.parse((await bare(["--list", "--json"])).stdout).map(({ title }) => title)).toEqual([
    "first task",
    "first task",
  ]);
  expect(await bare(["--resume", "7"])).toMatchObject({ code: 2, stderr: expect.stringContaining("no session 7") });
});

test("after a project has moved, -c says how to resume its session there", async () => {
  const { pi2, bare, cwd, sent } = await setUp(["A", "B"]);
  await pi2(["-p", "a"]);
  renameSync(cwd, `${cwd}2`);
  const { code, stderr } = await bare(["-c", "-p", "b"], { cwd: `${cwd}2` });
  expect([code, stderr]).toEqual([2, expect.stringContaining("has no session")]);
  await bare(["--resume", /--resume (.*)/.exec(stderr)[1], "-p", "b"], { cwd: `${cwd}2` });
  expect(said(sent())).toEqual(["a", "A", "b"]);
});

test("a session of format 1 goes on with the model that it had chosen, and its recap is built upon", async () => {
  const { bare, server, home } = await setUp(["Still 2.", "A new summary."]);
  const data = join(home, ".local/share/pi2");
  cpSync(join(import.meta.dirname, "../../../packages/session/test/fixtures/v1"), data, { recursive: true });
  const path = join(data, "sessions/shop-1duuikcov4keh/2026-12-26T10-21-45-oh70fvtdrq.jsonl");
  const config = `providers: { anthropic: { baseUrl: "${server.origin}" } }\ncompaction: { keepTurns: 1 }`;
  writeFileSync(join(home, "config.yaml"), config);
  const env = { PI_CONFIG_HOME: home, ANTHROPIC_API_KEY: "not-a-real-key" };
  const { code, stdout } = await bare(["--resume", path], { env, input: "What is it now?\n/compact\n" });
  expect([code, stdout]).toEqual([0, expect.stringContaining("Still 2.")]);
  const [turn, summary] = server.requests.map(({ body }) => body);
  expect([turn.model, turn.thinking?.type ?? "disabled"]).toEqual(["claude-haiku-4-5", "disabled"]);
  expect(JSON.stringify(summary.messages)).toContain("The price was raised to 2.");
});

test("pi2 undo, in a dirty tree, takes back only the turn, and pi2 redo loses nothing", async (context) => {
  needs(context, "git", "bash");
  const script = [
    call("edit_file", { path: "run.sh", old_string: "one", new_string: "two" }),
    call("bash", { command: "echo new > made.txt; echo turn >> notes.txt; chmod 644 run.sh" }),
    "Done.",
    "Fresh.",
  ];
  const { pi2, bare, cwd, sent } = await setUp(script, { "app/run.sh": "echo one\r\n", "app/notes.txt": "mine\n" });
  const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
  const text = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8") : undefined);
  writeFileSync(join(cwd, ".git/HEAD"), "ref: refs/heads/main\n");
  git("init", "-q");
  git("add", "run.sh");
  chmodSync(join(cwd, "run.sh"), 0o750);
  await pi2(["--mode", "yolo", "-p", "change things"]);
  writeFileSync(join(cwd, "notes.txt"), "mine, afterwards\n");
  const index = readFileSync(join(cwd, ".git/index"));

  const { stdout } = await bare(["undo"]);
  expect(stdout).toMatch(
    /^Took back: change things\n {2}removed made\.txt \(changed by a command or you\)\n {2}restored run\.sh.*\n {2}left alone notes\.txt/,
  );
  expect([text("run.sh"), statSync(join(cwd, "run.sh")).mode & 0o777, text("made.txt"), text("notes.txt")]).toEqual([
    "echo one\r\n",
    0o750,
    undefined,
    "mine, afterwards\n",
  ]);
  expect([readFileSync(join(cwd, ".git/index")), git("for-each-ref")]).toEqual([index, ""]);
  await bare(["redo"]);
  expect([text("run.sh"), text("made.txt")]).toEqual(["echo two\r\n", "new\n"]);
  await bare(["undo"]);
  await bare(["-c", "-p", "anew"]);
  expect(said(sent())).toEqual(["anew"]);
});

test("line mode has the tree, undo and the context", async () => {
  const { pi2 } = await setUp(["A", "B", "C"]);
  const { stdout, code } = await pi2(["--context-window", "100000"], {
    input: "a\nb\n/tree 1\nc\n/tree\n/undo\n/context\n/jobs\n/tree 9\nnever\n",
  });
  expect(stdout).toMatch(
    /Going on after 1 turn\..*\nC\n\* +1 {2}a\n +2 {2}└ b\n\* +3 {2}└ c\nTook back: c\n[\d.]+k of 100\.0k tokens \(1%\)[\s\S]*tool results +0\nNothing is running\.\n$/,
  );
  expect(code).toBe(2);
});

describe("permissions", () => {
  const bash = (command) => call("bash", { command });

  test("the rule that a refusal names admits that call", async (context) => {
    needs(context, "bash");
    const { pi2, cwd } = await setUp([bash("touch 'a b'"), "No.", bash("touch 'a b'"), "Yes."]);
    const [{ remedy }] = eventsOf((await pi2(["--json", "-p", "go"])).stdout).at(-1).denied;
    const flags = execFileSync("bash", ["--norc", "-c", `printf '%s\\n' ${remedy}`], { encoding: "utf8" })
      .trimEnd()
      .split("\n");
    expect([(await pi2([...flags, "--fail-on-denied", "-p", "go"])).code, existsSync(join(cwd, "a b"))]).toEqual([
      0,
      true,
    ]);
  });

  test("a deny rule holds in yolo, and a wrong rule is a usage error", async () => {
    const { pi2, sent } = await setUp([bash("cat secrets/a"), call("grep", { pattern: "hidden" }), "ok"], {
      "app/secrets/a": "hidden text",
    });
    expect((await pi2(["--mode", "yolo", "--deny", "read(secrets/**)", "--fail-on-denied", "-p", "go"])).code).toBe(1);
    expect(JSON.stringify(sent())).not.toContain("hidden text");
    expect(await pi2(["--allow", "bash(npm test", "-p", "go"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--allow: The rule"),
    });
  });

  test("a deny rule never misses in silence", async () => {
    const { pi2, cwd } = await setUp([bash("rm a"), "ok"], { "app/a": "" });
    await pi2(["--mode", "yolo", "--deny", "Bash(rm:*)", "-p", "go"]);
    expect(existsSync(join(cwd, "a"))).toBe(true);
    expect(await pi2(["--deny", "writefile", "-p", "go"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "write_file"?'),
    });
  });

  test("in auto, a script writes only in the workspace, and sees neither pi2's config nor its sessions", async (context) => {
    needs(context, "bwrap", "bash");
    const files = {
      [CONFIG]: "# private note",
      "app/s.sh": "echo in > inside; echo out > ~/outside; cat ~/.config/pi2/*; ls -R ~/.local/share/pi2",
    };
    const { pi2, home, sent } = await setUp([bash("sh s.sh"), "ok"], files);
    expect((await pi2(["--mode", "auto", "--fail-on-denied", "-p", "go"])).code).toBe(0);
    expect([existsSync(join(home, "app/inside")), existsSync(join(home, "outside"))]).toEqual([true, false]);
    expect(sent().messages.at(-1).content).not.toMatch(/private note|T\d\d.*jsonl/);
  });

  test("without bubblewrap, auto says so once and runs nothing unasked, and --sandbox on refuses to start", async (context) => {
    needs(context, "bash");
    const { pi2, home, server } = await setUp([bash("touch a"), bash("touch b"), "ok"], {
      "bin/bwrap": "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1",
    });
    chmodSync(join(home, "bin/bwrap"), 0o755);
    const env = { PATH: `${home}/bin:${process.env.PATH}` };
    expect((await pi2(["--mode", "auto", "-p", "go"], { env })).stderr.match(/There is no sandbox/g)).toHaveLength(1);
    expect(server.requests.at(-1).body.messages.at(-1).content).toContain(
      "Without a sandbox, mode auto needs approval",
    );
    expect(await pi2(["--sandbox", "on", "-p", "go"], { env })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no namespaces"),
    });
  });
});

test("an export in ATIF has its images beside it, and no key", async () => {
  const key = "sk-made-up-0123456789abcdefghij";
  const calls = [
    { name: "read_file", input: { path: "logo.png" } },
    { name: "read_file", input: { path: "AGENTS.md" } },
  ];
  const files = {
    "app/logo.png": Buffer.from(PNG, "base64"),
    "app/AGENTS.md": `Deploy with ${key}`,
    "app/out/.keep": "",
  };
  const { pi2, bare, cwd } = await setUp([{ calls }, "Seen."], files);
  await pi2(["-p", "Look."], { env: { OPENAI_API_KEY: key } });
  const [printed] = await Promise.all([bare(["export", "--format", "atif"]), bare(["export", "-o", "out/run.json"])]);
  const text = readFileSync(join(cwd, "out/run.json"), "utf8");
  expect(text.match(/Deploy with/g)).toHaveLength(2);
  expect(text + printed.stdout).not.toContain(key);
  const { agent, steps } = JSON.parse(text);
  expect(agent.version).toMatch(/^\d+\.\d+\.\d+/);
  const { path } = steps[2].observation.results[0].content[1].source;
  expect(readFileSync(join(cwd, "out", path), "base64")).toBe(PNG);
  expect(JSON.parse(printed.stdout).steps[2].observation.results[0].content).toContain("only an export to a file");
});
