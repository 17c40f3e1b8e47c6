// Reads skills, prompts, agents and rules, and tells the user what it has left out.
import { realpathSync } from "node:fs";
import { extname } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { readText } from "@pi2/ai/internal";
import type { Folder, LoadOptions } from "@pi2/extensions/internal/skills";
import { createPolicy } from "@pi2/tools";
import { isWithin, usingHeld } from "@pi2/tools/internal";
import { readGrants } from "../config/grants.ts";
import { nameOnce, someOf } from "../config/not-used.ts";
import type { ExtensionHost } from "../runtime/extension.ts";

const MAX_NOTICES = 5;

export async function readFolders<Item extends { path: string; unused?: string[] }>(
  host: ExtensionHost,
  folders: Folder[],
  load: (folders: Folder[], options: LoadOptions) => Promise<Item[]>,
): Promise<Item[]> {
  const { places } = host.setup;
  const problems = new Set<string>();
  const passedOver = new Map<string, string[]>();
  const items = await load(folders, {
    readText: checkedReader(host),
    report: (problem) => problems.add(problem),
    passOver: (path, why) => passedOver.set(why, [...(passedOver.get(why) ?? []), path]),
  });
  const lines = [...problems].map((problem) => problem.replaceAll(`${places.cwd}/`, ""));
  for (const line of lines.slice(0, MAX_NOTICES)) host.notify(line);
  if (lines.length > MAX_NOTICES) host.notify(`${lines.length - MAX_NOTICES} more files were not loaded either.`);
  for (const [why, paths] of passedOver) nameOnce(places, host.notify, `${someOf(paths)}, ${why}`);

  const partly = items.flatMap(({ path, unused = [] }) => (unused.length > 0 ? path : []));
  const parts = new Set(items.flatMap(({ unused = [] }) => unused));
  if (partly.length > 0) nameOnce(places, host.notify, `${someOf([...parts], 12)}, in ${someOf(partly)}`);
  return items;
}

/** These files go to the model with nobody asked, so a cloned repository must not be able to point one at a secret. */
function checkedReader({ setup: { places, config }, options }: ExtensionHost): LoadOptions["readText"] {
  const remembered = readGrants(places, () => {}).flatMap(({ deny }) => deny ?? []);
  const deny = [options.deny, config.permissions?.deny, config.claudeRules?.deny, remembered].flatMap(
    (rules) => rules ?? [],
  );
  const policy = createPolicy({ ...places, secretPaths: [config.file], deny, mode: () => "read-only" });
  const isInWorkspace = (path: string) => places.workspace.some((root) => isWithin(root, path));
  const { signal } = new AbortController();
  return async (path) => {
    const real = realpathSync(path);
    if (extname(real).toLowerCase() !== extname(path).toLowerCase())
      throw new Error(`it links to ${real}, which is another kind of file`);
    // Such a session's model could have made the link, to a file that it may not read.
    if (options.privateFolder !== undefined && isInWorkspace(path) && !isInWorkspace(real))
      throw new Error("it links to a file outside the workspace");
    const effects = [path, real].map((each) => ({ kind: "read", path: each }) as const);
    if (!(await policy.check({ id: "", name: "", input: {}, effects }, signal)).allowed)
      throw new Error("it is a secret file, or a deny rule forbids reading it");
    return usingHeld(real, (held) => {
      try {
        return readText(held);
      } catch (error) {
        throw new Error(messageOf(error).replaceAll(held, path));
      }
    });
  };
}
