// What a request does with a run that has ended.
import { isUnderWay, type RunInfo } from "@pi2/host/runs";
import { type Command, UsageError } from "@pi2/sdk";
import { acceptGoal, discardRun, restrictionsOfGoal, reviewRun } from "@pi2/sdk/manage";
import { admit } from "../admission.ts";
import type { Fields } from "../body.ts";
import { Refusal } from "../refusal.ts";
import type { Parts } from "../route.ts";
import { mergeOptions, whyUnchangeable } from "./bounds.ts";

const GO_ON = "You were stopped before you had finished. Check how far you got, and go on with the task.";

export async function describeRun({ hosts, pool, setup, powers }: Parts, run: RunInfo) {
  const { session } = await hosts.ofRun(run);
  const account = await reviewRun(setup, run).then(
    (review) => ({ review }),
    (error: unknown) => {
      if (error instanceof UsageError) return { review: null, problem: error.message };
      throw error;
    },
  );
  const session_id = (await pool.exists(session)) ? session : null;
  return { run, session_id, ...account, refusal: whyUnchangeable(powers) };
}

/** It goes on in the server, with the server's powers and whatever restrictions it had besides. */
export async function resumeRun(parts: Parts, run: RunInfo, changes: Fields) {
  const { hosts, pool, setup, powers } = parts;
  const session = await sessionOfEnded(parts, run);
  if (run.state === "done") throw new Refusal(409, `The run ${run.id} is done.`);
  const isGoal = run.kind === "goal";
  if (!isGoal && !(await pool.exists(session)))
    throw new Refusal(409, `The run ${run.id} has no session here to go on with.`);
  const request = isGoal ? { type: "resume_goal", goal_id: run.id } : { type: "prompt", text: GO_ON };
  const command = admit({ ...changes, ...request }, powers.mode) as Command;
  const goal = isGoal ? await restrictionsOfGoal(setup, run.id) : undefined;
  const last_event_id = await pool.start(session, command, {
    restrictions: goal?.first ?? hosts.runs.confinementOf(run),
    resumes: { id: run.id, kind: run.kind, inPlace: goal?.inPlace ?? true },
  });
  return { type: "accepted", for: "resume", session_id: session, last_event_id };
}

/** A merge goes on if its client hangs up, as a phone does when it sleeps. */
export async function acceptRun(parts: Parts, run: RunInfo, merge: boolean) {
  const { hosts, pool, setup, powers, closing } = parts;
  const session = await sessionOfEnded(parts, run);
  if (run.kind !== "goal")
    throw new Refusal(409, `The run ${run.id} is a conversation, and only a goal can be accepted.`);
  const options = merge ? mergeOptions((await restrictionsOfGoal(setup, run.id)).last, powers) : {};
  const acceptance = await pool.whileReleased(session, () =>
    acceptGoal(setup, run.id, { ...options, signal: closing }),
  );
  if (acceptance.outcome !== run.state)
    hosts.runs.update(run, { state: acceptance.outcome, reason: "Accepted after review." });
  return acceptance;
}

export async function discard(parts: Parts, run: RunInfo) {
  const { hosts, pool, setup } = parts;
  const result = await pool.whileReleased(await sessionOfEnded(parts, run), () => discardRun(setup, run));
  if (result.discarded) hosts.runs.update(run, { state: "discarded", reason: null, branch: null });
  return result;
}

async function sessionOfEnded({ hosts, pool, powers }: Parts, run: RunInfo): Promise<string> {
  const why = whyUnchangeable(powers);
  if (why) throw new Refusal(403, why);
  if (isUnderWay(run)) throw new Refusal(409, `The run ${run.id} is still going on. Wait for it, or stop it.`);
  if (run.state === "discarded") throw new Refusal(409, `The run ${run.id} was discarded.`);
  const { session } = await hosts.ofRun(run);
  if (pool.isBusy(session)) throw new Refusal(409, "That run's session is busy. Wait for it, or stop it.");
  return session;
}
