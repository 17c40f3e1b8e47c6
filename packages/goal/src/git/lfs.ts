// Git LFS keeps a file's contents beside git's objects, so neither a fetch nor a push without hooks carries them.
import { createHash } from "node:crypto";
import { createReadStream, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import { copy, realPath, statOf } from "../disk.ts";
import type { Repository } from "./repository.ts";
import { unlessRefused } from "./run-git.ts";

const OBJECT = /^[\da-f]{2}\/[\da-f]{2}\/([\da-f]{64})$/;

/** Gives `repository` the contents that were stored in its clone at `checkout`. */
export async function takeLfsObjects(repository: Repository, checkout: string): Promise<void> {
  const source = join(realPath(checkout), ".git/lfs/objects");
  const names = orNothing(() => readdirSync(source, { recursive: true, encoding: "utf8" })) ?? [];
  if (names.length === 0) return;
  const gitFolder = resolve(repository.root, await repository.git(["rev-parse", "--git-common-dir"]));
  const storage = resolve(
    gitFolder,
    (await unlessRefused(repository.git(["config", "--path", "lfs.storage"]))) ?? "lfs",
  );
  for (const name of names) {
    const [from, to, id] = [join(source, name), join(storage, "objects", name), OBJECT.exec(name)?.[1]];
    if (!id || statOf(to) || realPath(from) !== from || !statOf(from)?.isFile()) continue;
    const draft = `${to}.${process.pid}`;
    mkdirSync(dirname(to), { recursive: true });
    copy(from, draft);
    // The model can write that folder.
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(draft)) hash.update(chunk);
    if (hash.digest("hex") === id) renameSync(draft, to);
    else rmSync(draft);
  }
}

/** Whether LFS is set up, and `commit` gives it files. */
export async function usesLfs(repository: Repository, commit: string): Promise<boolean> {
  if ((await unlessRefused(repository.git(["config", "--get-regexp", "^filter\\.lfs\\."]))) === undefined) return false;
  const search = ["grep", "--quiet", "-F", "filter=lfs", commit, "--", "*.gitattributes"];
  return (await unlessRefused(repository.git(search, { variables: { GIT_LITERAL_PATHSPECS: "0" } }))) !== undefined;
}
