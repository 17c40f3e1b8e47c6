import { createTools } from "@pi2/tools";
import type { Redactor } from "@pi2/tools/internal";
import { commandEnvironment } from "./secrets.ts";
import type { Setup } from "./setup.ts";

/** Masks keys and the user's other secrets, also for a run in `yolo`: an account is read by others, and later. */
export async function fullRedactor(setup: Setup): Promise<Redactor> {
  const { cwd, workspace, home, cache } = setup.places;
  const env = commandEnvironment(setup);
  const { redactor } = createTools({ cwd, workspace, home, env, cacheDir: cache, redactor: setup.redactor });
  await redactor.source?.findFor([{ kind: "unknown" }], "after");
  return redactor;
}
