import type { Setup } from "../setup.ts";

// The goal package is loaded only for these.

/** Turns `review` into `done`. */
export const acceptGoal = async (setup: Setup, reference?: string) =>
  (await import("../goal/store.ts")).acceptGoal(setup, reference);

/** The command that runs the tests of the project in `folder`, as far as its files show. */
export const suggestCheck = async (folder: string) => (await import("@pi2/goal/internal")).suggestCheck(folder);
