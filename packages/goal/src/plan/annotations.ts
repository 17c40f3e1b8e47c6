import type { Task } from "./task.ts";

export const ANNOTATION = /\(\s*(needs|files?|verify)\s*:/i;
const NOTHING = /^(none|nothing|n\/a|[-–—])?$/i;
/** An apostrophe inside a word opens no quotation. */
const QUOTED = /\\.|"(?:\\.|[^"\\])*"|(?<!\p{L})'[^']*'|`[^`]*`/gu;

interface Annotated extends Pick<Task, "text" | "needs" | "files" | "verify"> {
  problem?: string;
}

/** Takes the annotations out of what follows a task's box and id. */
export function readAnnotations(line: string): Annotated {
  const task: Annotated = { text: "", needs: [], files: [] };
  let rest = line;
  for (let start = ANNOTATION.exec(rest); start; start = ANNOTATION.exec(rest)) {
    const name = start[1]?.toLowerCase();
    task.text = joined(task.text, rest.slice(0, start.index));
    rest = rest.slice(start.index + start[0].length);
    const end = closingParenthesis(rest);
    if (end < 0) return { ...task, problem: `"(${name}:" is not closed; end it with ")" on the same line` };
    const value = rest.slice(0, end).trim();
    rest = rest.slice(end + 1);
    if (NOTHING.test(value)) continue;
    if (name === "verify") task.verify = task.verify ? `(${task.verify}) && (${unfenced(value)})` : unfenced(value);
    else if (/\b(needs|files|verify)\s*:/i.test(value)) task.problem = "give each annotation parentheses of its own";
    else if (name === "needs") task.needs.push(...(value.match(/[^\s,;{}`]+/g) ?? []));
    else task.files.push(...listedFiles(value));
  }
  return { ...task, text: joined(task.text, rest) };
}

const joined = (text: string, more: string) => `${text} ${more.trim()}`.trim();

/** The last one before the next annotation that has no partner: an earlier one is the command's, as in `case`. */
function closingParenthesis(text: string): number {
  const [plain = ""] = text.replace(QUOTED, (quoted) => " ".repeat(quoted.length)).split(ANNOTATION, 1);
  let [depth, end] = [0, -1];
  for (const { 0: mark, index } of plain.matchAll(/[()]/g)) {
    if (mark === "(") depth++;
    else if (depth > 0) depth--;
    else end = index;
  }
  return end;
}

/** Split at commas, except between braces. */
function listedFiles(value: string): string[] {
  const items = value.replace(/`\s+`/g, "`,`").match(/(?:\{[^{}]*\}|[^,;])+/g) ?? [];
  const unquoted = items.map((item) => item.trim().replace(/^(["'`])(.*)\1$/, "$2"));
  return unquoted.filter(Boolean).map((pattern) => pattern.replaceAll("\\", "/"));
}

function unfenced(command: string): string {
  return (/^`([^`]+)`$/.exec(command) ?? /^``(.+)``$/.exec(command))?.[1]?.trim() ?? command;
}
