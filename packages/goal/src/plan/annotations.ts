import type { Task } from "./task.ts";

export const ANNOTATION = /\(\s*(needs|files?|verify)\s*:/i;
const NOTHING = /^(none|nothing|n\/a|[-–—])?$/i;

interface Annotated extends Pick<Task, "text" | "needs" | "files" | "verify"> {
  /** The name of an annotation that lacks its closing parenthesis. */
  unclosed?: string;
}

/** Takes the annotations out of what follows a task's box and id. */
export function readAnnotations(line: string): Annotated {
  const [words = "", ...pieces] = line.split(ANNOTATION);
  const task: Annotated = { text: words.trim(), needs: [], files: [] };
  for (let at = 0; at < pieces.length; at += 2) {
    const [name = "", piece = ""] = [pieces[at]?.toLowerCase(), pieces[at + 1]];
    const end = closingParenthesis(piece);
    if (end < 0) return { ...task, unclosed: name };
    task.text = `${task.text} ${piece.slice(end + 1).trim()}`.trim();
    const value = piece.slice(0, end).trim();
    if (NOTHING.test(value)) continue;
    if (name === "needs") task.needs.push(...(value.match(/[^\s,;{}`]+/g) ?? []));
    else if (name !== "verify") task.files.push(...listedFiles(value));
    else task.verify = task.verify ? `(${task.verify}) && (${unfenced(value)})` : unfenced(value);
  }
  return task;
}

/** The last unquoted one that has no partner: an earlier one is part of a command, as in `case`. */
function closingParenthesis(piece: string): number {
  const plain = piece.replace(/\\.|"(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`/g, (quoted) => " ".repeat(quoted.length));
  let [depth, end] = [0, -1];
  for (const { 0: mark, index } of plain.matchAll(/[()]/g)) {
    if (mark === "(") depth++;
    else if (depth > 0) depth--;
    else end = index;
  }
  return end;
}

/** Commas part them, except between braces. */
function listedFiles(value: string): string[] {
  return (value.match(/(?:\{[^{}]*\}|[^,;])+/g) ?? [])
    .flatMap((item) => (item.includes("`") ? (item.match(/(?<=`)[^`\s][^`]*(?=`)/g) ?? []) : item))
    .map((item) =>
      item
        .trim()
        .replace(/^(["'])(.*)\1$/, "$2")
        .replaceAll("\\", "/"),
    )
    .filter(Boolean);
}

function unfenced(command: string): string {
  return (/^`([^`]+)`$/.exec(command) ?? /^``(.+)``$/.exec(command))?.[1]?.trim() ?? command;
}
