import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { GoalOutcome, StoredGoal } from "@pi2/goal";
import { allGoalFolders, goalFolders, idOf } from "@pi2/goal/internal/folders";
import type { Places } from "../config/places.ts";
import type { SetupOptions } from "../setup/setup.ts";

/** A goal's own files hold its text as it was typed, secrets and all. */
export async function titleMasker(options: SetupOptions): Promise<(text: string) => string> {
  const [{ readSetup }, { fullRedactor }] = await Promise.all([
    import("../setup/setup.ts"),
    import("../setup/full-redactor.ts"),
  ]);
  const redactor = await fullRedactor(await readSetup(options));
  return (text) => redactor.redact(text);
}

/** The projects that have a goal whose id is not `known`. A goal names its project only through its session. */
export async function projectsWithGoals(data: string, known: ReadonlySet<string>): Promise<string[]> {
  const lists = allGoalFolders(data).filter((folders) => folders.some((folder) => !known.has(idOf(folder))));
  if (lists.length === 0) return [];
  const { headerAt } = await import("@pi2/session/internal");
  const projectOf = (folder: string) =>
    orNothing(() => headerAt(JSON.parse(readFileSync(join(folder, "state.json"), "utf8")).session)?.project);
  return lists.flatMap((folders) => folders.map(projectOf).find((root) => root && existsSync(root)) ?? []);
}

/** How the project's goals stand, by their own files. It reads none whose id is `known`, and then loads no more code. */
export async function storedGoals({ data, root }: Pick<Places, "data" | "root">, known: ReadonlySet<string>) {
  if (goalFolders(data, root).every((folder) => known.has(idOf(folder)))) return [];
  const [{ GoalStore }, { failuresIn }] = await Promise.all([import("@pi2/goal"), import("@pi2/goal/internal")]);
  const store = new GoalStore(data, root);

  async function describe(goal: StoredGoal) {
    const { id, spec, state, folder } = goal;
    const { birthtime, mtime } = statSync(folder);
    const unfinished = async () => ((await store.isRunning(goal)) ? "running" : "interrupted");
    return {
      id,
      state: (goal.outcome ?? (await unfinished())) as GoalOutcome | "running" | "interrupted",
      title: spec.goal,
      session: state.session,
      branch: (state.tip !== null && spec.branch) || null,
      round: Math.max(0, state.rounds.length - 1),
      max_turns: spec.maxRounds,
      trend: state.rounds.map(failuresIn),
      ...(state.attempts && { attempts: state.attempts.summaries.map(({ state }) => ({ state })) }),
      cost_usd: state.cost,
      budget: spec.budget ?? null,
      started_at: birthtime.toISOString(),
      updated_at: mtime.toISOString(),
    };
  }
  return Promise.all(store.list().flatMap((goal) => (known.has(goal.id) ? [] : describe(goal))));
}
