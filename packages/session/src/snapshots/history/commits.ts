import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Stores } from "../scan.ts";
import { linkObjects, type RepositoryFiles } from "./files.ts";
import type { SavedRepository } from "./refs.ts";

/** Questions about the commits of the user's repository. They go through one of ours, so that its config is not read. */
export function commitsOf(folder: string, saved: SavedRepository, { git: store, copies }: Stores, scratch: string) {
  const objects = join(folder, "objects");
  const git = store.at(scratch).with({ borrow: existsSync(objects) ? objects : undefined });
  git.initialise();
  if (/objectformat\s*=\s*sha256/i.test(saved.text("config")))
    appendFileSync(join(scratch, "config"), "repositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n");
  writeFileSync(join(scratch, "shallow"), saved.text("shallow"));

  return {
    /** It reads the repository's objects. */
    git,

    /** Those of `objects` that the repository has. */
    async present(objects: readonly string[]): Promise<Set<string>> {
      const input = objects.map((object) => `${object}\n`).join("");
      const rows = await git.text(["cat-file", "--batch-check=%(objectname)"], { input }).catch(() => "");
      return new Set(rows.split("\n").filter((row) => /^\w+$/.test(row)));
    },

    /** From now on, the answers are as if the repository had these files too. */
    add: (files: RepositoryFiles) => linkObjects(files, copies, scratch),

    /** How many commits only the one has, and only the other. Where git cannot tell, each is taken to have one. */
    async apart(one: string, other: string): Promise<[number, number]> {
      const counts = await git.text(["rev-list", "--left-right", "--count", `${one}...${other}`]).catch(() => "1\t1");
      const [left = 1, right = 1] = counts.split("\t").map(Number);
      return [left, right];
    },
  };
}

export type Commits = ReturnType<typeof commitsOf>;
