import { join, relative, sep } from "node:path";
import type { Effect, PlannedCall } from "@pi2/agent-core";
import { isWithin, realPath } from "../paths.ts";
import type { Risk } from "./modes.ts";
import { secretTest } from "./secret-files.ts";

export interface Places {
  /** Absolute roots. */
  workspace: string[];
  home: string;
  /** More files or folders that count as secret, such as the credentials file. */
  secretPaths: string[];
}

export interface Assessment {
  risk: Risk;
  /** Completes "wants to". Exact, since an "always" is remembered by it. */
  action: string;
  /** Why that is guarded. */
  concern?: string;
}

/** Hooks, config and plugins in these folders run later, with nobody asked. */
const POWERFUL_FOLDERS = [".git", ".pi2"];

export function assess(effect: Effect, call: PlannedCall, places: Places): Assessment {
  switch (effect.kind) {
    case "read":
    case "write":
      return assessPath(effect.kind, effect.path, places);
    case "run":
      return { risk: "run", action: `run ${effect.command}` };
    case "network":
      return { risk: "guarded", action: `connect to ${effect.host}`, concern: "network access" };
    case "unknown":
      return { risk: "guarded", action: `run with ${describeInput(call)}`, concern: "effects unknown" };
  }
}

function assessPath(kind: "read" | "write", named: string, places: Places): Assessment {
  const real = realPath(named);
  const action = `${kind} ${real}`;
  // Both names count: a link called `.env` is as secret as a link to one.
  if ([named, real].some(secretTest(places))) return { risk: "guarded", action, concern: "a secret file" };
  const concern = kind === "write" ? writeConcern(named, real, places.workspace.map(realPath)) : undefined;
  return { risk: concern ? "guarded" : kind, action, concern };
}

function writeConcern(named: string, real: string, workspace: string[]): string | undefined {
  const roots = workspace.filter((root) => isWithin(root, real));
  if (roots.length === 0) return "outside the workspace";
  // In lower case, since macOS takes `.GIT` for `.git`.
  const parts = roots.flatMap((root) => [named, real].flatMap((path) => relative(root, path).toLowerCase().split(sep)));
  const folder = POWERFUL_FOLDERS.find(
    (name) => parts.includes(name) || workspace.some((root) => isWithin(realPath(join(root, name)), real)),
  );
  return folder && `files in ${folder}/ can make programs run later`;
}

function describeInput({ input }: PlannedCall): string {
  const fields = Object.entries(input);
  const [name, value] = fields[0] ?? [];
  // A lone string is shown as it is, so that a script reads as a script.
  return fields.length === 1 && typeof value === "string" ? `${name}: ${value}` : JSON.stringify(input);
}
