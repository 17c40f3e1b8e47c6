import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { call, needs } from "#test-support";
import { eventsOf, setUp } from "./harness.ts";

/** A zombie has ended, though in a container nobody may be there to reap it. */
function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe("stdin", () => {
  test.each([
    ["review", "\uFEFFa diff\n", "review\n\na diff\n"],
    ["-", "only this", "only this"],
  ])("is added to -p %s", async (prompt, input, content) => {
    const { pi2, sent } = await setUp(["ok"]);
    await pi2(["-p", prompt], { input });
    expect(sent().messages[1].content).toBe(content);
  });

  test("that stays silent is waited for, with a hint", async () => {
    const { pi2, sent } = await setUp(["ok"]);
    const running = pi2(["-p", "hi"], { input: null });
    await running.prints("stderr", "</dev/null");
    running.child.stdin.end("late");
    expect((await running).code).toBe(0);
    expect(sent().messages[1].content).toBe("hi\n\nlate");
  });

  test.for([
    ["yes | pi2 -p hi", "over 16 MB"],
    ["tr '\\0' x </dev/zero | pi2", "over 16 MB"],
    ["head -c 99 /dev/zero | pi2 -p hi", "not UTF-8 text"],
  ])("is refused in: %s", async ([line, words], context) => {
    needs(context, "bash");
    expect(await (await setUp()).shell(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  });
});

describe("stdout", () => {
  const long = { text: "0123456789\n".repeat(200_000), chunk: 50_000 };

  test("reaches a slow reader in full", async (context) => {
    needs(context, "bash");
    const { stdout } = await (await setUp([long])).shell("pi2 -p hi | { sleep 2; wc -c; }");
    expect(Number(stdout)).toBe(long.text.length);
  });

  test("that is closed early ends pi2 quietly", async (context) => {
    needs(context, "bash");
    const { stdout, stderr } = await (await setUp([long])).shell("pi2 -p hi | head -1; echo ${PIPESTATUS[0]}");
    expect(stdout).toBe("0123456789\n141\n");
    expect(stderr).toMatch(/^(↑.*\n)?$/);
  });
});

describe("a signal in mid-command", () => {
  const slow = call("bash", { command: "sleep 60 & echo $! > pid; echo partial; wait" });

  test.for([
    ["SIGINT", 130, "partial"],
    ["SIGTERM", 143, "partial"],
    ["SIGHUP", 129, "partial"],
    ["SIGKILL", null, "effects are unknown"],
  ])("%s ends the whole group, and -c goes on", async ([signal, code, result], context) => {
    needs(context, "bash");
    const { pi2, cwd, sent } = await setUp([slow, "Back."]);
    const running = pi2(["--mode", "yolo", "--json", "-p", "go"]);
    await running.prints("stdout", "tool_update");
    running.child.kill(signal);
    expect((await running).code).toBe(code);
    await vi.waitUntil(() => !isAlive(Number(readFileSync(join(cwd, "pid"), "utf8"))), { timeout: 20_000 });
    expect(await pi2(["-c", "-p", "go on"])).toMatchObject({ code: 0, stdout: "Back.\n" });
    expect(sent().messages[3].content).toContain(result);
  });
});

test("a server that a command left running lasts until pi2 ends", async (context) => {
  needs(context, "bash");
  const script = [
    call("bash", { command: "sleep 60 & echo $! > pid" }),
    call("bash", { command: "kill -0 $(cat pid) && echo up" }),
    "ok",
  ];
  const { pi2, cwd, sent } = await setUp(script);
  await pi2(["--mode", "yolo", "-p", "go"]);
  expect(sent().messages.at(-1).content).toBe("up");
  expect(isAlive(Number(readFileSync(join(cwd, "pid"), "utf8")))).toBe(false);
});

describe("line mode", () => {
  test("takes a prompt or a command a line, however the file was saved", async () => {
    const { pi2, server } = await setUp(["One.", "Two.", "Three."]);
    const input =
      "\uFEFFfirst\r\n\r\n/Mode YOLO\r\n/var/log/app.log shows a crash\r\n/new\r\nthird\r\n/history\r\n/quit\r\nnever";
    const { code, stdout } = await pi2(["chat"], { input });
    expect([code, stdout]).toEqual([
      0,
      "One.\nmode: yolo\nTwo.\nNew session.\nThree.\nuser: third\nassistant: Three.\n",
    ]);
    expect(server.requests.map(({ body }) => body.messages.length)).toEqual([2, 4, 2]);
  });

  test("stops at a mistyped command, and leaves no empty session", async () => {
    const { pi2, server, home } = await setUp(["never"]);
    const { code, stderr } = await pi2([], { input: "/mdoe read-only\ndelete it all\n" });
    expect([code, server.remaining, existsSync(join(home, ".local"))]).toEqual([2, 1, false]);
    expect(stderr).toContain('Did you mean "/mode"?');
  });

  test("goes on after a failed turn, and reports it in the exit code", async () => {
    const { pi2, home } = await setUp([{ error: { status: 404 } }, "Fine."]);
    const { code, stdout } = await pi2(["--json"], { input: "one\ntwo\n/usage\n" });
    expect([code, eventsOf(stdout).at(-1)]).toMatchObject([1, { type: "state", turn: 2 }]);
    expect(readdirSync(join(home, ".local/share/pi2/sessions"), { recursive: true })).toHaveLength(2);
  });
});

describe("on a terminal", () => {
  test("text streams, and Ctrl-C interrupts the turn but not the conversation", async (context) => {
    needs(context, "script");
    const hang = { text: "\x1b]0;evil\x07Streamed so far", chunk: 3, breakAfter: { frames: 8, how: "hang" } };
    const running = (await setUp([hang, "Second."])).onTerminal("");
    running.child.stdin.write("hello\n");
    await running.prints("stdout", "Streamed");
    running.child.stdin.write("\x03");
    await running.prints("stdout", "Interrupted.");
    running.child.stdin.write("again\n/quit\n");
    const { code, stdout } = await running;
    expect(code).toBe(0);
    expect(stdout).toContain("Second.");
    expect(stdout).not.toContain("evil");
  });

  test("-p asks before a command, and what was typed before is no answer", async (context) => {
    needs(context, "script", "bash");
    const touch = (name) => call("bash", { command: `touch ${name}` });
    const { onTerminal, cwd, sent } = await setUp([touch("first"), touch("second"), "Done."]);
    const running = onTerminal("-p go");
    running.child.stdin.write("y\n");
    await running.prints("stdout", "Allow?");
    running.child.stdin.write("not that one\n");
    await vi.waitUntil(() => running.seen.stdout.split("Allow?").length === 3, { timeout: 20_000 });
    running.child.stdin.write("Y\n");
    expect((await running).code).toBe(0);
    expect(["first", "second"].map((name) => existsSync(join(cwd, name)))).toEqual([false, true]);
    expect(sent().messages[3].content).toContain("not that one");
  });
});
