// A placeholder is an empty folder that exists only as a mount point. Removing it unmounts it in every sandbox,
// including another pi2's. So each sandbox records a claim on it, and the last one to release it removes it.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { ToolboxContext } from "../context.ts";

export interface Placeholder {
  path: string;
  /** A file, in a folder that holds only the claims on `path`. */
  claim: string;
}

/** Makes those of `paths` that are absent, and claims the placeholders for the sandbox whose folder is `state`. */
export function claimPlaceholders(
  { cacheDir, sandbox }: ToolboxContext,
  state: string,
  paths: string[],
): Placeholder[] {
  return [...new Set(paths)].flatMap((path) => {
    const name = createHash("sha256").update(path).digest("hex").slice(0, 24);
    const claims = join(sandbox?.project?.cache ?? cacheDir, "sandbox-placeholders", name);
    const made = !existsSync(path) && orNothing(() => mkdirSync(path, { recursive: true }));
    if (!made && !existsSync(claims)) return [];
    const claim = join(claims, `${process.pid}-${basename(state)}`);
    orNothing(() => {
      mkdirSync(claims, { recursive: true, mode: 0o700 });
      writeFileSync(claim, "");
      // Stale claims remain after a power cut.
      for (const other of readdirSync(claims))
        if (!orNothing(() => process.kill(Number.parseInt(other, 10), 0))) rmSync(join(claims, other));
    });
    return { path, claim };
  });
}

export function releasePlaceholders(placeholders: Placeholder[]): void {
  for (const { path, claim } of placeholders) {
    orNothing(() => rmSync(claim));
    orNothing(() => rmdirSync(dirname(claim)));
    if (!existsSync(dirname(claim))) orNothing(() => rmdirSync(path));
  }
}
