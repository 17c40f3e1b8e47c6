// Where the traces of a run are: in its session's log, and in the checkpoints of that or of its checkout.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { loadWork, type WorkName } from "@pi2/session/internal";
import { realPath } from "@pi2/tools/internal";
import { asUsage, ProjectSessions } from "../session/project-sessions.ts";
import type { Setup } from "../setup/setup.ts";
import type { RunReference } from "./types.ts";

export const isLive = ({ state }: RunReference) => state === "running" || state === "waiting";

export function workNameOf(run: RunReference): WorkName {
  if (run.kind === "goal") return { goalId: run.id };
  return { since: run.started_at, until: isLive(run) ? undefined : run.updated_at };
}

/** Nothing if there is no such session, or no longer. */
export async function workIn(setup: Setup, session: string, name: WorkName) {
  if (!existsSync(session)) return undefined;
  const snapshots = new ProjectSessions(setup).snapshotsOf({ id: basename(session, ".jsonl") });
  return { snapshots, work: await asUsage(async () => (await loadWork()).readWork(session, name, snapshots)) };
}

export async function loggedEnding({ id, session }: RunReference) {
  return existsSync(session) ? asUsage(async () => (await loadWork()).goalEndingIn(session, id)) : undefined;
}

export function checkoutSnapshots(setup: Setup, checkout: string) {
  const root = realPath(checkout);
  const places = { ...setup.places, cwd: root, root, formerRoot: undefined, workspace: [root] };
  return new ProjectSessions({ ...setup, places }).snapshotsOf({ id: "checkout" });
}
