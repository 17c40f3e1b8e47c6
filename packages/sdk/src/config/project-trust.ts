import { createHash } from "node:crypto";
import { addGrant, readGrants } from "./grants.ts";
import type { Trust } from "./load.ts";
import type { Places } from "./places.ts";

interface ProjectFile {
  file: string;
  text: string;
  /** Distinguishes the grants for this kind of file, such as `mcp:`. The config has none. */
  prefix?: string;
  /** A sentence on what it could do. */
  risk: string;
  /** A clause on what follows if it is not trusted. */
  otherwise: string;
  /** Called if it is not trusted, but an earlier text of it was. */
  onLapse?(): void;
}

/** Whether the user trusts this exact text. A yes is stored, and a no emits a notice. */
export async function trusts(
  { file, text, prefix = "", risk, otherwise, onLapse }: ProjectFile,
  places: Places,
  { trustProject, prompter, notify }: Trust,
): Promise<boolean> {
  const grant = prefix + createHash("sha256").update(text).digest("hex");
  const earlier = readGrants(places, () => {}).flatMap(({ trust }) =>
    trust?.replace(/[^:]*$/, "") === prefix ? trust : [],
  );
  if (earlier.includes(grant)) return true;
  const state = `${file} ${earlier.length > 0 ? "has changed since you trusted it" : "is not trusted yet"}`;
  if (!trustProject && !(await prompter?.confirm?.(`${state}. ${risk} Trust it?`))) {
    notify(`${state}, so ${otherwise}. Read it, then pass --trust-project.`);
    if (earlier.length > 0) onLapse?.();
    return false;
  }
  addGrant(places, { trust: grant });
  return true;
}
