import { expandPatterns, patternProblem } from "./patterns.ts";
import type { Task } from "./task.ts";

const ANNOTATION = /\(\s*(needs|files?|verify)\s*:/i;
const NOTHING = /^(none|nothing|n\/a|[-–—])?$/i;
/** An apostrophe inside a word opens no quotation. */
const QUOTED = /\\.|"(?:\\.|[^"\\])*"|(?<!\p{L})'[^']*'|`[^`]*`/gu;

interface Annotated extends Pick<Task, "text" | "needs" | "files" | "verify"> {
  problem?: string;
}

/** Takes the annotations out of what follows a task's box and id. */
function readAnnotations(line: string): Annotated {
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

export const LINE_END = /\r\n|\r|\n/g;
const LONGEST_LINE = 10_000;
/** Tasks that are ready are compared pair by pair, to see which can run together. */
const MOST_TASKS = 1000;
const MOST_PATTERNS = 10_000;
const MOST_PROBLEMS = 20;
const ITEM = /^\s*(?:[-*+]|\d+[.)])\s*\[([xX\s]{0,3}|[-~/✓✔])\](?!\()\s*(.*)$/s;
const ID = /^[*`]*\{\s*([^\s{},;()`]+)\s*\}(?:[*`]+(?=\s|:|$))?:?/;
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;
const CONTINUATION = new RegExp(`^\\s+(?:[-*+]\\s+)?(?=${ANNOTATION.source})`, "i");

interface ParsedPlan {
  tasks: Task[];
  /** The line of each task, from 0. */
  lines: number[];
  problems: string[];
}

export function parsePlan(source: string): ParsedPlan {
  const problems: string[] = [];
  const found = items(source);
  if (found.length > MOST_TASKS) return refused(`${MOST_TASKS} tasks. Remove those that are done, or join small ones`);
  let patterns = 0;
  const taken = new Set(found.map(({ rest }) => ID.exec(rest)?.[1]));
  const tasks = found.map(({ line, box, rest }, at): Task => {
    const complain = (problem: string) => problems.push(`Line ${line + 1}: ${problem}.`);
    let id = ID.exec(rest)?.[1];
    if (id === undefined) for (id = `t${at + 1}`; taken.has(id); ) id += "_";
    const { problem, ...annotated } = readAnnotations(rest.slice(0, LONGEST_LINE).replace(ID, ""));
    if (box === "\u00a0") complain("the box holds a non-breaking space; replace it with a plain one");
    else if (!/^[ xX]$/.test(box)) complain("write the box as [ ] for an open task, or [x] for a finished one");
    if (rest.length > LONGEST_LINE) complain(`a task may have ${LONGEST_LINE} characters; put the details below it`);
    else if (problem) complain(problem);
    for (const pattern of annotated.files) {
      if (patterns > MOST_PATTERNS) break;
      patterns += expandPatterns([pattern]).length;
      const fault = patternProblem(pattern);
      if (fault) complain(`"${pattern}" ${fault}`);
    }
    return { id, done: /x/i.test(box), ...annotated };
  });
  if (patterns > MOST_PATTERNS) return refused(`${MOST_PATTERNS} patterns of files. Name folders instead`);
  const ids = new Set(tasks.map(({ id }) => id));
  const inLowerCase = new Map(tasks.map(({ id }) => [id.toLowerCase(), id]));
  for (const task of tasks)
    task.needs = task.needs.map((need) => (ids.has(need) ? need : (inLowerCase.get(need.toLowerCase()) ?? need)));
  const all = [...problems, ...graphProblems(tasks)];
  const others = all.length > MOST_PROBLEMS ? [`There are ${all.length - MOST_PROBLEMS} more problems.`] : [];
  return { tasks, lines: found.map(({ line }) => line), problems: [...all.slice(0, MOST_PROBLEMS), ...others] };
}

const refused = (limit: string): ParsedPlan => ({ tasks: [], lines: [], problems: [`A plan may have ${limit}.`] });

/** The list items with a box, outside code fences, each with the annotations that are indented below it. */
function items(source: string) {
  const found: { line: number; box: string; rest: string }[] = [];
  let fence: string | undefined;
  let last: (typeof found)[number] | undefined;
  for (const [line, text] of source.split(LINE_END).entries()) {
    const [, marks, after] = FENCE.exec(text) ?? [];
    if (fence) {
      if (marks?.startsWith(fence) && !after?.trim()) fence = undefined;
      continue;
    }
    fence = marks;
    const [, box, rest = ""] = ITEM.exec(text) ?? [];
    if (box !== undefined) {
      last = { line, box, rest };
      found.push(last);
    } else if (last && CONTINUATION.test(text)) last.rest += text.replace(CONTINUATION, " ");
    else if (/^\S/.test(text)) last = undefined;
  }
  return found;
}

/** Teaches a model to write a plan for parallel work. */
export const PLAN_FORMAT = `Write PLAN.md with one line for each task:

- [ ] {db} Add the users table (files: src/db/**, test/db.test.ts) (verify: npm test -- db)
- [ ] {api} Add the endpoint (needs: db) (files: src/api/**, test/api.test.ts) (verify: npm test -- api)

Each task goes to a worker with its own copy of the repository, who sees the goal and PLAN.md but not this conversation.
- files: every path that the task may write, from the folder of PLAN.md; *, ** and {a,b} work. Tasks run at the same time only if their files cannot overlap, and a task without files runs alone.
- needs: the ids of the tasks whose work it builds on. Leave it out where you can.
- verify: a command that fails now, and exits 0 once this task and those that it needs are done.
Leave the boxes empty: they are ticked as the tasks are merged.`;

/** Duplicate ids, unknown ids and cycles, in words for the model. */
export function graphProblems(tasks: readonly Task[]): string[] {
  const problems = new Set<string>();
  const known = new Map<string, Task>();
  for (const task of tasks) {
    if (known.has(task.id)) problems.add(`Several tasks have the id {${task.id}}. Give each an id of its own.`);
    else known.set(task.id, task);
  }
  const open = tasks.filter(({ done }) => !done);
  for (const { id, needs } of open) {
    for (const need of needs.filter((need) => !known.has(need))) {
      problems.add(`{${id}} needs "${need}", but no task has that id. Correct it, or add that task.`);
    }
  }
  for (const cycle of cycles(open)) {
    problems.add(`These tasks wait for each other in a cycle: ${cycle.join(" needs ")}. Remove one of these needs.`);
  }
  return [...problems];
}

/** At most one from each starting point. It keeps a stack of its own, since a chain may be as long as the plan. */
function* cycles(tasks: readonly Task[]): Generator<string[]> {
  const unvisited = new Map(tasks.map(({ id, needs }) => [id, [...needs]]));
  const seen = new Set<string>();
  for (const { id: start } of tasks) {
    if (seen.has(start)) continue;
    seen.add(start);
    const path = [start];
    const onPath = new Set(path);
    for (let id = path.at(-1); id !== undefined; id = path.at(-1)) {
      const need = unvisited.get(id)?.pop();
      if (need === undefined) {
        onPath.delete(id);
        path.pop();
      } else if (onPath.has(need)) {
        yield [...path.slice(path.indexOf(need)), need];
        break;
      } else if (!seen.has(need)) {
        seen.add(need);
        onPath.add(need);
        path.push(need);
      }
    }
  }
}
