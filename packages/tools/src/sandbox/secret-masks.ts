import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { existing, isWithin, orNothing, realPath } from "../paths.ts";
import { AllowRules } from "../policy/allow-rules.ts";
import { pathAssessor } from "../policy/assess-path.ts";
import { secretPlaces } from "../policy/secret-files.ts";
import type { SandboxOptions, Workbench } from "../workbench.ts";

/** Sorts the secret files that were `found` in the workspace, and those of the home folder, by who may read them. */
export function secretMasks(bench: Workbench, { unmasked = [] }: SandboxOptions, found: string[]) {
  const allow = new AllowRules(bench.allow, bench.workspace[0] ?? bench.cwd, bench.home);
  const assess = pathAssessor({ ...bench, sandbox: undefined, allow, deny: bench.denied });
  // These hold pi2's keys and decide what later runs may do, so no rule shows them to a command.
  const own = existing(bench.secretPaths);
  const isOwn = (path: string) => own.some((place) => isWithin(place, path));
  const inHome = existing(secretPlaces({ home: bench.home, secretPaths: [] }));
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
  return { own, readable, inWorkspace: inWorkspace.filter(isMasked), inHome: inHome.filter(isMasked) };
}

const isFolder = (path: string) => orNothing(() => statSync(path).isDirectory());
