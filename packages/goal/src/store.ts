import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { acquireLock, isLocked } from "@pi2/ai/internal";
import { realPath, removeFolder } from "./disk.ts";
import { GoalError } from "./errors.ts";
import { goalFolders, idOf, projectFolder } from "./folders.ts";
import { Repository } from "./git/repository.ts";
import type { Env } from "./git/run-git.ts";
import { type NewGoal, newSpec } from "./spec.ts";
import { newState } from "./state.ts";
import { NewerVersionError } from "./stored.ts";
import { StoredGoal } from "./stored-goal.ts";

/** Older goals that await nothing are removed, with the copies of files that their guards saved. */
const GOALS_KEPT = 20;
const STALE_MS = 5000;
const MAX_LISTED = 10;
/** How long a goal may take to store its first state. */
const STARTING_MS = 24 * 60 * 60 * 1000;

const IN_PLACE = "Another goal is still running in these files. Stop that one first, or give this one a --branch.";

/** The goals of one project. */
export class GoalStore {
  /** The project. */
  readonly root: string;
  readonly #data: string;
  readonly #folder: string;

  /** `data` is a folder outside the project that no model can read. It may serve many projects. */
  constructor(data: string, root: string) {
    this.root = realpathSync(root);
    this.#data = resolve(data);
    this.#folder = projectFolder(this.#data, this.root);
  }

  /** A new goal, for `runGoal`. It works in `cwd`, by default the root, and is stored once it begins. */
  create(goal: NewGoal, cwd = this.root): StoredGoal {
    const subfolder = relative(this.root, realPath(resolve(this.root, cwd)));
    if (subfolder.split("/")[0] === "..") throw new GoalError(`${cwd} is not in the project, ${this.root}.`);
    const id = randomBytes(4).toString("hex");
    const given = { id, spec: newSpec(goal), subfolder, session: "", confinement: { mode: "auto", deny: [] } };
    const name = `${new Date().toISOString().replace(/\W/g, "")}-${id}`;
    return new StoredGoal(this, join(this.#folder, name), newState(given));
  }

  /** Newest first, without those that cannot be read. */
  list(): StoredGoal[] {
    return this.readAll().filter((goal) => goal instanceof StoredGoal);
  }

  /** The goal with this id, start of an id, or branch; by default the latest. */
  open(reference?: string): StoredGoal {
    const folders = this.#folders().filter(hasState);
    if (folders.length === 0)
      throw new GoalError(`${this.root} has had no goal. Start one with --goal TEXT --until COMMAND.`);
    if (!reference) return new StoredGoal(this, folders[0] as string);
    const onBranch = this.list().find(({ spec }) => spec.branch === reference);
    const matches = onBranch ? [onBranch.folder] : folders.filter((folder) => idOf(folder).startsWith(reference));
    if (matches.length === 1) return new StoredGoal(this, matches[0] as string);
    const candidates = this.list().filter(({ folder }) => matches.length === 0 || matches.includes(folder));
    // Not their texts, which a program or release 0.1 may have stored with a secret.
    const rows = candidates
      .slice(0, MAX_LISTED)
      .map(({ id, outcome = "unfinished", spec }) => `\n  ${id}  ${outcome}  ${spec.branch ?? "in place"}`);
    throw new GoalError(
      `"${reference}" names ${matches.length || "no"} goals of this project. Give one of:${rows.join("")}`,
    );
  }

  /** Makes a goal that ended in `review` done: a person has judged it. */
  accept(reference?: string): Promise<StoredGoal> {
    const goal = this.open(reference);
    return this.whileLocked(goal, async () => {
      requireAcceptable(goal);
      goal.save({ outcome: "done" });
      return goal;
    });
  }

  /** @internal Whether a process is working on it. For a few seconds after a kill, one still seems to be. */
  isRunning({ folder }: Pick<StoredGoal, "folder">): Promise<boolean> {
    return isLocked(folder, STALE_MS);
  }

  /** @internal Nothing if it has been removed. */
  withId(id: string): StoredGoal | undefined {
    const folder = this.#folders().find((folder) => idOf(folder) === id && hasState(folder));
    return folder === undefined ? undefined : new StoredGoal(this, folder);
  }

  /** @internal One of release 0.1 that was killed before its baseline has a folder and perhaps a branch, but no state. */
  unstarted(id: string, branch?: string): StoredGoal | undefined {
    const folder = this.#folders().find((folder) => idOf(folder) === id && !hasState(folder));
    if (folder === undefined) return undefined;
    const { state } = this.create({ goal: id, until: ["false"], branch });
    return new StoredGoal(this, folder, { ...state, id });
  }

  /** @internal Newest first, each as a goal or as why it cannot be read. */
  readAll(): (StoredGoal | GoalError)[] {
    return this.#folders()
      .filter(hasState)
      .map((folder) => this.#tryToRead(folder));
  }

  /** @internal Apart from the goal's state, which no model may read. */
  checkoutsOf({ folder }: Pick<StoredGoal, "folder">): string {
    return join(this.#data, "checkouts", basename(folder));
  }

  /** @internal Keeps other processes from the goal meanwhile. Its state is read again first. */
  async whileLocked<Result>(goal: StoredGoal, action: () => Promise<Result>): Promise<Result> {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const busy = `The goal ${goal.id} is still running in another process. Stop that one first.`;
    return locked(goal.folder, busy, () => {
      if (hasState(goal.folder)) goal.state = new StoredGoal(this, goal.folder).state;
      else if (goal.state.rounds.length > 0) throw new GoalError(`The goal ${goal.id} has just been discarded.`);
      mkdirSync(goal.folder, { recursive: true, mode: 0o700 });
      return action();
    });
  }

  /** Whether a goal is working in the project's own files, so that another needs a branch. */
  isBusyInPlace(): Promise<boolean> {
    return isLocked(join(this.#folder, "in-place"), STALE_MS);
  }

  /** @internal Two goals in the same files would undo each other's work. */
  whileInPlace<Result>(action: () => Promise<Result>, busy = IN_PLACE): Promise<Result> {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    return locked(join(this.#folder, "in-place"), busy, action);
  }

  /** @internal */
  async remove(goal: Pick<StoredGoal, "folder">): Promise<void> {
    for (const folder of [this.checkoutsOf(goal), goal.folder]) await removeFolder(folder);
  }

  /** @internal Spares a goal that is starting or running, one that awaits a review, a merge or a resume, and a newer pi2's. */
  async removeOld(env: Env): Promise<void> {
    let branches: Promise<string[] | undefined> | undefined;
    const hasBranch = async (name: string) => {
      branches ??= new Repository(this.root, env).branches().catch(() => undefined);
      return (await branches)?.includes(name) ?? true;
    };
    const isNeeded = async (folder: string) => {
      const goal = this.#tryToRead(folder);
      if (!(goal instanceof StoredGoal))
        return goal instanceof NewerVersionError || (!hasState(folder) && Date.now() - timeOf(folder) < STARTING_MS);
      const { outcome, spec, mergedInto } = goal.state;
      const holdsWork = [this.checkoutsOf(goal), join(folder, "guard/aside")].some((path) => existsSync(path));
      return outcome !== "done" || holdsWork || (spec.branch !== undefined && !mergedInto && hasBranch(spec.branch));
    };
    for (const folder of this.#folders().slice(GOALS_KEPT)) {
      if (await isNeeded(folder)) continue;
      // Other goals that are starting come here too, and the user may be accepting this one.
      const unlock = await acquireLock(folder, { staleMs: STALE_MS, waitMs: 0 }).catch(() => undefined);
      if (unlock)
        await this.remove({ folder })
          .catch(() => {})
          .then(unlock);
    }
  }

  #folders(): string[] {
    return goalFolders(this.#data, this.root);
  }

  #tryToRead(folder: string): StoredGoal | GoalError {
    try {
      return new StoredGoal(this, folder);
    } catch (error) {
      if (error instanceof GoalError) return error;
      throw error;
    }
  }
}

export function requireAcceptable({ id, outcome }: StoredGoal): void {
  if (outcome === "review" || outcome === "done") return;
  const how = outcome ? `ended as ${outcome}` : "has not ended";
  throw new GoalError(`Only a goal in review can be accepted, and ${id} ${how}. To go on with it: pi2 resume ${id}`);
}

/** When the goal was created. */
const timeOf = (folder: string) =>
  Date.parse(basename(folder).replace(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d).*/, "$1-$2-$3T$4:$5:$6Z"));

const hasState = (folder: string) => existsSync(join(folder, "state.json"));

/** A lock that a killed process has left goes stale in a few seconds, which are waited for. */
async function locked<Result>(path: string, busy: string, action: () => Promise<Result>): Promise<Result> {
  const unlock = await acquireLock(path, { staleMs: STALE_MS, waitMs: STALE_MS + 2000 }).catch(
    (error: NodeJS.ErrnoException) => {
      throw error.code === "ELOCKED" ? new GoalError(busy) : error;
    },
  );
  try {
    return await action();
  } finally {
    await unlock();
  }
}
