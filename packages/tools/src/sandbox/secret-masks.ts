import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { SandboxOptions, ToolboxContext } from "../context.ts";
import { existing, isWithin, realPath } from "../paths.ts";
import { pathAssessor } from "../policy/assess-path.ts";
import { secretLocations, volatileSecretLocations } from "../secrets/secret-files.ts";
import { settingsFiles, withoutCredentials } from "./package-settings.ts";

/** Sorts the secret files that were `found` in the workspace, and those of the home folder, by who may read them. */
export function secretMasks(toolbox: ToolboxContext, { unmasked = [] }: SandboxOptions, found: string[]) {
  const allow = toolbox.allowed;
  const assess = pathAssessor({ ...toolbox, sandbox: undefined, allow, deny: toolbox.denied });
  // These hold pi2's keys and decide what later runs may do, so no rule shows them to a command.
  const own = existing(toolbox.secretPaths);
  const isOwn = (path: string) => own.some((place) => isWithin(place, path));
  const changing = existing(volatileSecretLocations(toolbox.home));
  const inHome = [...existing(secretLocations({ home: toolbox.home, secretPaths: [] })), ...changing];
  const inWorkspace = existing(found).filter((path) => !isOwn(path) && !inHome.some((place) => isWithin(place, path)));

  // A folder stays masked, and the files that may be read show through.
  const filesOf = (path: string): string[] => {
    if (!isFolder(path)) return [path];
    if (!allow.namesWithin(path)) return [];
    return existing((orNothing(() => readdirSync(path)) ?? []).map((name) => join(path, name)))
      .filter((inner) => inner !== path && isWithin(path, inner))
      .flatMap(filesOf);
  };
  // What a link called `.env` leads to is secret only by that name.
  const names = new Map(found.map((name) => [realPath(name), name]));
  const readable = [...inWorkspace, ...inHome].flatMap(filesOf).filter((path) => {
    const { admitted, deniedBy } = assess("read", names.get(path) ?? path);
    return (admitted || unmasked.includes(path)) && !deniedBy && !isOwn(path);
  });
  const isMasked = (path: string) => !readable.includes(path);
  // These files mix credentials with what package managers need.
  const settings = settingsFiles(toolbox).flatMap(({ path, text }) => {
    const shown = withoutCredentials(text);
    const isNamed = allow.admits("read", path, (spelled) => spelled === path);
    const needsNoStandIn = isNamed || readable.includes(path) || (shown === text && !inHome.includes(path));
    return needsNoStandIn || toolbox.denied.path("read", path) ? [] : { path, text: shown };
  });
  return {
    own,
    readable,
    settings,
    changing,
    inWorkspace: inWorkspace.filter(isMasked),
    inHome: inHome.filter(isMasked),
  };
}

const isFolder = (path: string) => orNothing(() => statSync(path).isDirectory());
