// The tasks that the command line asks for.
import { UsageError } from "../../packages/ai/src/text/index.ts";
import type { Options } from "../options.ts";
import { folderTasks } from "./folder.ts";
import { foldersOf, historyTasks } from "./history.ts";
import { isPolyglot, polyglotTasks } from "./polyglot.ts";
import { digestOf, type Task } from "./task.ts";

const DEFAULT_COMMITS = 20;

/** In an order that is shuffled but always the same, so that `--limit` or an early stop leaves a fair sample. */
export async function findTasks({ folders, history, only, limit, hideTests }: Options): Promise<Task[]> {
  const wanted = (name: string) => only?.some((part) => name.toLowerCase().includes(part)) ?? true;
  const all = folders.flatMap((folder) => {
    const tasks = isPolyglot(folder) ? polyglotTasks(folder, hideTests) : folderTasks(folder);
    if (tasks.length > 0) return tasks;
    throw new UsageError(`${folder} is not the polyglot set, and holds no task with an instruction.md.`);
  });
  if (history) {
    const tasks = await historyTasks(history, { limit: limit ?? DEFAULT_COMMITS, hideTests, wanted });
    if (tasks.length === 0 && !only)
      throw new UsageError(`No commit of ${history.commits} changes both tests and source.`);
    all.push(...tasks);
  }
  const tasks = all.filter(({ name }) => wanted(name));
  if (tasks.length === 0) throw new UsageError(`No task's name has any of: ${only?.join(", ")}. Change --only.`);
  const twice = tasks.find(({ name }, index) => tasks.findIndex((one) => one.name === name) < index);
  if (twice) throw new UsageError(`Two tasks are named ${twice.name}. Rename one.`);
  return tasks.sort((a, b) => digestOf(a.name).localeCompare(digestOf(b.name))).slice(0, limit);
}

/** The folders that hold answers: each source, and the git repository that has it. */
export async function foldersWithAnswers({ folders, history }: Options): Promise<string[]> {
  const gitFolders = await Promise.all(folders.map((folder) => foldersOf(folder).catch(() => [])));
  return [...folders, ...gitFolders.flatMap(([, git]) => git ?? []), ...(history ? await foldersOf(history.repo) : [])];
}
