import { join, resolve } from "node:path";
import { UsageError } from "@pi2/ai/text";
import { GoalError, GoalStore, type StoredGoal } from "@pi2/goal";
import { MODES } from "@pi2/tools";
import { expandHome, findPlaces, type Places } from "../config/places.ts";
import type { SessionOptions } from "./options.ts";

export const goalsOf = ({ data, root }: Places) => new GoalStore(data, root);

export const asUsageError = (error: unknown) => (error instanceof GoalError ? new UsageError(error.message) : error);

/** The goal that `reference` names, by default the project's latest. */
export function findGoal(places: Places, reference?: string): StoredGoal {
  try {
    return goalsOf(places).open(reference);
  } catch (error) {
    throw asUsageError(error);
  }
}

/** The options for resuming a goal: its own folder, and its earlier restrictions unless the options override them. */
export function optionsOfGoal(options: SessionOptions): SessionOptions {
  const places = findPlaces(options.cwd ?? process.cwd(), [], options.env ?? process.env);
  const { id, subfolder, confinement } = findGoal(places, options.ofGoal).state;
  const stricter = MODES.slice(0, MODES.indexOf("auto")).find((mode) => mode === confinement.mode);
  return {
    ...options,
    ofGoal: id,
    cwd: join(places.root, subfolder),
    addDirs: options.addDirs?.map((folder) => resolve(places.cwd, expandHome(folder, places.home))),
    mode: options.mode ?? stricter,
    deny: [...new Set([...confinement.deny, ...(options.deny ?? [])])],
    sandbox: options.sandbox ?? (confinement.sandbox || undefined),
    // Like `yolo`, the whole network has to be given again.
    sandboxNetwork: options.sandboxNetwork ?? (confinement.network === true ? undefined : confinement.network),
  };
}
