// What a session does so that a goal's holdouts stay hidden.
import { isAbsolute, join, resolve } from "node:path";
import type { Hooks, TurnComplete } from "@pi2/agent-core";
import { pathRule, quote, realPath } from "@pi2/tools/internal";
import { foldersDownTo } from "../config/places.ts";
import type { Runtime } from "../runtime/runtime.ts";

type DeniedCall = TurnComplete["denied"][number];

/** File tools run in pi2's own process, outside the sandbox, where the goal's state and pi2's arguments can be read. */
export function holdoutSecrecy(data: string): Hooks {
  const closed = [realPath(join(data, "goals")), "/proc"];
  const within = (folder: string, path: string) => foldersDownTo(folder, path).length > 0;
  return {
    name: "holdout secrecy",
    beforeToolCall({ effects }) {
      for (const effect of effects) {
        if (effect.kind !== "read") continue;
        const path = realPath(effect.path);
        if (closed.some((folder) => within(folder, path) || (effect.tree && within(path, folder)))) {
          return { block: `${effect.path} cannot be read during a goal with hidden checks. Search a narrower folder.` };
        }
      }
    },
  };
}

/** `git diff` and `git add` fail at a tracked file that cannot be read. The user's own index is not ours to mark. */
export async function keepGitFromHiddenFiles({ checkout, permissions, toolbox, setup }: Runtime, signal: AbortSignal) {
  const paths = permissions.hiddenFiles.filter((path) => !isAbsolute(path));
  if (!checkout || paths.length === 0) return;
  const tracked = `git --literal-pathspecs ls-files -z -- ${paths.map((path) => quote(path)).join(" ")}`;
  const mark = `${tracked} | git update-index -z --assume-unchanged --stdin`;
  await toolbox.exec(mark, { cwd: setup.places.root, signal }).catch(() => {});
}

/** The policy's reason names a rule that the user never wrote. */
export function explainHidden(call: DeniedCall, { permissions, setup: { places } }: Runtime): DeniedCall {
  const isNamed = (path: string) => call.reason.includes(pathRule("read", resolve(places.root, path), places.root));
  return permissions.hiddenFiles.some(isNamed)
    ? { ...call, reason: "The model tried to read a file of a holdout." }
    : call;
}
