import { FAILURES } from "@pi2/testkit";
import { expect, test } from "vitest";
import { call } from "#test-support";
import { CTRL_D, CTRL_O, ESC, expectRestored, hanging, held, project } from "./console-harness.ts";
import { CONFIG, MAIN } from "./harness.ts";

const numbered = (count) => Array.from({ length: count }, (_, n) => `row ${n}`).join("\n");

test("a turn shows its thinking, calls, answer and cost, and stays in the scrollback on exit", async () => {
  const usage = { input: 1000, output: 100 };
  const { open } = await project(
    [
      { thinking: "Private musings.", ...call("read_file", { path: "a.txt" }), usage },
      { ...call("edit_file", { path: "a.txt", old_string: "two", new_string: "2" }), usage },
      { ...call("bash", { command: "seq 1 20; exit 3" }), usage },
      { text: "**Done.**\n\n| a |\n|---|\n| b |", usage },
    ],
    { "app/a.txt": "one\ntwo\nthree\n", [CONFIG]: "pricing: { mock: { input: 1, output: 10 } }" },
  );
  const pi2 = await open(["--mode", "yolo", "--context-window", "100000", "--reasoning", "low"], {
    cols: 72,
    rows: 36,
  });
  const screen = await pi2.send("Change it", " tok ·");
  expect(
    screen
      .replace(/[\d.]+s$/gm, "1s")
      .replace(/context \d+%/, "context N%")
      .replace(/\n{3,}/, "\n\n"),
  ).toBe(`› Change it

∴ Thought (Ctrl-O)

✓ Read a.txt · 3 lines
✓ Edit a.txt · +1 −1
  1   one
  2 - two
  2 + 2
  3   three

✗ Run seq 1 20; exit 3 · exit 3 · 1s
  … 15 earlier lines (Ctrl-O)
  16
  17
  18
  19
  20

Done.

┌───┐
│ a │
├───┤
│ b │
└───┘

↑4.0k ↓0.4k tok · ~$0.0080 · 1s

${"─".repeat(72)}
›
${"─".repeat(72)}
  mock · reasoning low · yolo · context N% · ~$0.0080 · trunk`);

  pi2.type(CTRL_O);
  await pi2.shows("\n  7\n");
  pi2.type(CTRL_D);
  expect(await pi2.exited).toMatchObject({ exitCode: 0 });
  expectRestored(pi2);
  expect(pi2.all()).toMatch(/› Change it[\s\S]*Private musings\.[\s\S]*│ b │[\s\S]*To go on: pi2 --resume /);
});

test("a write shows while it streams, and a command's output and time while it runs", async () => {
  const write = {
    ...call("write_file", { path: "big.txt", content: numbered(100) }),
    chunk: 100,
    breakAfter: { frames: 7, how: "hang" },
  };
  const pi2 = await (await project([write, call("bash", { command: "echo so far; sleep 600" })])).open([
    "--mode",
    "yolo",
  ]);
  pi2.type("write\r");
  expect(await pi2.shows(/○ Write big.txt\n( {2}row \d+\n){7}/)).not.toContain("row 1\n");
  pi2.type(ESC);
  await pi2.shows("⎯ interrupted ⎯");
  pi2.type("run\r");
  await pi2.shows(/○ Run echo so far; sleep 600 · \d+s\n {2}so far/);
  pi2.type(ESC);
  await pi2.shows("✗ Run");
});

test("the view stays put while the user reads, typing goes on, and it returns on submit", async () => {
  const late = held("The late answer");
  const pi2 = await (await project([numbered(200), late, "Third"])).open();
  await pi2.send("one", "row 199");
  pi2.type("two\r");
  await pi2.shows("Waiting for the model");
  pi2.type("\x1b[5~\x1b[<64;1;1Mtyped");
  await pi2.drafts("typed");
  const reading = pi2.lines().slice(0, 20);
  expect(reading.join()).not.toContain("row 199");
  late.release();
  await pi2.hides("Esc stops");
  expect(pi2.lines().slice(0, 20)).toEqual(reading);
  expect(pi2.terminal.buffer.active).toMatchObject({ cursorX: 7, cursorY: 27 });
  expect(await pi2.send("", "Third")).toContain("The late answer");
});

test("a retry is one line that counts down, a failed attempt's text goes, and a fallback says why", async () => {
  const rate = (seconds) => ({ error: { ...FAILURES["openai.rate"], headers: { "retry-after": seconds } } });
  const broken = { text: "Doomed text here", chunk: 6, breakAfter: { frames: 3, how: "reset" } };
  const { open } = await project([broken, rate("0"), rate("30"), rate("900"), "From the spare."]);
  const pi2 = await open(["--fallback", "spare"]);
  pi2.type("go\r");
  const first = Number(/retry 3 in (\d+)s/.exec(await pi2.shows(/retry 3 in \d+s/))[1]);
  const screen = await pi2.until((screen) => Number(/retry 3 in (\d+)s/.exec(screen)?.[1]) < first);
  expect([screen.match(/↻/g).length, screen.includes("Doomed")]).toEqual([1, false]);
  pi2.type(ESC);
  await pi2.shows("⎯ interrupted ⎯");
  expect(await pi2.send("again", "From the spare.")).toMatch(/↪ Going on with spare: .+/);
});

test("text that would set the title or clear the screen is shown harmlessly, even in pieces", async () => {
  const pi2 = await (
    await project([{ text: "\x1b]0;evil\x07\x1b[2J\x1b]52;c;eA==\x07{red-fg}safe", chunk: 2, delayMs: 5 }])
  ).open();
  const titles = [];
  pi2.terminal.onTitleChange((title) => titles.push(title));
  expect(await pi2.send("hello", "safe")).toContain("› hello\n\n␛]0;evil␇␛[2J␛]52;c;eA==␇{red-fg}safe");
  pi2.type(CTRL_D);
  await pi2.exited;
  expect([titles, pi2.raw().includes("\x1b]52")]).toEqual([[], false]);
});

test("wide characters line up, and the real cursor sits at the caret", async () => {
  const cells = ["漢字", "😀", "❤️", "👨‍👩‍👧", "e\u0301"];
  const pi2 = await (await project([`| x |\n|---|\n${cells.map((cell) => `| ${cell} |\n`).join("")}`])).open();
  await pi2.send("table", "└");
  const buffer = pi2.terminal.buffer.active;
  expect(
    cells.map((_, n) =>
      buffer
        .getLine(5 + n)
        .getCell(7)
        .getChars(),
    ),
  ).toEqual(cells.map(() => "│"));
  pi2.type(`${cells.join("")}|\x02`);
  await pi2.until(() => buffer.getLine(buffer.cursorY).getCell(buffer.cursorX).getChars() === "|");
  expect(buffer.cursorX).toBe(2 + 11);
});

test("a window of two columns, or one cell, clips", async () => {
  const pi2 = await (
    await project([call("bash", { command: "ls" }), hanging("| 漢 | b |\n|-|-|\n| 1 | 2 |\n\n- Streaming")])
  ).open();
  pi2.type("go\r/");
  await pi2.shows("Streaming");
  for (const [cols, rows] of [
    [2, 30],
    [1, 1],
    [80, 2],
    [80, 24],
  ]) {
    const frames = pi2.raw().split("\x1b[2J").length;
    pi2.resize(cols, rows);
    await pi2.until(() => pi2.raw().split("\x1b[2J").length > frames);
  }
  await pi2.shows("• Streaming");
});

test("NO_COLOR has no colour, and progress goes only where it was asked for", async () => {
  const { open } = await project([
    hanging("# Title\n\n```js\nconst a = 1\n```"),
    hanging("Sweeping"),
    hanging("Second"),
  ]);
  const plain = await open([], { env: { NO_COLOR: "1" } });
  plain.type("go\r");
  await plain.shows(/const a = 1[\s\S]*━/);
  expect(["38;5;", "\x1b]9;4"].filter((sequence) => plain.raw().includes(sequence))).toEqual([]);

  const sweeping = await open([], { env: { PI_PROGRESS: "sweep" } });
  sweeping.type("go\r");
  await sweeping.shows(/Sweeping[\s\S]*━/);
  expect(["38;5;31m", "38;5;45m"].map((colour) => sweeping.raw().includes(colour))).toEqual([true, false]);

  const busy = await open([], { env: { PI_OSC_PROGRESS: "on" } });
  busy.type("go\r");
  await busy.until(() => busy.raw().includes("\x1b]9;4;3\x07") && busy.raw().includes("38;5;45m"));
  busy.kill("SIGTERM");
  await busy.exited;
  expect(busy.raw()).toContain("\x1b]9;4;0\x07");
});

test.for(["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"])("%s gives the terminal back", async (signal) => {
  const { start, server } = await project();
  const shell = start("bash", [
    "-c",
    `ulimit -c 0; bash -c 'echo pid $$; exec "$@"' - "$@"; echo; stty -a`,
    "-",
    process.execPath,
    MAIN,
    "-e",
    server.url,
  ]);
  await shell.shows("trunk");
  process.kill(Number(/pid (\d+)/.exec(shell.raw())[1]), signal);
  await shell.exited;
  expectRestored(shell);
  expect(shell.all()).toMatch(/ icanon[\s\S]* echo /);
});

test("a crash gives the terminal back, and says what it was", async () => {
  const crash = "data:text/javascript,process.on('SIGUSR2',()=>{throw Error('boom')})";
  const { start, server } = await project();
  const pi2 = start(process.execPath, ["--import", crash, MAIN, "-e", server.url]);
  await pi2.shows("trunk");
  pi2.kill("SIGUSR2");
  expect(await pi2.exited).toMatchObject({ exitCode: 1 });
  expectRestored(pi2);
  expect(pi2.all()).toContain("pi2: boom");
});

test("Ctrl-Z hands over to the shell, and fg brings the draft back", async () => {
  const { start, server } = await project();
  const shell = start("bash", ["--norc", "--noediting", "-i"]);
  shell.type(`'${process.execPath}' '${MAIN}' -e ${server.url}\r`);
  await shell.shows("trunk");
  shell.type("my draft\x1a");
  await shell.shows("Stopped");
  expectRestored(shell);
  shell.type("fg\r");
  await shell.drafts("my draft");
  shell.type(`\x15${CTRL_D}`);
  await shell.until(() => shell.terminal.buffer.active.type === "normal");
});
