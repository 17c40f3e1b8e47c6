// A parallel goal without a branch commits in the user's own files, which the user may be editing too.
import type { Hooks } from "@pi2/agent-core";
import { listChanges } from "./git/changes.ts";
import { type Leftovers, leftoversOf, withoutLeftovers } from "./git/leftovers.ts";
import type { Repository } from "./git/repository.ts";
import { commitOnly } from "./git/work-tree.ts";
import { isPlanPath } from "./plan/plan-file.ts";
import type { StoredGoal } from "./stored-goal.ts";

/** In place of a stamp, while the checks may swap or format the file. */
const ANY = "";

/** Tells the lead's uncommitted work from the user's: the lead's is what changed while one of its calls ran. */
export class LeadFiles {
  readonly #goal: StoredGoal;
  readonly #repository: Repository;

  constructor(goal: StoredGoal, repository: Repository) {
    this.#goal = goal;
    this.#repository = repository;
  }

  hooks(): Hooks {
    const running = new Set<string>();
    let last = Promise.resolve();
    const inTurn = (step: () => Promise<void>) => {
      last = last.then(step, step);
      return last;
    };
    return {
      name: "files of the lead",
      beforeToolRun: async ({ id, effects }) => {
        if (effects.length > 0 && effects.every(({ kind }) => kind === "read")) return;
        const isFirst = running.size === 0;
        running.add(id);
        await (isFirst ? inTurn(() => this.#begin()) : last);
      },
      afterToolResult: async ({ call }) => {
        if (running.delete(call.id) && running.size === 0) await inTurn(() => this.#settle());
      },
    };
  }

  /** Runs the checks. The lead's files stay the lead's, whatever those do to them. */
  async whileChecked<Result>(verify: () => Promise<Result>): Promise<Result> {
    await this.#settle();
    this.#goal.save({ leadFiles: { own: this.#record.own.map(([path]) => [path, ANY]) } });
    return verify().finally(() => this.#settle());
  }

  /** Commits the lead's files, and those that the guard has `restored`. Resolves to the changed files that it left. */
  async commit(message: string, restored: readonly string[]): Promise<string[]> {
    await this.#settle();
    const own = new Set([...this.#record.own.map(([path]) => path), ...restored]);
    const changes = await this.#changes();
    const work = changes.filter(({ path }) => own.has(path));
    await commitOnly(this.#repository, message, work);
    return changes.flatMap(({ path }) => (own.has(path) ? [] : path));
  }

  /** A goal of release 0.1 has no record, and took all that differs for the lead's. */
  get #record() {
    return this.#goal.state.leadFiles ?? { own: [], beforeCall: [] };
  }

  async #changes() {
    const changes = (await listChanges(this.#repository)).filter(({ path }) => !isPlanPath(path));
    return withoutLeftovers(this.#repository.root, changes, this.#goal.state.leftovers);
  }

  async #begin(): Promise<void> {
    const now = await this.#stamps();
    this.#goal.save({ leadFiles: { own: this.#ownAmong(now), beforeCall: now } });
  }

  async #settle(): Promise<void> {
    this.#goal.save({ leadFiles: { own: this.#ownAmong(await this.#stamps()) } });
  }

  async #stamps(): Promise<Leftovers> {
    return leftoversOf(this.#repository.root, await this.#changes());
  }

  /** A file that both have changed is the user's. */
  #ownAmong(now: Leftovers): Leftovers {
    const { own, beforeCall } = this.#record;
    const [stamps, before] = [new Map(own), new Map(beforeCall)];
    return now.filter(([path, stamp]) =>
      beforeCall ? stamps.has(path) || !before.has(path) : [stamp, ANY].includes(stamps.get(path) ?? "none"),
    );
  }
}
