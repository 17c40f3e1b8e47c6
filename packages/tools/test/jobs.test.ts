import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { needs } from "#test-support";
import { isRunning, KEY, MASK, PATIENTLY, toolsIn } from "./harness.ts";

const UNTIL_GO = "until [ -e go ]; do sleep 0.02; done";

function jobsIn(files = {}, options = {}) {
  const events = [];
  const tools = toolsIn(files, { mode: "yolo", onJob: (event) => events.push(event), ...options });
  return {
    ...tools,
    events,
    go: () => writeFileSync(tools.path("go"), ""),
    start: (command, more = { terminal: true }) => tools.judged("bash", { command, ...more }),
    job: (action, more = {}) => tools.judged("job", { id: 1, action, ...more }),
    type: async (input, id = 1) => (await tools.judged("job", { id, action: "write", input, timeout: 20 })).text,
  };
}

afterEach(() => vi.useRealTimers());

/** Lets `seconds` pass for a command, once it has begun. */
async function after(seconds, { call }, input, context = {}) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const shown = [];
  const result = call("bash", input, { progress: (text) => shown.push(text), ...context });
  while (shown.length === 0) await new Promise(setImmediate);
  vi.advanceTimersByTime(seconds * 1000);
  vi.useRealTimers();
  return result;
}

describe("a command that takes long", () => {
  const command = `printf '48%% ${KEY.slice(0, 9)}'; ${UNTIL_GO}; echo ${KEY.slice(9)} 100%; exit 3`;

  test("goes on as a job after 120 s, and no output is lost or unmasked", async () => {
    const t = jobsIn();
    const first = await after(120, t, { command });
    expect(first).toMatchObject({ isError: false, details: { job: 1, running: true } });
    expect(first.text).toMatch(/^48% \n\[Not finished after 120 s, so it goes on as job 1\./);
    expect(await t.type("y\n").catch(({ message }) => message)).toContain("started without stdin");
    t.go();
    expect(await t.job("wait")).toMatchObject({
      text: expect.stringMatching(
        /^\[REDACTED:TEST_KEY\] 100%\n\[job 1 has ended, after \d+ seconds?\.\]\n\[Exit code 3\.\]$/,
      ),
      isError: true,
      details: { running: false, exitCode: 3 },
    });
    expect(t.events).toMatchObject([
      { type: "job_start", job_id: 1 },
      { type: "job_end", job_id: 1, exit_code: 3, signal: null, stopped: false },
    ]);
    expect(readFileSync(t.events[0].log, "utf8")).toContain(`48% ${MASK} 100%`);
    expect(t.box.takeJobNews()).toEqual([]);
  });

  test("does so in the sandbox too", async (context) => {
    needs(context, "bwrap");
    const t = jobsIn({}, { sandbox: { enabled: () => true, required: true } });
    await t.box.probeSandbox();
    expect((await after(120, t, { command })).details).toEqual({ job: 1, running: true });
    t.go();
    expect((await t.job("wait")).details).toMatchObject({ exitCode: 3 });
  });

  test.for([
    ["timeout: 120000 counts milliseconds", { timeout: 120_000 }, {}],
    ["it has a timeout of its own", { timeout: 120 }, {}],
    ["a workflow waits for its result", {}, { raw: true }],
    ["the model has no tool for jobs", {}, { turn: { setup: { tools: [{ name: "bash" }] } } }],
  ])("is stopped then if %s", async ([_, input, context]) => {
    const t = jobsIn();
    const { text, details } = await after(120, t, { command, ...input }, context);
    expect([text, details.timedOut, t.events]).toEqual([expect.stringContaining("Timed out after 120 s"), true, []]);
  });
});

describe("a background job", () => {
  test("gives only what is new, and its end is news once", async () => {
    const t = jobsIn();
    expect((await t.start(`echo one; ${UNTIL_GO}; echo two`, { background: true })).text).toMatch(/^Started job 1\./);
    expect((await t.job("read", { timeout: 20 })).text).toBe("one\n[job 1 is running.]");
    expect((await t.job("read")).text).toBe("[No new output.]\n[job 1 is running.]");
    expect((await t.job("wait", { timeout: 0.05 })).text).toMatch(/job 1 is running, after \d+ second/);
    t.go();
    await expect.poll(t.box.jobs, PATIENTLY).toEqual([]);
    expect(t.box.takeJobNews()).toEqual([expect.stringMatching(/^\[job 1 ended with exit code 0, and has unread/)]);
    expect(t.box.takeJobNews()).toEqual([]);
    expect((await t.job("read")).text).toBe("two\n[job 1 has ended.]\n[Exit code 0.]");
    expect(await t.job("write", { input: "x" })).toMatchObject({
      isError: true,
      text: expect.stringContaining("nothing was typed"),
    });
  });

  test("takes input, and Ctrl-D ends that", async () => {
    const t = jobsIn();
    writeFileSync(`${t.home}/.bashrc`, "echo from bashrc");
    await t.start("printf 'Go on? [y/N] '; read -r answer; echo got $answer; sort", { background: true });
    expect((await t.job("wait")).text).toBe("Go on? [y/N] \n[job 1 seems to wait for input.]");
    await expect(t.type("^C")).rejects.toThrow("needs a terminal");
    expect(await t.type("y\nb\na\n\x04")).toBe("got y\na\nb\n[job 1 has ended.]\n[Exit code 0.]");
  });

  test("shows what Python prints at once, and a command that wanted input is told how", async (context) => {
    needs(context, "python3");
    const t = jobsIn();
    await t.start(`python3 -c 'import time; print("listening"); time.sleep(600)'`, { background: true });
    expect((await t.job("read", { timeout: 20 })).text).toMatch(/^listening\n/);
    expect((await t.start("python3 -c 'input()'", {})).text).toContain("use terminal: true");
  });

  test("goes on when a wait is interrupted, and a flood is clipped", async () => {
    const t = jobsIn();
    await t.start("seq 50000; touch done; sleep 600", { background: true });
    await expect.poll(() => readFileSync(t.events[0].log, "utf8").endsWith("50000\n"), PATIENTLY).toBe(true);
    const { text } = await t.call("job", { id: 1, action: "wait" }, { signal: AbortSignal.abort() });
    expect(text).toMatch(/^1\n2\n.*left out\. Use read_file or grep on the log: .*\n50000\n\[job 1 is running/s);
    expect(text.length).toBeLessThan(31_500);
    expect(await t.job("stop")).toMatchObject({ isError: false, text: expect.stringContaining("job 1 was stopped") });
    expect(t.events.at(-1)).toMatchObject({ type: "job_end", stopped: true });
  });

  test("is also what a command leaves running, but not what pi2's own does", async () => {
    const t = jobsIn();
    expect((await t.start(`(${UNTIL_GO}; echo late) &`, {})).text).toContain("Left running as job 1");
    await t.box.exec(`(${UNTIL_GO}; echo hidden) &`);
    await expect(t.job("read", { id: 2 })).rejects.toThrow(/There is no job 2\. Running: job 1 \(/);
    t.go();
    expect((await t.job("wait")).text).toMatch(/^late\n\[job 1 has ended.*\]$/);
    await expect.poll(t.box.jobs, PATIENTLY).toEqual([]);
    expect(t.box.takeJobNews()).toEqual([]);
  });
});

describe("a terminal", () => {
  const ASK = "printf '? '; read -r line";

  test("is the command's own, and all that it prints last arrives", async () => {
    const { text, details } = await jobsIn().start("[ -t 0 -a -t 2 ] && stty size </dev/tty; seq 1900; exit 4");
    expect(text).toMatch(/^50 200\n1\n2\n.*\n1900\n\[job 1 has ended\.\]\n\[Exit code 4\.\]$/s);
    expect(details).toMatchObject({ exitCode: 4 });
  });

  test("shows what a person would see, from the first line that changed", async () => {
    const t = jobsIn();
    const menu = String.raw`printf 'Pick\n\033[1m> a\033[0m\n  b\n10%%\r99%%\n'; ${ASK}`;
    const redrawn = String.raw`printf '\033[4A  a\n> b\n\033[J'; ${ASK}`;
    const full = String.raw`printf '\033[?1049h\033[Htop\033[3;3Hlow'; read -r line; printf '\033[3;3HLOW'; read -r line`;
    expect((await t.start([menu, redrawn, full].join("; "))).text).toMatch(/^Pick\n> a\n {2}b\n99%\n\?\n\[job 1 seems/);
    expect(await t.type("\n")).toMatch(/^ {2}a\n> b\n\?\n\[/);
    expect((await t.job("read")).text).toMatch(/^\[Nothing new since:\]\n {2}a\n> b\n\?\n\[/);
    expect(await t.type("\n")).toMatch(/^top\n\n {2}low\n\[/);
    expect(await t.type("\\n")).toMatch(/^top\n\n {2}LOW\n\[/);
  });

  test("masks a key that is coloured, wrapped, or typed", async () => {
    const t = jobsIn();
    const coloured = String.raw`${KEY.slice(0, 9)}\033[31m${KEY.slice(9)}`;
    const { text } = await t.start(String.raw`printf '%190s${coloured}\n'; ${ASK}; ${ASK}`);
    expect(text.trim()).toMatch(/^\[REDACTED:TEST_KEY\]\n\?/);
    expect(await t.type(`${KEY}\n`)).toContain(`? ${MASK}\n?`);
    expect(readFileSync(t.events[0].log, "utf8") + JSON.stringify(t.events)).not.toContain(KEY);
  });

  test("answers a program that asks where the cursor is, and passes on Ctrl-C", async () => {
    const t = jobsIn();
    const asks = String.raw`stty -echo; printf '\033[6n'; read -rd R at; echo "at $(echo "$at" | tr -dc '0-9;')"`;
    expect((await t.start(`${asks}; ${ASK}`)).text).toMatch(/^at 1;1\n/);
    expect(await t.type("^C")).toContain("[Killed by SIGINT.]");
  });

  test("says when input lacks Enter", async () => {
    const t = jobsIn();
    await t.start(`${ASK}; echo got $line`);
    expect((await t.job("write", { input: "y", timeout: 0.1 })).text).toContain("had no Enter");
    expect(await t.type("es\n")).toContain("got yes");
  });

  test("is stopped with all that its shell has started", async () => {
    const t = jobsIn();
    await t.start("bash --norc");
    await t.type("nohup sleep 600 >/dev/null 2>&1 & echo $! $$ >pids");
    const pids = t.text("pids").split(" ").map(Number);
    expect(pids.map(isRunning)).toEqual([true, true]);
    await t.job("stop");
    expect([pids.map(isRunning), existsSync(`${t.home}/.bash_history`)]).toEqual([[false, false], false]);
  });
});

describe("typed input", () => {
  test("meets the deny rules, in the folder and with the variables that the shell has by then", async () => {
    const deny = ["bash(touch *)", "read(private/**)"];
    const t = jobsIn({ "private/a": "hidden words", "sub/b": "" }, { deny });
    await t.start("bash --norc");
    expect(await t.type("echo ok; touch made\n")).toContain("The deny rule bash(touch *)");
    await t.type("cd sub; f=../private/a\n");
    for (const line of ["cat ../private/a", "cat $f"]) expect(await t.type(line)).toContain("read(private/**)");
    // Each of these would run another line than the one that was judged.
    for (const keys of ["touX\x7fch made\n", "tou\\\n", "touc\tmade\n", "\x1b[A\n"])
      await expect(t.type(keys)).rejects.toThrow("only whole lines");
    expect(await t.type("tou")).toContain("command not found");
    expect(await t.type("ch made")).toContain("command not found");
    expect(["made", "sub/made"].map(t.path).some(existsSync)).toBe(false);
  });

  test("for any other program is judged a whole line at a time, as if a shell might get it", async () => {
    const t = jobsIn({}, { mode: "auto", deny: ["bash(touch *)"] });
    await t.start("while read -rp '> ' line; do echo \"got $line\"; done");
    expect(await t.type("print([x for x in (1, 2) if x > 1])\n")).toContain("got print");
    expect(await t.type("f(\n!touch made\n")).toContain("The deny rule");
    expect(await t.type("rm -rf .git\n")).toContain("needs approval");
    await t.job("write", { input: "tou", timeout: 0.01 });
    expect(await t.type("ch made\n")).toContain("The deny rule");
    t.box.useRules({ deny: ["bash(read *)"] });
    expect(await t.type("\n")).toContain("The deny rule bash(read *)");
  });

  test("follows the mode as it is now, while reading and stopping stay free", async () => {
    let mode = "yolo";
    const [asked, remembered, answers] = [[], [], ["no", "always", "no", "yes"]];
    const prompter = { permission: async (question) => asked.push(question) && { decision: answers.shift() } };
    const t = jobsIn({}, { mode: () => mode, prompter, remember: (rule) => remembered.push(rule) });
    await t.start("bash --norc");
    mode = "read-only";
    for (const keys of ["touch made\n", "\n", "\x04"]) expect(await t.type(keys)).toContain("read-only does not allow");
    expect(await t.type("\x03")).toContain("^C");
    mode = "normal";
    expect(await t.type("ls\n")).toContain("The user refused");
    await t.type("ls\n");
    expect(await t.type("echo $((6 * 7))\n")).toContain("42");
    // The rule lets it type there, and each command still needs its own.
    expect(await t.type("touch made\n")).toContain("The user refused");
    expect(asked.map(({ prompt }) => prompt.split("\n")[0])).toEqual(
      ["ls", "ls", "touch made"].map((line) => `job wants to type "${line}" into bash --norc`),
    );
    expect([remembered, existsSync(t.path("made"))]).toEqual([["type(bash --norc)"], false]);
    mode = "read-only";
    expect((await t.job("stop")).text).toContain("was stopped");
  });

  test("is not admitted by the rule that let its program start", async (context) => {
    needs(context, "python3");
    const t = jobsIn({}, { mode: "normal", allow: ["bash(python3 *)", "bash(python3)"] });
    await t.start("python3 -q");
    expect((await t.job("write", { input: "1\n" })).verdict.remedy).toBe("--allow 'type(python3 -q)'");
    t.box.useRules({ allow: ["type(python3 *)"] });
    expect(await t.type("6 * 7\n")).toContain("\n42\n");
  });
});

test("off Linux, output keeps its order, and the lack of a sandbox is put plainly", async ({ onTestFinished }) => {
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "freebsd" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  const { call, box } = toolsIn();
  const { text } = await call("bash", { command: "for n in $(seq 1 2 200); do echo $n; echo $((n + 1)) >&2; done" });
  expect(text.split("\n").map(Number)).toEqual(Array.from({ length: 200 }, (_, index) => index + 1));
  expect(await box.probeSandbox()).toBe("The sandbox needs Linux or macOS.");
});
