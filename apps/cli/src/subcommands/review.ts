// pi2 show, pi2 accept and pi2 discard.
import { styleText } from "node:util";
import { acceptanceText, discardText, isMerged, reviewText } from "@pi2/client";
import { isUnderWay, Runs } from "@pi2/host/runs";
import { stripEscapes, UsageError } from "@pi2/sdk";
import { acceptGoal, discardRun, readSetup, reviewRun } from "@pi2/sdk/manage";
import { EXIT } from "../exit-codes.ts";
import { onEndingSignal } from "../signals.ts";
import type { SubcommandContext, SubcommandResult } from "./run.ts";

/** A whole id may be that of another project's run. */
async function findRun(context: SubcommandContext) {
  const here = await context.setup();
  const runs = new Runs(here.places, here.env);
  const run = await runs.find(context.argument);
  return { runs, run, setup: run.project === here.places.root ? here : await readSetup({ cwd: run.project }) };
}

export async function show(context: SubcommandContext): Promise<SubcommandResult> {
  const { flags, output } = context;
  const { setup, run } = await findRun(context);
  const data = await reviewRun(setup, run);
  const text = reviewText(data);
  if (flags.json || !process.stdout.isTTY || process.env.NO_COLOR || process.env.TERM === "dumb") return { text, data };
  output.out(`${stripEscapes(text).split("\n").map(coloured).join("\n")}\n`);
  return { text: "" };
}

/** Only headings and the diff begin at the margin. */
function coloured(line: string): string {
  const style = /^(diff |\+\+\+ |--- |[A-Z])/.test(line)
    ? "bold"
    : ({ "+": "green", "-": "red", "@": "cyan" } as const)[line.charAt(0)];
  return style ? styleText(style, line, { validateStream: false }) : line;
}

export async function accept(context: SubcommandContext): Promise<SubcommandResult> {
  const { flags, output } = context;
  const { setup, runs, run } = await findRun(context);
  if (run.kind !== "goal")
    throw new UsageError(`The run ${run.id} is a conversation, and only a goal can be accepted.`);
  if (run.state === "discarded") throw new UsageError(`The goal ${run.id} was discarded.`);
  // The goal's own --on-finish may accept it.
  if (isUnderWay(run) && process.env.PI_GOAL_ID !== run.id)
    throw new UsageError(`The goal ${run.id} is still running. To wait for it: pi2 wait ${run.id}`);
  const { merge, mode, sandbox, allow, deny } = flags;
  const stop = new AbortController();
  if (merge) onEndingSignal((code) => stop.abort(code));
  try {
    const data = await acceptGoal(setup, run.id, {
      merge,
      mode,
      sandbox,
      allow,
      deny,
      sandboxNetwork: flags["sandbox-network"],
      signal: stop.signal,
      onProgress: (text) => output.note(text, "dim"),
    });
    if (data.outcome !== run.state) runs.update(run, { state: data.outcome, reason: "Accepted after review." });
    return { text: acceptanceText(data), data, code: merge && !isMerged(data) ? EXIT.failed : EXIT.done };
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    return { text: "Interrupted. Nothing was merged.", code: stop.signal.reason };
  }
}

export async function discard(context: SubcommandContext): Promise<SubcommandResult> {
  const { setup, runs, run } = await findRun(context);
  const data = await discardRun(setup, run);
  if (data.discarded) runs.update(run, { state: "discarded", reason: null, branch: null });
  return { text: discardText(data, process.cwd()), data, code: data.discarded ? EXIT.done : EXIT.failed };
}
