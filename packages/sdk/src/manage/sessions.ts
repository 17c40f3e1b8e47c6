import type { ExportFormat, TrajectoryOptions } from "@pi2/session";
import type { Places } from "../config/places.ts";
import { asUsage, ProjectSessions } from "../session/project-sessions.ts";
import type { Setup } from "../setup/setup.ts";
import { forgetSession } from "../traces/forget.ts";

export const listSessions = (setup: Setup) => new ProjectSessions(setup).store.list();

/** By day and model, over all projects. */
export const totalSpend = (setup: Setup) => new ProjectSessions(setup).store.spend();

/** Resolves to the path of the session that was removed. */
export async function removeSession(setup: Setup, reference: string): Promise<string> {
  const sessions = new ProjectSessions(setup);
  const path = await sessions.find(reference);
  await asUsage(() => sessions.store.remove(path));
  await forgetSession(setup, path);
  return path;
}

/** Without a reference, the latest session. */
export async function exportSession(
  setup: Setup,
  reference: string | undefined,
  format: ExportFormat,
  write: (text: string) => unknown,
  options?: TrajectoryOptions,
): Promise<void> {
  const sessions = new ProjectSessions(setup);
  const path = await sessions.find(reference);
  await asUsage(() => sessions.store.export(path, format, write, options));
}

/** Whether a goal is working in the project's own files, so that another needs a branch. */
export const isBusyInPlace = async (places: Places) =>
  (await import("../session/goals.ts")).goalsOf(places).isBusyInPlace();

/** The command that runs the tests of the project in `folder`, as far as its files show. */
export const suggestCheck = async (folder: string) =>
  (await import("../project/suggest-check.ts")).suggestCheck(folder);
