import { statSync } from "node:fs";
import { join } from "node:path";
import type { Effect } from "@pi2/agent-core";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";
import { absolutePath } from "../paths.ts";
import { everythingIn } from "../policy/assess-path.ts";
import { sweepsHome } from "../secrets/home-sweep.ts";
import type { GrepInput } from "./tools.ts";

export interface Scope {
  /** The folder or file to search. */
  root: string;
  /** What paths under `root` must match, if anything. */
  glob?: string;
}

/** Moves the folders that a glob starts with into the root, so that `app/[id]/(auth)` means what it says on disk. */
export function searchScope(toolbox: ToolboxContext, path = ".", pattern = ""): Scope {
  let root = absolutePath(toolbox, path);
  if (!pattern.includes("/")) {
    // A bare name matches at any depth.
    return { root, glob: pattern === "" ? undefined : pattern.replace(/^!?/, "$&**/") };
  }
  const parts = pattern.replace(/\/$/, "/**").split("/");
  if (parts[0] === "" || parts[0] === "~") root = absolutePath(toolbox, `${parts.shift()}/`);
  for (const part of parts.slice(0, -1)) {
    if (!orNothing(() => statSync(join(root, part)))?.isDirectory()) break;
    root = join(root, part);
    parts.shift();
  }
  return { root, glob: parts.join("/") };
}

/** Unlike a listing, a search of contents is guarded if it would sweep the home folder. */
export function grepEffects(toolbox: ToolboxContext, { path, glob }: GrepInput): Effect[] {
  const { root } = searchScope(toolbox, path, glob);
  const sweep: Effect[] = sweepsHome(root, false, toolbox) ? [{ kind: "read", path: everythingIn(root) }] : [];
  return [{ kind: "read", path: root, tree: true }, ...sweep];
}
