import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { orNothing } from "@pi2/ai/internal";
import type { Places } from "./places.ts";

/** Names what pi2 has found and does not use, unless it has done so before. Give paths in full, to tell projects apart. */
export function nameOnce({ cache, cwd }: Places, notify: (message: string) => void, what: string): void {
  const file = join(cache, "not-used.jsonl");
  const line = `${JSON.stringify(what)}\n`;
  if (orNothing(() => readFileSync(file, "utf8"))?.includes(line)) return;
  notify(`Not used: ${what.replaceAll(`${cwd}/`, "")}.`);
  orNothing(() => {
    mkdirSync(cache, { recursive: true, mode: 0o700 });
    appendFileSync(file, line, { mode: 0o600 });
  });
}

/** Such as `a, b, c and 4 more`. */
export function someOf(items: readonly string[], most = 3): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}
