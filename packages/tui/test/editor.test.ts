import { expect, test } from "vitest";
import { fc } from "#test-support";
import { Editor, rowWidth } from "../src/index.ts";
import { EDITING_KEYS } from "../src/input/editing-keys.ts";
import { MAX_UNFOLDED_CHARS } from "../src/input/editor.ts";
import { History } from "../src/input/history.ts";
import { clusters, key, text, texts } from "./support.ts";

/** `|` is the caret. */
function after(before, ...keys) {
  const editor = new Editor();
  editor.value = before.replace("|", "");
  editor.moveTo(before.indexOf("|"));
  for (const name of keys) editor.handle(name.startsWith("=") ? text(name.slice(1)) : key(name));
  return `${editor.text.slice(0, editor.caret)}|${editor.text.slice(editor.caret)}`;
}

test.for([
  ["a👨‍👩‍👧|b", ["left"], "a|👨‍👩‍👧b"],
  ["a|🇳🇴🇸🇪", ["ctrl+f"], "a🇳🇴|🇸🇪"],
  ["ae\u0301|", ["backspace"], "a|"],
  ["|❤️b", ["delete"], "|b"],
  ["a|b", ["ctrl+d"], "a|"],
  ["one\ntw|o\nthree", ["ctrl+a"], "one\n|two\nthree"],
  ["one\ntw|o\nthree", ["end"], "one\ntwo|\nthree"],
  ["|\nb", ["home"], "|\nb"],
  ["src/größe.ts |", ["alt+b", "ctrl+left"], "src/|größe.ts "],
  ["|  one, two", ["alt+f"], "  one|, two"],
  ["cat src/a.ts |", ["ctrl+w"], "cat |"],
  ["cat src/a.ts|", ["alt+backspace"], "cat src/a.|"],
  ["a| big dog", ["alt+d"], "a| dog"],
  ["a|b\nc", ["ctrl+k", "ctrl+k"], "a|c"],
  ["a\nb|c", ["ctrl+u"], "a\n|c"],
  ["one two three|", ["ctrl+w", "ctrl+w", "home", "ctrl+y"], "two three|one "],
  ["a|", ["shift+enter", "alt+enter"], "a\n\n|"],
  ["|", ["=o", "=k", "= ", "=g", "=o", "ctrl+_"], "ok |"],
  ["keep this|", ["ctrl+u", "ctrl+_"], "keep this|"],
])("%j after %j is %j", ([before, keys, wanted]) => {
  expect(after(before, ...keys)).toBe(wanted);
});

test("a long paste folds into one character, which can be opened", () => {
  const editor = new Editor();
  const paste = "line\n".repeat(50);
  for (const input of [text("see "), { type: "paste", text: paste }, text("!")]) editor.handle(input);
  expect([texts(editor.view(40, 5).rows), editor.value]).toEqual([["see [pasted 50 lines]!"], `see ${paste}!`]);
  for (const name of ["backspace", "backspace"]) editor.handle(key(name));
  expect(editor.value).toBe("see ");
  editor.undo();
  expect([editor.unfold(), editor.text, editor.folded]).toEqual([true, `see ${paste}`, false]);
});

test("a draft that is too long to lay out stays folded and whole, however it came", () => {
  const long = "some 漢字 words\n".repeat(MAX_UNFOLDED_CHARS / 10);
  const ways = [
    (editor) => editor.handle({ type: "paste", text: long }),
    (editor) => Object.assign(editor, { value: long }),
    (editor) => long.match(/.{1,4000}/gs).map((part) => editor.handle(text(part))),
  ];
  for (const enter of ways) {
    const editor = new Editor();
    enter(editor);
    editor.handle(text("!"));
    expect([editor.unfold(), editor.value, editor.length]).toEqual([false, `${long}!`, long.length + 1]);
    expect(editor.text.length).toBeLessThanOrEqual(MAX_UNFOLDED_CHARS);
  }
});

test("pastes fold all session long, and those that undo can reach come back", () => {
  const editor = new Editor();
  const paste = (n) => `${n}\n`.repeat(11);
  for (let n = 0; n < 5000; n++) {
    editor.value = "";
    editor.handle({ type: "paste", text: paste(n) });
  }
  for (let step = 0; step < 100; step++) editor.undo();
  expect([texts(editor.view(40, 5).rows), editor.value]).toEqual([["[pasted 11 lines]"], paste(4949)]);
});

test("rows break between words, and Up and Down keep the column", () => {
  const editor = new Editor();
  editor.value = "hello brave world\n漢字漢字";
  expect(editor.view(12, 9)).toMatchObject({ caret: { x: 8, y: 2 } });
  expect(texts(editor.view(12, 9).rows)).toEqual(["hello brave", "world", "漢字漢字"]);
  expect([editor.moveRow(-1), editor.caret, editor.moveRow(-1), editor.caret, editor.moveRow(-1)]).toEqual([
    true,
    17,
    true,
    5,
    false,
  ]);
});

test("a masked editor shows none of its text", () => {
  const editor = new Editor({ masked: true });
  editor.handle({ type: "paste", text: "sk-12" });
  expect([texts(editor.view(20, 2).rows), editor.value]).toEqual([["•••••"], "sk-12"]);
});

test("history gives the draft back, and holds each entry once", () => {
  const history = new History();
  history.add("b");
  history.load(["b", "a"]);
  expect([history.step(-1, "draft"), history.step(-1, "b!"), history.step(-1, "a")]).toEqual(["b", "a", undefined]);
  expect([history.step(1, "a"), history.step(1, "b!"), history.step(1, "draft")]).toEqual(["b!", "draft", undefined]);
});

test("whatever is pressed, the caret is between graphemes and in view, and undo leads back to nothing", () => {
  const input = fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...Object.keys(EDITING_KEYS)).map(key) },
    clusters(["\u0301", "\u200d", "🇳"]).map(text),
    clusters(["\n", "\t", "\x1b", "x".repeat(600)]).map((text) => ({ type: "paste", text })),
  );
  fc.assert(
    fc.property(fc.array(input, { maxLength: 25 }), fc.integer({ min: 30, max: 60 }), (inputs, width) => {
      const editor = new Editor();
      for (const each of inputs) editor.handle(each);
      const starts = [...new Intl.Segmenter().segment(editor.text)].map(({ index }) => index);
      expect([...starts, editor.text.length]).toContain(editor.caret);
      expect(editor.value.isWellFormed()).toBe(true);
      const { rows, caret } = editor.view(width, 4);
      expect(caret.x).toBeLessThanOrEqual(rowWidth(rows[caret.y]));
      expect(Math.max(...rows.map(rowWidth))).toBeLessThanOrEqual(width + 1);
      for (const _ of inputs) editor.undo();
      expect(editor.value).toBe("");
    }),
    { numRuns: 300 },
  );
});
