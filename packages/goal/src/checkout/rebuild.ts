// The commands that make again what could not be copied as it was. They run the project's code.
import { basename, dirname, join, relative } from "node:path";
import { quote } from "@pi2/agent-core/internal";
import { orNothing } from "@pi2/ai/internal";
import type { CheckTrace } from "../checks/trace.ts";
import { statOf } from "../disk.ts";
import type { GoalAgent } from "../ports.ts";
import { inFolder, isWithin, ownText, type Roots } from "./paths.ts";

const NODE_OUTPUT = /^(dist|build|lib|out)$/;
const LIMITS = { timeoutSeconds: 1800, maxBytes: 4000 };

/** Resolves to the commands that failed. That stops nothing, since a broken build may be what the goal is about. */
export async function rebuild(
  commands: readonly string[] | undefined,
  { exec }: Pick<GoalAgent, "exec">,
  where: { cwd: string; signal: AbortSignal },
): Promise<string[]> {
  const failed: string[] = [];
  for (const command of commands ?? []) {
    if ((await exec(command, { ...where, ...LIMITS })).exitCode !== 0) failed.push(command);
  }
  return failed;
}

/** Configures the build folders that the checks name, or all if they name none, as with a preset. */
export function cmakeCommands({ target }: Roots, caches: string[], programs: CheckTrace["programs"]): string[] {
  const builds = caches.flatMap((cache) => {
    const home = /^CMAKE_HOME_DIRECTORY:INTERNAL=(.+)$/m.exec(ownText(join(target, cache)))?.[1];
    const isOwn = home && isWithin(target, home) && statOf(join(home, "CMakeLists.txt"));
    return isOwn ? { home: relative(target, home), folder: dirname(cache) } : [];
  });
  const words = new Set(programs.flatMap(({ words, cwd }) => [cwd, ...words.map((word) => join(cwd, word))]));
  const named = builds.filter(({ folder }) => [...words].some((word) => isWithin(join(target, folder), word)));
  return (named.length > 0 ? named : builds).map(
    ({ home, folder }) => `cmake -S ${quote(`./${home}`)} -B ${quote(`./${folder}`)}`,
  );
}

/** Builds the packages whose copied output may hold edits that the checkout lacks. */
export function nodeCommands({ target }: Roots, copied: string[], uncommitted: string[]): string[] {
  const packages = new Set(copied.filter((path) => NODE_OUTPUT.test(basename(path))).map(dirname));
  const edits = uncommitted.filter((path) => !/\.(md|log|out)$/i.test(path));
  return [...packages]
    .filter((folder) => edits.some((path) => folder === "." || isWithin(folder, path)))
    .filter((folder) => orNothing(() => JSON.parse(ownText(join(target, folder, "package.json"))).scripts.build))
    .map((folder) => inFolder(folder, statOf(join(target, ".pnp.cjs")) ? "yarn run build" : "npm run build"));
}
