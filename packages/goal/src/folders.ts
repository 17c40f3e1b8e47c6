// Where goals are stored. An entry of its own, so that their ids can be listed without loading the rest.
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";

export const projectFolder = (data: string, root: string) =>
  join(data, "goals", createHash("sha256").update(root).digest("hex").slice(0, 16));

/** Newest first: a folder's name begins with the time, and ends with the id. */
export function goalFolders(data: string, root: string): string[] {
  const folder = projectFolder(data, root);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => !name.endsWith(".lock")) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(folder, name));
}

export const idOf = (folder: string) => basename(folder).replace(/^.*-/, "");
