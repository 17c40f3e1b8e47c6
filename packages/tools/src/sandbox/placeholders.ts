// An empty folder that is made only to be mounted on. Removing it ends its mount in every sandbox, so the sandboxes of
// this process share it, and the last one to end removes it.
import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import { orNothing } from "../paths.ts";

const users = new Map<string, number>();

/** Makes those of `paths` that are absent, and returns the ones that are placeholders. */
export function claimPlaceholders(paths: string[]): string[] {
  return paths.filter((path) => {
    const made = !existsSync(path) && orNothing(() => mkdirSync(path, { recursive: true }));
    if (made || users.has(path)) users.set(path, (users.get(path) ?? 0) + 1);
    return users.has(path);
  });
}

export function releasePlaceholders(paths: string[]): void {
  for (const path of paths) {
    const left = (users.get(path) ?? 1) - 1;
    users.set(path, left);
    if (left > 0) continue;
    users.delete(path);
    orNothing(() => rmdirSync(path));
  }
}
