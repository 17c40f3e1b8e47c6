import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { GoalCluster } from "@pi2/sdk";
import { UsageError } from "@pi2/sdk";
import type { Flags } from "./flags.ts";

declare const PI2_VERSION: string;

interface Client extends Pick<GoalCluster, "connect"> {
  /** Missing in release 0.1. */
  version?: string;
}

/** Ctrl-C cancels a goal on a cluster. Whatever else ends this process leaves it running. */
export function goalCluster(flags: Flags): GoalCluster {
  let interrupted = false;
  return {
    address: flags.cluster,
    remote: flags.remote,
    maxTimeMs: flags["max-time"],
    cancels: () => interrupted,
    async connect(address) {
      process.once("SIGINT", () => {
        interrupted = true;
      });
      const client: Client = await import(pathToFileURL(findClient()).href);
      // It would hand the goal to workers of its own version, which may not understand it.
      if (client.version !== PI2_VERSION) throw needsClient(`and found ${client.version ?? "an older one"}`);
      // It is bundled apart, so its errors are not of our class.
      return client.connect(address).catch((error: Error) => Promise.reject(new UsageError(error.message)));
    },
  };
}

/** Looked for from pi2's own place, and never from the project, in which a model writes. */
function findClient(): string {
  const inCheckout = join(import.meta.dirname, "../../goal-cluster/dist/client.js");
  try {
    return existsSync(inCheckout) ? inCheckout : createRequire(import.meta.url).resolve("@pi2/goal-cluster");
  } catch {
    throw needsClient("which is installed apart");
  }
}

const needsClient = (problem: string) =>
  new UsageError(
    `--cluster needs @pi2/goal-cluster ${PI2_VERSION}, ${problem}. Install it from where you got pi2.\n` +
      `  From npm:      npm install -g @pi2/goal-cluster@${PI2_VERSION}\n` +
      "  From a clone:  npm run build:cluster && npm install -g ./apps/goal-cluster",
  );
