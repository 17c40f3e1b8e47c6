import { closeSync, existsSync, lstatSync, openSync, readdirSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { LINE_END, parsePlan } from "./parse.ts";
import type { Plan, Task } from "./task.ts";

const LARGEST = 1024 * 1024;

/** Whether a path from a repository's root is a plan, which is working memory and never committed. */
export function isPlanPath(path: string): boolean {
  return /^plan\.md$/i.test(path) || path.endsWith("/PLAN.md");
}

/** PLAN.md in `folder`, in any letter case. Capitals sort first, so that very name wins. */
export function findPlan(folder: string): string | undefined {
  const [name] = (existsSync(folder) ? readdirSync(folder) : []).filter(isPlanPath).sort();
  return name && join(folder, name);
}

export function readPlan(folder: string, parse = parsePlan): Plan | undefined {
  const path = findPlan(folder);
  if (!path) return undefined;
  const problem = fileProblem(path);
  if (problem) return { path, tasks: [], problems: [problem] };
  const { tasks, problems } = parse(decode(readFileSync(path)));
  return { path, tasks, problems };
}

/** For a view, which asks far more often than the plan changes. */
export function planReader(folder: string): () => Plan | undefined {
  let last: { text: string; parsed: ReturnType<typeof parsePlan> } | undefined;
  return () =>
    readPlan(folder, (text) => {
      if (last?.text !== text) last = { text, parsed: parsePlan(text) };
      return last.parsed;
    });
}

/**
 * Ticks a task by writing one byte in place, which no kill can tear. The plan may have been edited since it was read,
 * and a made id goes by position, so the text counts for more than the id. False if the task is gone.
 */
export function tickTask(folder: string, { id, text }: Pick<Task, "id" | "text">): boolean {
  const path = findPlan(folder);
  if (!path || fileProblem(path)) return false;
  const bytes = readFileSync(path);
  const { tasks, lines } = parsePlan(decode(bytes));
  const alike = tasks.filter((task) => task.text === text);
  const task = alike.find((task) => task.id === id) ?? (alike.length === 1 ? alike[0] : undefined);
  if (!task || task.done) return task !== undefined;

  // Decoded once more, so that every character has the same width, whatever bytes the file holds.
  const encoding = encodingOf(bytes);
  const units = encoding === "utf-8" ? bytes.toString("latin1") : decode(bytes);
  const lineStarts = [0, ...Array.from(units.matchAll(LINE_END), (end) => end.index + end[0].length)];
  const at = units.indexOf("[", lineStarts[lines[tasks.indexOf(task)] ?? 0]) + 1;
  if (!units.startsWith(" ]", at)) return false;
  const file = openSync(path, "r+");
  try {
    writeSync(file, "x", { "utf-8": at, "utf-16le": 2 + 2 * at, "utf-16be": 3 + 2 * at }[encoding]);
  } finally {
    closeSync(file);
  }
  return true;
}

function fileProblem(path: string): string | undefined {
  const stats = lstatSync(path);
  // The harness reads and writes it outside the sandbox, so it follows no link.
  if (!stats.isFile()) return "PLAN.md must be an ordinary file, not a link or a folder.";
  return stats.size > LARGEST ? "PLAN.md is larger than 1 MB. Keep the tasks, and move the rest elsewhere." : undefined;
}

const encodingOf = ([first, second]: Buffer) =>
  first === 0xff && second === 0xfe ? "utf-16le" : first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";

const decode = (bytes: Buffer) => new TextDecoder(encodingOf(bytes)).decode(bytes);
