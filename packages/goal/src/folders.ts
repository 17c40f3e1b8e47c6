// Where goals are stored. An entry of its own, so that their ids can be listed without loading the rest.
import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";

export const projectFolder = (data: string, root: string) =>
  join(data, "goals", createHash("sha256").update(root).digest("hex").slice(0, 16));

export const goalFolders = (data: string, root: string) => foldersIn(projectFolder(data, root));

/** Those of every project, with a list for each. */
export const allGoalFolders = (data: string) => foldersIn(join(data, "goals")).map(foldersIn);

/** Newest first: a goal's folder has a name that begins with the time, and ends with the id. */
function foldersIn(folder: string): string[] {
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  const names = isFolder ? readdirSync(folder).filter((name) => !name.endsWith(".lock")) : [];
  return names
    .sort()
    .reverse()
    .map((name) => join(folder, name));
}

export const idOf = (folder: string) => basename(folder).replace(/^.*-/, "");
