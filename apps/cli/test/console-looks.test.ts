import { expect, test } from "vitest";
import { call } from "#test-support";
import { CTRL_D, CTRL_O, LISTENING, project } from "./console-harness.ts";

const CODE = { "app/src/sum.js": "const total = price * 2;\nexport default total;\n" };
const EDIT = call("edit_file", { path: "src/sum.js", old_string: "price", new_string: "cost" });
const read = (path) => ({ name: "read_file", input: { path } });

/** The first cell of `word`, in the first row that has `line`. */
function cellOf({ terminal, lines }, line, word) {
  const y = lines().findIndex((each) => each.includes(line));
  return y < 0 ? undefined : terminal.buffer.active.getLine(y).getCell(lines()[y].indexOf(word));
}

test("the first screen has the folder, the model, the mode and hints, until the conversation begins", async () => {
  const pi2 = await (await project(["Hi."])).open([], { cols: 80, rows: 24 });
  const firstFrame = pi2.raw().split("\x1b[?2026l")[0];
  expect(firstFrame).toContain("~/app");
  await pi2.shows(/folder +~\/app\n +model +mock\n +mode +normal: writes in the workspace[\s\S]*\/help +lists/);
  pi2.type("\x1b[Z");
  await pi2.shows(/mode +auto: /);
  expect(await pi2.send("hello", "Hi.")).toMatch(/^› hello/);
  await pi2.send("/new", "~/app");
  pi2.type(CTRL_D);
  await pi2.exited;
  expect(pi2.all()).not.toContain("~/app");
});

test("keypad digits of the kitty protocol are typed", async () => {
  const pi2 = await (await project()).open();
  pi2.type("\x1b[57400u\x1b[57409;129u\x1b[57404;129u");
  await pi2.drafts("1.5");
});

test("a run of reads is one line, with any failure under it, and Ctrl-O opens it", async () => {
  const { open } = await project(
    [
      { calls: [read("a.txt"), read("src/sum.js"), read("nosuch.txt")] },
      { thinking: "Hm.", text: "\n", ...call("grep", { pattern: "total" }) },
      { text: "Now alone.", calls: [read("a.txt")] },
      "Seen.",
    ],
    { ...CODE, "app/a.txt": "alpha\n" },
  );
  const pi2 = await open([], { rows: 40 });
  expect(await pi2.send("look", "Seen.")).toMatch(
    /^› look\n\n✓ Read 2 files, 1 search · a.txt, sum.js\n✗ Read nosuch.txt\n {2}.+\n\nNow alone.\n\n✓ Read a.txt · 1 line\n/,
  );
  pi2.type(CTRL_O);
  await pi2.shows(/alpha\n\n✓ Read src\/sum.js · 2 lines[\s\S]*Hm\.\n\n✓ Search for total · 2 lines/);
});

test("a diff has syntax colour and marked words, in the question and after it", async () => {
  const pi2 = await (await project([EDIT, "Done."], CODE)).open(["--mode", "strict"]);
  const isColoured = () =>
    cellOf(pi2, "+ const total", "const")?.getFgColor() === 133 &&
    cellOf(pi2, "+ const total", "cost").isInverse() &&
    cellOf(pi2, "- const total", "price").isInverse() &&
    !cellOf(pi2, "- const total", "total").isInverse();
  pi2.type("edit\r");
  await pi2.until((screen) => screen.includes(LISTENING) && screen.includes("Allow editing sum.js?") && isColoured());
  await pi2.send("y", "Done.");
  await pi2.until(isColoured);
  expect(pi2.raw()).not.toContain("\x1b]11;");
});

test.for([
  ["ffff/ffff/ffff", 0xe4f3e7, 0xbae0c1],
  ["0000/0000/0000", 0x061509, 0x0f3516],
])("on the background %s, changed lines are tinted", async ([background, line, word]) => {
  const pi2 = await (await project([EDIT, "Done."], CODE)).open([], { env: { COLORTERM: "truecolor" } });
  pi2.terminal.parser.registerOscHandler(11, () => !pi2.type(`\x1b]11;rgb:${background}\x1b\\`));
  await pi2.send("edit", "Done.");
  await pi2.until(() => cellOf(pi2, "+ const total", "const").getBgColor() === line);
  expect(cellOf(pi2, "+ const total", "cost").getBgColor()).toBe(word);
  expect(cellOf(pi2, "export default", "export").isBgDefault()).toBe(true);
  await pi2.drafts("");
});

test("/diff opens on a summary by file, with each file's diff below", async () => {
  const long = call("write_file", { path: "long.txt", content: "line\n".repeat(100) });
  const { open } = await project([EDIT, long, call("bash", { command: "rm old.txt; echo K=1 > .env" }), "Done."], {
    ...CODE,
    "app/old.txt": "old\n",
  });
  const pi2 = await open(["--mode", "yolo"], { cols: 70, rows: 24 });
  await pi2.send("edit", "Done.");
  await pi2.send("/diff", "files changed");
  expect(pi2.lines().slice(0, 11)).toEqual([
    "› /diff",
    "3 files changed +101 −2",
    `  A long.txt    +100 −0 ${"■".repeat(20)}`,
    "  D old.txt     +0 −1   ■",
    "  M src/sum.js  +1 −1   ■■",
    "Not shown:",
    "  added .env (secret)",
    "",
    "long.txt (added) +100 −0",
    "─".repeat(70),
    "  1 + line",
  ]);
  pi2.type("\x1b[6~".repeat(10));
  await pi2.shows(/src\/sum.js \+1 −1\n─+\n1 - const total = price/);
});

test("the first screen, a checklist, a diff and /diff survive a window of any size", async () => {
  const steps = [{ step: "漢字", status: "pending" }];
  const { open } = await project([call("update_plan", { steps }), EDIT, "Done."], CODE);
  const pi2 = await open();
  async function shrink(wanted) {
    for (const size of [
      [1, 1],
      [2, 30],
      [9, 6],
      [80, 24],
    ]) {
      const frames = pi2.raw().split("\x1b[2J").length;
      pi2.resize(...size);
      await pi2.until(() => pi2.raw().split("\x1b[2J").length > frames);
    }
    await pi2.shows(wanted);
  }
  await shrink("~/app");
  await pi2.send("edit", "Done.");
  await pi2.send("/diff", "1 file changed");
  await shrink("Checklist");
});
