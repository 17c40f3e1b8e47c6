import { posix, relative, sep } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import { realPath } from "../disk.ts";
import { covers, expandPatterns, type FilePatterns } from "../plan/patterns.ts";
import { isPlanPath } from "../plan/plan-file.ts";
import type { Task } from "../plan/task.ts";

/** What a task may change in its checkout. Paths are from the root, as git gives them. */
export class Ownership {
  readonly #task: Task;
  readonly #root: string;
  readonly #plan: string;
  readonly #claim: FilePatterns;

  constructor(task: Task, root: string, plan: string) {
    this.#task = task;
    this.#root = root;
    this.#plan = plan;
    this.#claim = expandPatterns(task.files);
  }

  isPlan(path: string): boolean {
    return path === this.#plan || isPlanPath(path);
  }

  /** Whether its `files:` cover the path. */
  names(path: string): boolean {
    return covers(this.#claim, posix.relative(posix.dirname(`/${this.#plan}`), `/${path}`));
  }

  allows(path: string): boolean {
    return this.#claim.length === 0 || this.names(path);
  }

  /** Refuses the writes that tools declare. What a command writes shows only in the diff. */
  hooks(): Hooks {
    return {
      name: "task ownership",
      beforeToolCall: ({ effects }) => {
        for (const effect of effects) {
          const block = effect.kind === "write" && this.#objection(effect.path);
          if (block) return { block };
        }
        return undefined;
      },
    };
  }

  #objection(absolute: string): string | undefined {
    const path = relative(this.#root, realPath(absolute)).replaceAll(sep, "/");
    if (path.startsWith("../")) return undefined; // That is for the policy to judge.
    if (this.isPlan(path)) return "A task does not edit PLAN.md. Its box is ticked when its work is merged.";
    if (this.allows(path)) return undefined;
    return `${path} is not among this task's files (${this.#task.files.join(", ")}), and another worker may be changing it. Do without it, or say in your answer what it needs.`;
  }
}
