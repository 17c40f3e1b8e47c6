import { describe, expect, test } from "vitest";
import { fc } from "#test-support";
import { emulator } from "../../../scripts/virtual-terminal.mjs";
import { Canvas } from "../src/canvas.ts";
import { alertSequence } from "../src/capabilities.ts";
import { Activity, clip, Editor, Picker, showsProgress } from "../src/index.ts";
import { layOut } from "../src/layout.ts";
import { Markdown } from "../src/markdown/markdown.ts";
import { Scrollback } from "../src/scrollback.ts";
import { rowText } from "../src/text/rows.ts";
import { ChoiceBox, STILL_MS } from "../src/widgets/choice-box.ts";
import { clusters, key, text, texts } from "./support.ts";

test("after any frames, a terminal shows the last one, with its styles", async () => {
  const style = fc.record(
    {
      fg: fc.constantFrom(31, 58, 85),
      bold: fc.boolean(),
      dim: fc.boolean(),
      italic: fc.boolean(),
      inverse: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const row = fc.array(fc.tuple(clusters(["\x1b[2J", "\n"]), style), { maxLength: 3 });
  const size = { width: 21, height: 9 };
  // Each frame loses some rows of the one before, and gains as many lower down. With nine, it is all new.
  const change = fc.tuple(fc.nat(8), fc.nat(8), fc.array(row, { minLength: 1, maxLength: 9 }));
  await fc.assert(
    fc.asyncProperty(
      fc.array(row, { minLength: 9, maxLength: 9 }),
      fc.array(change, { maxLength: 4 }),
      async (first, changes) => {
        const frames = [first];
        for (const [from, to, added] of changes) {
          const kept = frames.at(-1).toSpliced(Math.min(from, 9 - added.length), added.length);
          frames.push(kept.toSpliced(to, 0, ...added));
        }
        const [terminal, canvas] = [emulator(size.width, size.height), new Canvas({ colour: true })];
        const output = frames.map((rows) => canvas.paint({ rows, cursor: { x: 4, y: 7 } }, size)).join("");
        await new Promise((resolve) => terminal.write(`\x1b[?7l${output}`, resolve));
        const buffer = terminal.buffer.active;
        expect([buffer.cursorX, buffer.cursorY]).toEqual([4, 7]);
        for (const [y, wanted] of frames.at(-1).entries()) {
          const line = buffer.getLine(y);
          expect(line.translateToString().trimEnd()).toBe(rowText(clip(wanted, size.width, "")).trimEnd());
          const [, { fg = -1, dim = false, italic = false }] = wanted.find(([text]) => text) ?? ["", {}];
          const cell = line.getCell(0);
          expect([
            cell.getFgColor(),
            Boolean(cell.isDim()),
            Boolean(cell.isItalic()),
            cell.isBlink(),
            cell.isInvisible(),
          ]).toEqual([fg, dim, italic, 0, 0]);
        }
      },
    ),
    { numRuns: 60 },
  );
});

test("rows that only move up are not written again", () => {
  const [canvas, size] = [new Canvas({ colour: true }), { width: 20, height: 6 }];
  const [a, b, c, d, e, f, box] = ["AAA", "BBB", "CCC", "DDD", "EEE", "FFF", "box"].map((text) => [[text]]);
  const paint = (rows) => canvas.paint({ rows, cursor: { x: 0, y: 5 } }, size);
  paint([a, b, [], c, d, box]);
  expect(paint([[], c, d, e, f, box]).match(/[A-F]{3}|box/g)).toEqual(["EEE", "FFF"]);
});

test("a screen of any size is filled exactly, and has the cursor on the draft", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 14 }),
      fc.integer({ min: 1, max: 14 }),
      clusters(["\n"]),
      (width, height, draft) => {
        const [scrollback, editor] = [new Scrollback(), new Editor()];
        scrollback.add(new Markdown("- 漢\n\n|a|b|\n|-|-|\n|1|2|\n\n> ```\n> x\n\n---"));
        scrollback.pinned = new ChoiceBox(
          { title: "Allow?", body: () => [[["body"]]], choices: [{ key: "y", label: "Yes" }] },
          0,
        );
        editor.value = draft;
        const preview = new Picker("Pick", [{ label: "one", detail: "two" }]).rows(width, height - 5);
        const frame = layOut({ width, height }, scrollback, editor, {
          preview,
          separator: new Activity(0).separator(width, "bar"),
        });
        expect(frame.rows).toHaveLength(height);
        expect(frame.rows[frame.cursor.y][0][0]).toMatch(/^[› ] $/);
        expect(new Canvas({ colour: false }).paint(frame, { width, height })).not.toContain("38;5;");
      },
    ),
  );
});

test("the view stays put while more arrives, and asks only the blocks that are near it", () => {
  const scrollback = new Scrollback();
  const asked = new Set();
  const add = (n) => scrollback.add({ tight: true, rows: () => asked.add(n) && [[[`${n}`]]] });
  for (let n = 0; n < 10_000; n++) add(n);
  expect(texts(scrollback.view(10, 3))).toEqual(["9997", "9998", "9999"]);
  scrollback.scroll(-5);
  add(10_000);
  expect([texts(scrollback.view(10, 3)), scrollback.following]).toEqual([["9992", "9993", "9994"], false]);
  scrollback.scroll(6);
  expect([texts(scrollback.view(10, 3)), scrollback.following]).toEqual([["9998", "9999", "10000"], true]);
  expect(asked.size).toBeLessThan(12);
});

test("scrolling is a window on all the rows", () => {
  const blocks = fc.array(fc.tuple(fc.nat(4), fc.boolean()), { maxLength: 8 });
  fc.assert(
    fc.property(
      blocks,
      fc.integer({ min: 1, max: 6 }),
      fc.array(fc.integer({ min: -7, max: 7 })),
      (blocks, height, steps) => {
        const scrollback = new Scrollback();
        const all = blocks.flatMap(([count, tight], index) => {
          const lines = Array.from({ length: count }, (_, row) => `${index}.${row}`);
          scrollback.add({ tight, rows: () => lines.map((line) => [[line]]) });
          return count > 0 && !tight && index > 0 ? ["", ...lines] : lines;
        });
        const last = Math.max(0, all.length - height);
        let top = last;
        for (const step of [...steps, 0]) {
          expect(texts(scrollback.view(10, height))).toEqual(all.slice(top, top + height));
          scrollback.scroll(step);
          top = Math.max(0, Math.min(last, top + step));
        }
      },
    ),
    { numRuns: 500 },
  );
});

describe("a choice box", () => {
  const choices = [
    ["y", "Yes"],
    ["a", "Always"],
    ["n", "No"],
  ].map(([key, label]) => ({ key, label, value: key }));

  /** Takes inputs, and pauses in milliseconds, from the moment that the box appears. Returns what came of them. */
  function after(...steps) {
    const box = new ChoiceBox({ title: "", body: () => [], choices }, 0);
    const editor = new Editor();
    let now = 0;
    for (const step of steps) {
      if (typeof step === "number") {
        now += step;
        box.update(now, { draft: editor.text, inView: true });
        if (box.settled(now)) return box.settled(now);
        continue;
      }
      box.update(now, { draft: editor.text, inView: true });
      const result = box.handle(step, now);
      if (typeof result === "object") return result;
      if (!result && step.key === "enter") return { sent: editor.value };
      if (!result) editor.handle(step);
    }
    return { draft: editor.value };
  }
  const [PAUSE, ENTER, DOWN, UP] = [STILL_MS, key("enter"), key("down"), key("up")];

  test.for([
    ["Enter takes the first choice", [PAUSE, ENTER], { answer: "y" }],
    ["a letter and Enter take that one", [PAUSE, text("A"), ENTER], { answer: "a" }],
    ["so does its label", [PAUSE, text("n"), text("o"), ENTER], { answer: "n" }],
    ["a letter alone answers, once nothing follows it", [PAUSE, text("a"), PAUSE], { answer: "a" }],
    ["and not before", [PAUSE, text("a"), PAUSE - 1], { draft: "a" }],
    ["a letter that was on its way when the box came answers nothing", [text("a"), PAUSE, PAUSE], { draft: "a" }],
    ["nor does one that is left by deleting", [PAUSE, text("a"), text("d"), key("backspace"), PAUSE], { draft: "a" }],
    ["Enter that comes too soon answers nothing", [PAUSE - 1, ENTER], { sent: "" }],
    ["a letter that comes too soon is not sent", [text("y"), ENTER], { draft: "y" }],
    ["and counts after a pause", [text("y"), ENTER, PAUSE, ENTER], { answer: "y" }],
    ["a draft that was just emptied answers nothing", [PAUSE, text("a"), key("backspace"), ENTER], { sent: "" }],
    ["Down leads from a draft into it", [text("hm"), PAUSE, DOWN, DOWN, ENTER], { answer: "a" }],
    ["but not in the flow of typing", [PAUSE, text("hm"), DOWN, ENTER], { sent: "hm" }],
    ["Up stays in a draft", [text("hm"), PAUSE, UP, ENTER], { sent: "hm" }],
    ["typing leads out of it", [text("hm"), PAUSE, DOWN, text("a"), PAUSE, ENTER], { sent: "hma" }],
  ])("%s", ([, steps, wanted]) => {
    expect(after(...steps)).toEqual(wanted);
  });

  test("never takes a message for an answer, unless its first letter stands alone", () => {
    const typing = fc.array(fc.tuple(fc.nat(2 * STILL_MS), fc.constantFrom(..."yandA ")), { minLength: 2 });
    fc.assert(
      fc.property(typing, fc.nat(2 * STILL_MS), (keys, pause) => {
        const steps = keys.flatMap(([ms, letter], index) => [index === 1 ? ms % STILL_MS : ms, text(letter)]);
        expect(after(...steps, pause, ENTER)).toEqual({ sent: keys.map(([, letter]) => letter).join("") });
      }),
    );
  });
});

test("a picker starts at the current option, and narrows by every word", () => {
  const picker = new Picker(
    "Model",
    ["gpt mini", "claude haiku", "claude opus"].map((label, value) => ({ label, value, current: value === 1 })),
  );
  expect(texts(picker.rows(40, 9)).slice(1)).toEqual(["  gpt mini", "→ claude haiku ✓", "  claude opus"]);
  picker.handle(text("OP cl"));
  expect(picker.handle(key("enter"))).toEqual({ answer: 2 });
  picker.handle(text("z"));
  expect([picker.handle(key("enter")), texts(picker.rows(40, 9))[1]]).toEqual([undefined, "  Nothing matches."]);
});

test("a picker's title wraps, and loses no word at any width", () => {
  const title = "What should the model know of the turns that you leave?";
  for (let width = 30; width <= 100; width++)
    expect(texts(new Picker(title, [{ label: "one" }]).rows(width, 9)).join("")).not.toContain("…");
});

test("the separator starts at the left, moves at one of four speeds, and names the rate in steps of 5", () => {
  const after = (rate, ms, kind = "bar") => {
    const activity = new Activity(0);
    for (let now = 50; now <= ms; now += 50) {
      activity.count(rate / 20);
      activity.advance(now);
    }
    return activity.separator(112, kind);
  };
  const colours = (row) => row.flatMap(([text, style]) => Array.from(text, () => style?.fg));
  const middle = (...how) => colours(after(...how)).lastIndexOf(45) - 1;
  expect([0, 8, 20, 41, 60, 100, 300, 900].map((rate) => middle(rate, 1000))).toEqual([15, 15, 30, 30, 55, 55, 90, 90]);
  expect([middle(0, 0), middle(300, 2000)]).toEqual([0, 20]);
  expect(rowText(after(41, 1000))).toMatch(/─ ~40 tok\/s $/);
  expect(after(41, 1000, "sweep").filter(([, style]) => style?.fg)).toEqual([]);
  expect(rowText(after(41, 1000, "sweep"))).toContain("━");
});

test("progress and notifications go only to terminals that are known to take them", () => {
  const iterm = (TERM_PROGRAM_VERSION) => ({ TERM_PROGRAM: "iTerm.app", TERM_PROGRAM_VERSION });
  expect(
    [iterm("3.6.6"), { WT_SESSION: "x" }, iterm("3.5.0"), { WT_SESSION: "x", TMUX: "y" }, {}].map(showsProgress),
  ).toEqual([true, true, false, false, false]);
  expect([alertSequence("4;\x07x", iterm("3")), alertSequence("x", {})]).toEqual(["\x1b]9;4 ␇x\x07", "\x07"]);
});
