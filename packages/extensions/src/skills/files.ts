import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { FileError } from "./fields.ts";

const MAX_DEPTH = 3;
const MAX_ENTRIES = 5000;

export interface Folder {
  path: string;
  /** It has a name that a project may use for something else, so a file that is plainly not ours is no mistake. */
  shared?: boolean;
}

export interface LoadOptions {
  /** What it throws is a sentence that starts with the path and a colon. */
  /** Throws why, if the file may not be read. */
  readText(path: string): string | Promise<string>;
  /** Hears of each file that is left out, in a sentence that names it and the cause. */
  report(problem: string): void;
  /** Hears of each file that is left out as other agents leave it out, with a clause that says why. */
  passOver?(path: string, why: string): void;
}

/** For folders in which every Markdown file but a README is an item. */
export const everyMarkdownFile = (names: string[]) => ({
  files: names.filter((name) => /^(?!readme\.).*\.md$/i.test(name)),
  descend: true,
});

export interface SourceFile {
  path: string;
  text: string;
  folder: Folder;
}

interface Kind<Item> {
  /** What tells two items apart. By default it is their name. */
  key?(item: Item): string;
  /** Of two with one name in a folder, the second is passed over, and is no mistake. */
  toleratesTwins?: boolean;
  /** Which of a folder's files to read, and whether to look into its folders. `depth` counts from 0. */
  pick(names: string[], depth: number): { files: string[]; descend: boolean };
  parse(file: SourceFile): Promise<Item | undefined>;
}

/** The items in `folders`, by name. A later folder's replaces an earlier one's of the same name. */
export async function loadAll<Item extends { name: string; path: string }>(
  folders: readonly Folder[],
  kind: Kind<Item>,
  { readText, report, passOver }: LoadOptions,
): Promise<Item[]> {
  const items = new Map<string, Item>();
  for (const folder of folders) {
    const own = new Map<string, Item>();
    for (const path of filesIn(folder.path, kind.pick, report)) {
      try {
        const refusal = oddityOf(path);
        if (refusal) throw new FileError(refusal);
        const item = await kind.parse({ path, text: await readText(path), folder });
        if (!item) continue;
        const name = kind.key?.(item) ?? item.name;
        const twin = own.get(name.toLowerCase());
        if (!twin) own.set(name.toLowerCase(), item);
        else if (kind.toleratesTwins) passOver?.(path, "since an earlier file has the same name");
        else throw new FileError(`${twin.path} has the same name, ${name}. Rename one`);
      } catch (error) {
        const line = error instanceof FileError && error.line ? `:${error.line}` : "";
        const problem = messageOf(error);
        report(`${problem.startsWith(`${path}: `) ? problem : `${path}${line}: ${problem}.`} It was not loaded.`);
      }
    }
    for (const [name, item] of own) items.set(name, item);
  }
  return [...items].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, item]) => item);
}

function filesIn(top: string, pick: Kind<unknown>["pick"], report: LoadOptions["report"]): string[] {
  const found: string[] = [];
  const queue = [{ folder: top, depth: 0 }];
  const visited = new Set<string>();
  let entries = 0;
  for (const { folder, depth } of queue) {
    try {
      // Links can lead to one folder twice, or in a circle.
      const real = realpathSync(folder);
      if (visited.has(real)) continue;
      visited.add(real);
      const all = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !/^\.|^node_modules$/.test(name));
      entries += all.length;
      if (entries > MAX_ENTRIES) {
        report(`${top} holds more than ${MAX_ENTRIES} files and folders, so not all of it was searched.`);
        break;
      }
      const folders = all.filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && isFolder(folder, entry)));
      const [inner, names] = [new Set(folders.map(({ name }) => name).sort()), all.map(({ name }) => name).sort()];
      const { files, descend } = pick(
        names.filter((name) => !inner.has(name)),
        depth,
      );
      found.push(...files.map((name) => join(folder, name)));
      if (descend && depth < MAX_DEPTH)
        for (const name of inner) queue.push({ folder: join(folder, name), depth: depth + 1 });
    } catch (error) {
      report(`${folder} could not be searched: ${messageOf(error)}.`);
    }
  }
  return found;
}

function isFolder(parent: string, { name }: { name: string }): boolean {
  try {
    return statSync(join(parent, name)).isDirectory();
  } catch {
    return false;
  }
}

function oddityOf(path: string): string | undefined {
  if (/\p{Cc}/u.test(path)) return "its name has a control character. Rename it";
  return existsSync(path) ? undefined : "it links to a file that is not there";
}
