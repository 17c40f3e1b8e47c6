import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";

const SHARED = join(import.meta.dirname, "../node_modules/.cache/compiled");

/** Gives a test's new home the code that earlier runs of pi2 have compiled, which saves a quarter of each run. */
export function shareCompiledCode(home) {
  for (const folder of [SHARED, join(home, ".cache/pi2")]) mkdirSync(folder, { recursive: true });
  symlinkSync(SHARED, join(home, ".cache/pi2/compiled"));
  return home;
}
