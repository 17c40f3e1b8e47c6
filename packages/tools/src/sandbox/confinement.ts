import type { JsonObject } from "@pi2/ai";
import type { SandboxOptions, Workbench } from "../workbench.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Sandboxes } from "./sandboxes.ts";

/** The sandbox in which a call with this grant runs, if any. Nothing is loaded until one is wanted. */
export async function sandboxFor(
  bench: Workbench,
  grant?: JsonObject,
  user: "model" | "harness" = "model",
): Promise<Sandbox | undefined> {
  if (!bench.sandbox?.enabled() || grant?.unconfined === true) return undefined;
  return (await sandboxesOf(bench, bench.sandbox)).get(grant?.network === true, user === "model");
}

export async function sandboxesOf(bench: Workbench, options: SandboxOptions): Promise<Sandboxes> {
  const { Sandboxes } = await import("./sandboxes.ts");
  bench.running.sandboxes ??= new Sandboxes(bench, options);
  return bench.running.sandboxes;
}
