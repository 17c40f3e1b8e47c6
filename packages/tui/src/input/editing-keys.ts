import { graphemeAt } from "../text/graphemes.ts";
import type { Editor } from "./editor.ts";

type CaretTarget = (editor: Editor) => number;

const WORD = /[\p{L}\p{N}\p{M}_]/u;

const previous: CaretTarget = ({ text, caret }) => graphemeAt(text, caret - 1)[0];
const next: CaretTarget = ({ text, caret }) => graphemeAt(text, caret)[1];
const lineStart: CaretTarget = ({ text, caret }) => (caret === 0 ? 0 : text.lastIndexOf("\n", caret - 1) + 1);
const lineEnd: CaretTarget = ({ text, caret }) => `${text}\n`.indexOf("\n", caret);

/** Skips whatever is not a word, and then the word. */
function overWord(step: -1 | 1, word = WORD): CaretTarget {
  return ({ text, caret }) => {
    let at = step < 0 ? caret - 1 : caret;
    for (const wanted of [false, true]) while (text[at] && word.test(text[at] ?? "") === wanted) at += step;
    return step < 0 ? graphemeAt(text, at + 1)[0] : graphemeAt(text, at - 1)[1];
  };
}

/** At the end of the line already, it takes the line break. */
const orBreak =
  (edge: CaretTarget, beyond: CaretTarget): CaretTarget =>
  (editor) =>
    (edge(editor) === editor.caret ? beyond : edge)(editor);

const move = (place: CaretTarget) => (editor: Editor) => editor.moveTo(place(editor));
const kill = (place: CaretTarget) => (editor: Editor) => editor.killTo(place(editor));

const ACTIONS: Record<string, (editor: Editor) => void> = {
  "left ctrl+b": move(previous),
  "right ctrl+f": move(next),
  "home ctrl+a": move(lineStart),
  "end ctrl+e": move(lineEnd),
  "alt+b ctrl+left alt+left": move(overWord(-1)),
  "alt+f ctrl+right alt+right": move(overWord(1)),
  "backspace shift+backspace ctrl+h": (editor) => editor.replace(previous(editor), editor.caret, ""),
  "delete ctrl+d": (editor) => editor.replace(editor.caret, next(editor), ""),
  "ctrl+w": kill(overWord(-1, /\S/)),
  "alt+backspace ctrl+backspace": kill(overWord(-1)),
  "alt+d ctrl+delete alt+delete": kill(overWord(1)),
  "ctrl+k": kill(orBreak(lineEnd, next)),
  "ctrl+u": kill(orBreak(lineStart, previous)),
  "ctrl+y": (editor) => editor.yank(),
  // Terminals send Ctrl-_ in all these ways.
  "ctrl+_ ctrl+shift+_ ctrl+shift+- ctrl+- ctrl+/": (editor) => editor.undo(),
  "shift+enter alt+enter ctrl+j": (editor) => editor.replace(editor.caret, editor.caret, "\n"),
};

export const EDITING_KEYS = Object.fromEntries(
  Object.entries(ACTIONS).flatMap(([keys, action]) => keys.split(" ").map((key) => [key, action])),
);
