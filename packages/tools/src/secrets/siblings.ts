// A script can read another project by a path that no command line shows, and that is mostly one beside this.
import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { entriesOf } from "../folder-walk.ts";
import { isWithin } from "../paths.ts";
import type { FolderIndex } from "./folder-index.ts";
import { holdsSecrets } from "./sources.ts";

const MAX_SIBLINGS = 200;
/** These are no projects, and macOS asks the user before it lets some of them be listed. */
const NO_PROJECT = /^(\..*|Desktop|Documents|Downloads|Library)$/;

/** The secret files at the top of the projects beside `root`. A shared folder, such as `/tmp`, holds no projects. */
export function filesBeside(root: string, home: string, index: FolderIndex): string[] {
  const parent = dirname(root);
  const stats = orNothing(() => statSync(parent));
  const isUsers = stats !== undefined && stats.uid === process.getuid?.() && (stats.mode & 0o002) === 0;
  if (!isUsers || parent === dirname(parent) || isWithin(root, home)) return [];
  const siblings = entriesOf(parent).filter((entry) => entry.isDirectory() && !NO_PROJECT.test(entry.name));
  return siblings
    .slice(0, MAX_SIBLINGS)
    .flatMap(({ name }) => index.within(join(parent, name)))
    .filter((path) => holdsSecrets(basename(path)));
}
