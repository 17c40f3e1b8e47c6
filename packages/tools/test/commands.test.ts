import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { needs, scratch } from "#test-support";
import { isRunning, KEY, MASK, MODEL, PATIENTLY, toolsIn } from "./harness.ts";

const bash = (command: string, more = {}) => toolsIn().call("bash", { command, ...more });
const logOf = (text: string) => /\/\S+\.log/.exec(text)?.[0] ?? expect.unreachable(text);

describe("results", () => {
  test("stdout and stderr come in order, also when opened by name", async () => {
    expect(await bash("echo a; echo b >&2; echo c >/dev/stdout; echo d >/dev/stderr")).toMatchObject({
      text: "a\nb\nc\nd",
      isError: false,
      details: { exitCode: 0, signal: null, timedOut: false },
    });
  });

  test.each([
    ["true", "[No output.]", 0, null],
    ["printf '1%%\\r2%%\\r'; sleep 0.1; printf '\\nend\\r\\n'", "1%\n2%\nend", 0, null],
    ["echo no; exit 3", "no\n[Exit code 3.]", 3, null],
    ["kill -KILL $$", "[Killed by SIGKILL.]", null, "SIGKILL"],
  ])("%s", async (command, text, exitCode, signal) => {
    const details = { exitCode, signal, timedOut: false };
    expect(await bash(command)).toMatchObject({ text, isError: exitCode !== 0, details });
  });

  test("output is streamed while the command runs", async () => {
    const { call, path } = toolsIn();
    let shown = "";
    const progress = (text: string) => {
      shown += text;
      writeFileSync(path("seen"), "");
    };
    await call("bash", { command: "echo one; until [ -e seen ]; do sleep 0.01; done; echo two" }, { progress });
    expect(shown).toBe("one\ntwo\n");
  });

  test("escapes and keys reach neither the model nor the screen, even in pieces", async () => {
    const pieces = ["\\033[3", "1m\\303", `\\251 ${KEY.slice(0, 9)}\\033[0m`, `${KEY.slice(9)}\\033]0;t`, "itle\\007"];
    const command = pieces.map((piece) => `printf '${piece}'`).join("; sleep 0.02; ");
    const shown: string[] = [];
    const { text } = await toolsIn().call("bash", { command }, { progress: (text) => shown.push(text) });
    expect([text, shown.join("")]).toEqual([`é ${MASK}`, `é ${MASK}`]);
  });

  test("the environment is the one given, with keys redacted", async () => {
    const { call } = toolsIn({ ".env": "DB=prod" }, { env: { PATH: process.env.PATH, PASSED: KEY } });
    const { text } = await call("bash", { command: "env" });
    expect(text).toContain(`PASSED=${MASK}`);
    expect(text).not.toMatch(/^(DB|VITEST)=/m);
  });

  test("a command that cannot start says why", async () => {
    expect((await bash("a\0b")).text).toContain("NUL");
    expect((await bash(`: ${"x".repeat(3e6)}`)).text).toContain("too long");
    expect((await toolsIn({}, { env: { PATH: scratch() } }).call("git", { args: [] })).text).toContain(
      "not on the PATH",
    );
    expect((await toolsIn({}, { cwd: join(scratch(), "gone") }).call("bash", { command: ":" })).text).toContain(
      "is gone",
    );
  });
});

describe("nothing waits for a person", () => {
  test.each(["cat", "read -r line", "read -rs password </dev/tty", "$EDITOR f", "seq 99 | $PAGER"])(
    "%s",
    async (command) => {
      const { call } = toolsIn({}, { env: { PATH: process.env.PATH, EDITOR: "sleep 600", PAGER: "sleep 600" } });
      expect((await call("bash", { command, timeout: 20 })).details).toMatchObject({ timedOut: false });
    },
  );

  test("git runs without a shell, an editor or a pager", async (context) => {
    needs(context, "git");
    const { call, home } = toolsIn({ f: "" });
    const waits = "sleep 600 #";
    writeFileSync(join(home, ".gitconfig"), `[user]\nname=T\nemail=t@t.test\n[core]\neditor=${waits}\npager=${waits}`);
    const git = (...args: string[]) => call("git", { args });
    await git("init");
    await git("git", "add", "f");
    expect(await git("commit")).toMatchObject({ isError: true, text: expect.stringContaining("empty commit message") });
    await git("commit", "-m", "$(echo a); *");
    expect((await git("--paginate", "log", "--format=%Cred%s", "--color=always")).text).toBe("$(echo a); *");
  });
});

describe("long output", () => {
  test("short output leaves no file", async () => {
    const { call, cacheDir } = toolsIn();
    await call("bash", { command: "seq 1000" });
    expect(existsSync(cacheDir) ? readdirSync(cacheDir) : []).toEqual([]);
  });

  test("the model gets head and tail, and a private, redacted log has it all", async () => {
    const { text } = await bash(`seq 20000; echo ${KEY}; seq 20000`);
    const [, last, next] = /^1\n2\n.*\n(\d+)\n\[.* left out, from line (\d+)\..*\n20000$/s.exec(text) ?? [];
    expect(Number(next)).toBe(Number(last) + 1);
    expect(text.length).toBeLessThan(31_500);
    const log = logOf(text);
    expect(readFileSync(log, "utf8").split("\n").slice(19_999, 20_002)).toEqual(["20000", MASK, "1"]);
    expect([log, dirname(log)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  });

  test("500 MB gives head, tail and a capped log", async () => {
    const { text } = await bash("echo first; yes 0123456789 | head -c 500000000; echo last");
    expect(text).toMatch(/^first\n.*first 10 MB.*last$/s);
    expect(statSync(logOf(text)).size).toBe(10 * 1024 ** 2);
  });

  test("a small window gets less, cut between characters", async () => {
    const model = { ...MODEL, contextWindow: 4096 };
    const { text } = await toolsIn().call("bash", { command: "yes 😀é | head -n 9000 | tr -d '\\n'" }, { model });
    expect(text).toMatch(/^[😀é]+\n\[.*\]\n[😀é]+$/u);
    expect(Buffer.byteLength(text)).toBeLessThan(3072);
  });

  test("old logs are pruned when a new one is made", async () => {
    const { call, cacheDir } = toolsIn();
    const [old, recent] = [join(cacheDir, "output/old.log"), join(cacheDir, "output/recent.log")];
    mkdirSync(dirname(old), { recursive: true });
    for (const log of [old, recent]) writeFileSync(log, "");
    utimesSync(old, 1, 1);
    await call("bash", { command: "seq 20000" });
    await expect.poll(() => [old, recent].map(existsSync), PATIENTLY).toEqual([false, true]);
  });

  test("commands still run when the cache cannot be written", async () => {
    const { call } = toolsIn({}, { cacheDir: join(scratch({ file: "" }), "file/cache") });
    expect((await call("bash", { command: "seq 20000" })).text).toMatch(/No log could be saved.*20000$/s);
    expect((await call("bash", { command: "echo e >&2" })).text).toBe("e");
  });
});

describe("background jobs", () => {
  test("one returns at once, logs as it goes, and without the tool job says how to stop it", async () => {
    const { call } = toolsIn();
    const turn = { setup: { tools: [{ name: "bash" }] } };
    const { text } = await call("bash", { command: `echo ${KEY}; sleep 600`, background: true }, { turn });
    const [kill, pid] = /kill -- -(\d+)/.exec(text);
    const log = () => readFileSync(logOf(text), "utf8");
    await expect.poll(log, PATIENTLY).toBe(`${MASK}\n`);
    expect(isRunning(Number(pid))).toBe(true);
    await call("bash", { command: kill });
    await expect.poll(log, PATIENTLY).toContain("[Killed by SIGTERM.]");
  });

  test("a timeout ends one", async () => {
    const { text } = await bash("sleep 600", { background: true, timeout: 0.05 });
    await expect.poll(() => readFileSync(logOf(text), "utf8"), PATIENTLY).toMatch(/Timed out.*\n\[Killed/);
  });

  test("a full log keeps the latest output", async () => {
    const { text } = await bash("yes 0123456789 | head -c 11000000; echo last", { background: true });
    const log = () => readFileSync(logOf(text), "utf8");
    await expect.poll(() => log().slice(-30), PATIENTLY).toContain("last\n\n[Exit code 0.]");
    expect(log().slice(0, 30)).toContain("The log reached 10 MB");
  });
});
