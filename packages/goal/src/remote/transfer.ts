// The plan and the guard's records are on no branch, so they travel as commits of their own.
import { copyFileSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { GoalError } from "../errors.ts";
import { loadState } from "../guard/state.ts";
import { findPlan } from "../plan/plan-file.ts";
import type { Revision } from "./contract.ts";
import type { RemoteRepository } from "./repository.ts";

/** Stands for the checkout, whose path some runners put in the names of tests. */
const ROOT = "<pi2 checkout>";

/** The plan in `folder`, unless it is a link, which could lead anywhere. */
export function planIn(folder: string): string | undefined {
  const plan = findPlan(folder);
  return plan && lstatSync(plan).isFile() ? plan : undefined;
}

/** Sends `head` with the plan in the folder `from`. `scratch` is a path that it may use. */
export async function sendRevision(
  repository: RemoteRepository,
  head: string,
  from: string,
  scratch: string,
): Promise<Revision> {
  const plan = planIn(from);
  mkdirSync(scratch, { recursive: true });
  if (plan) copyFileSync(plan, join(scratch, basename(plan)));
  const id = await repository.store(scratch, head, "The plan");
  rmSync(scratch, { recursive: true });
  await repository.send(id);
  return { head, id };
}

export async function sendGuard(
  repository: RemoteRepository,
  head: string,
  folder: string,
  root: string,
): Promise<string> {
  replaceInState(folder, root, ROOT);
  const commit = await repository.store(folder, head, "The protected files");
  await repository.send(commit);
  return commit;
}

/** The guard acts on these records outside the sandbox, so they may name nothing beyond the checkout. */
export async function unpackGuard(
  repository: RemoteRepository,
  commit: string,
  folder: string,
  root: string,
): Promise<void> {
  await repository.unpack(commit, folder);
  const damaged = new GoalError(`The guard's records in ${repository.refOf(commit)} are damaged. Start the goal anew.`);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const expected = entry.name === "guard.json" ? entry.isFile() : entry.name === "originals" && entry.isDirectory();
    if (!expected) throw damaged;
  }
  replaceInState(folder, ROOT, root);
  if (loadState(folder)?.files.some(({ path }) => !staysInside(path))) throw damaged;
}

export const staysInside = (path: string) => !isAbsolute(path) && !/(^|\/)(\.\.|\.git)(\/|$)/i.test(path);

function replaceInState(folder: string, from: string, to: string): void {
  const file = join(folder, "guard.json");
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
  writeFileSync(file, readFileSync(file, "utf8").split(escaped(from)).join(escaped(to)));
}
