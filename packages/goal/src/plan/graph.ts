import type { Task } from "./task.ts";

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
