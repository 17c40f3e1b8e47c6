import type { Verification } from "./checks/result.ts";
import type { Course } from "./course.ts";
import { listed } from "./listed.ts";
import { observe } from "./monitor.ts";

const EXCERPT_LINES = 4;

/** Records the checks before any work, and says what the user had better know now. */
export async function takeBaseline(course: Course, { notes, ...verification }: Verification & { notes: string[] }) {
  const { file, status } = course;
  await takeStock(course, verification);
  file.save({ snapshots: { ...file.state.snapshots, start: file.state.snapshots.best } });

  for (const note of notes) status.say(note);
  for (const { name, ok, passed, failed, excerpt } of verification.checks) {
    // A mistyped check looks like this, and is better seen now than after the rounds that it would cost.
    if (!ok && passed + failed <= 1 && excerpt)
      status.say(`\`${name}\` says: ${excerpt.trim().split("\n").slice(0, EXCERPT_LINES).join("\n  ")}`);
  }
  if (verification.passed)
    status.say("The checks already pass, so they cannot tell done from not done. Running one round anyway.");
}

/** Records a round's checks, and keeps its files if it is the best so far. */
export async function takeStock(course: Course, verification: Verification): Promise<void> {
  const { file, status } = course;
  const { state } = file;
  const round = state.rounds.length;
  const { monitor, progress, trend } = observe(state.monitor, {
    round,
    checks: verification.checks,
    verifiedTasks: state.verified.length,
  });
  const best = trend === "better" ? await course.snapshot() : state.snapshots.best;
  if (round > 0 && (verification.passed || trend === "better" || (progress && trend === "same"))) {
    await course.commit?.(`${state.spec.goal.split("\n")[0]?.slice(0, 60).toWellFormed()} (round ${round})`);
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
