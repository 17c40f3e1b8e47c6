import type { Extension, ExtensionHost } from "./extension.ts";
import { namedFolders, usualFolders } from "./skill-folders.ts";
import type { SkillSet } from "./skill-set.ts";

export async function skills(host: ExtensionHost): Promise<(Extension & SkillSet) | undefined> {
  const find = () => [...usualFolders("skills", host), ...namedFolders(host)];
  const folders = find();
  if (folders.length === 0) return undefined;
  return (await import("./skill-set.ts")).skillSet(host, folders, find);
}
