import { ANNOTATION, readAnnotations } from "./annotations.ts";
import { graphProblems } from "./graph.ts";
import { expandPatterns, patternProblem } from "./patterns.ts";
import type { Task } from "./task.ts";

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
