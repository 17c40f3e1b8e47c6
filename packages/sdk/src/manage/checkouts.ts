// What a program does with the folder that it has given a session as its `checkout`.

import { join } from "node:path";
import type { LastingCheckout } from "@pi2/goal/internal";
import type { Setup } from "../setup/setup.ts";

async function withCheckout<Result>(setup: Setup, folder: string, work: (own: LastingCheckout) => Promise<Result>) {
  const [{ checkoutIn }, { asUsageError }] = await Promise.all([
    import("../runtime/apart.ts"),
    import("../session/goals.ts"),
  ]);
  return work(checkoutIn(setup, folder)).catch((error: unknown) => Promise.reject(asUsageError(error)));
}

/** What differs from the commit that it started from, committed or not. The patch has no secrets, and at most 1 MB. */
export const changesInCheckout = (setup: Setup, folder: string): Promise<{ paths: string[]; patch: string }> =>
  withCheckout(setup, folder, async (own) => {
    const { repository, from = "", to = "" } = (await own.range()) ?? {};
    if (!repository || (await repository.treeOf(from)) === to) return { paths: [], patch: "" };
    const redactor = await (await import("../setup/full-redactor.ts")).fullRedactor(setup);
    const { files, patch, truncated } = await (await import("../review/diff.ts")).treeDiff(
      repository,
      redactor,
      from,
      to,
    );
    return { paths: files.map(({ path }) => path), patch: truncated ? `${patch}[The rest is left out.]\n` : patch };
  });

/** Commits its work, and puts it on a branch of the project. Resolves to that branch, or to nothing if there is no work. */
export const publishCheckout = (setup: Setup, folder: string, message: string): Promise<string | undefined> =>
  withCheckout(setup, folder, async (own) => {
    const redactor = await (await import("../setup/full-redactor.ts")).fullRedactor(setup);
    return own.publish(redactor.redact(message));
  });

/**
 * Frees the disk space of one that no session has open: its checkpoints, what git ignores, and the work tree. The next
 * session there finds its files again. One that holds no work is `removed`, and made anew from the project's last commit.
 */
export const shrinkCheckout = (setup: Setup, folder: string): Promise<"removed" | "shelved"> =>
  withCheckout(setup, folder, async (own) => {
    const result = await own.shrink();
    await (await import("@pi2/goal/internal")).removeFolder(join(own.root, "../checkpoints"));
    return result;
  });
