import { readlinkSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "@pi2/agent-core";
import { hasSecretName } from "@pi2/agent-core/internal";
import { statOf, textOf } from "../disk.ts";
import { pacedFlatMap } from "../pacer.ts";
import type { Guard } from "./options.ts";

/** A file of the goal's work, by its path from the root. */
export interface ChangedFile extends FileChange {
  before: string;
  after: string;
  /** Why both texts are empty, if they are not the file's. */
  withheld?: "secret" | "binary or very large" | "ignored by git, or no copy";
}

/** Nothing for a file that is no text of modest size. A link is shown as git shows it. */
function contentOf(path: string): string | undefined {
  const stats = statOf(path);
  if (stats?.isSymbolicLink()) return readlinkSync(path);
  const text = textOf(path);
  return stats?.isFile() && stats.size > 0 && (!text || text.includes("\0")) ? undefined : text;
}

export const holdoutFiles = ({ state }: Guard) => state.files.flatMap(({ path, secret }) => (secret ? path : []));

/** All the work but the files of holdouts. Nothing if there is no copy of the start. */
export async function readChangedFiles(guard: Guard, scratch: string): Promise<ChangedFile[] | undefined> {
  const hidden = new Set(holdoutFiles(guard));
  const work = (await guard.start.changes())?.filter(({ path }) => !hidden.has(path));
  if (!work) return undefined;
  const old = work.filter(({ change }) => change === "changed" || change === "deleted");
  await guard.start.extract(
    old.map(({ path }) => path),
    scratch,
  );
  // A secret file stays secret under a new name.
  const secrets = new Set(old.flatMap(({ path }) => (hasSecretName(path) && contentOf(join(scratch, path))) || []));
  return pacedFlatMap(work, (file): ChangedFile[] => {
    const without = (withheld: ChangedFile["withheld"]) => [{ ...file, before: "", after: "", withheld }];
    if (hasSecretName(file.path)) return without("secret");
    if (file.change === "unsaved") return without("ignored by git, or no copy");
    const before = contentOf(join(scratch, file.path));
    // The model may have put a link where the folder of a deleted file was.
    const after = file.change === "deleted" ? "" : contentOf(join(guard.root, file.path));
    if (after && secrets.has(after)) return without("secret");
    return before === undefined || after === undefined ? without("binary or very large") : [{ ...file, before, after }];
  });
}
