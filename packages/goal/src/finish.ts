import { rmSync } from "node:fs";
import { relative } from "node:path";
import { findLeftovers } from "./git/work-tree.ts";
import type { Verifier } from "./guard/verifier.ts";
import { type Ending, type GoalReport, reportOf, restoredIn } from "./report.ts";
import type { Run } from "./round.ts";
import { leave } from "./site.ts";

/** Leaves nothing behind but the work, and says how it went. */
export async function finish(
  { file, site, ports, verifier }: Pick<Run, "file" | "site" | "ports"> & { verifier?: Verifier },
  ending: Ending,
): Promise<GoalReport> {
  const { spec, snapshots } = file.state;
  // A round that was cut short had no checks, and a weakened test must not become the next goal's baseline.
  const restored =
    ending.outcome === "done"
      ? []
      : await verifier
          ?.in(site.root)
          .restore()
          .catch(() => []);
  const changes = await changesSince(snapshots.start, site, ports).catch(() => []);
  const test_changes = spec.allowTestChanges ? await verifier?.testChanges() : undefined;
  const kept = await leave(site, file.state);
  if (spec.parallel && !site.checkout)
    file.state.uncommitted = await findLeftovers(site.root, ports.env).catch(() => []);
  rmSync(ports.checkouts, { recursive: true, force: true });
  file.save({ outcome: ending.outcome, kept: [...new Set([...file.state.kept, ...(kept ? [kept] : [])])] });

  const report = reportOf(file.state, ending, {
    changed: changes.filter(({ change }) => change !== "unsaved"),
    ignored: changes.flatMap(({ path, change }) => (change === "unsaved" ? path : [])),
    test_changes,
  });
  report.restored.push(...restoredIn(report.rounds + 1, restored ?? []));
  return report;
}

async function changesSince(start: string | undefined, { root, lead }: Run["site"], { isOutput }: Run["ports"]) {
  const changes = start ? await lead.snapshots.changes(start, (await lead.snapshots.take()).id) : [];
  return changes
    .filter(({ path }) => !isOutput(path))
    .map(({ path, change }) => ({ path: relative(root, path), change }));
}
