import { messageOf } from "@pi2/agent-core";
import type { Verification } from "./checks/result.ts";
import { observe } from "./monitor.ts";
import { listed } from "./prompts.ts";
import type { Run } from "./round.ts";

/** Records a round's checks, and keeps its files if it is the best so far. */
export async function takeStock({ file, site, status }: Run, verification: Verification): Promise<void> {
  const { state } = file;
  const round = state.rounds.length;
  const { monitor, progress, trend } = observe(state.monitor, {
    round,
    checks: verification.checks,
    verifiedTasks: state.verified.length,
  });
  const best =
    trend === "better"
      ? await site.lead.snapshots.take().then(
          ({ id }) => id,
          () => undefined,
        )
      : state.snapshots.best;
  if (round > 0 && (verification.passed || trend === "better" || (progress && trend === "same"))) {
    const message = `${state.spec.goal.split("\n")[0]?.slice(0, 60)} (round ${round})`;
    // If the user has the branch checked out, the work goes on, and is kept on another at the end.
    await site.checkout?.commit(message).catch((error: unknown) => status.say(messageOf(error)));
  }
  const earlier = state.rounds.map((old) => ({
    ...old,
    checks: old.checks.map((check) => ({ ...check, excerpt: "" })),
  }));
  file.save({
    rounds: [...earlier, verification],
    monitor,
    snapshots: { ...state.snapshots, best },
    advice: trend === "worse" && best ? ["regressed"] : [],
  });

  const { checks, restored, setAside, objections } = verification;
  if (restored.length > 0) status.say(`Put back protected files: ${listed(restored.map(({ path }) => path))}`);
  if (setAside.length > 0)
    status.say(`Also ran without these new files, which alter how tests run: ${listed(setAside)}`);
  for (const objection of objections) status.say(objection);
  const note = round > 0 && trend === "worse" ? `, worse than round ${monitor.best?.round}` : "";
  status.say(
    `${round ? `Round ${round}` : "Baseline"}: ${checks.filter(({ ok }) => ok).length} of ${checks.length} checks pass${note}.`,
  );
}
