import { randomBytes } from "node:crypto";
import { Repository } from "./repository.ts";
import type { Env } from "./run-git.ts";
import { requireRepository } from "./work-tree.ts";

const MAX_WORDS_CHARS = 32;

/** Such as `pi2/add-csv-export-3f9c`. The random end keeps apart goals that start at the same moment. */
export async function freshBranchName(root: string, env: Env, goal: string): Promise<string> {
  await requireRepository(root, env);
  const repository = new Repository(root, env);
  const [line = ""] = goal.trim().split("\n", 1);
  const words = line
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["goal"];
  const start = `${words.join("-")}-`.slice(0, MAX_WORDS_CHARS + 1).replace(/-[^-]*$/, "");
  // Git has no branch below another.
  const prefix = (await repository.tipOf("pi2")) ? "pi2-" : "pi2/";
  return repository.freeBranchName(`${prefix}${start}-${randomBytes(2).toString("hex")}`);
}
