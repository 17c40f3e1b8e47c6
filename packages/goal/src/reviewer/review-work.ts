import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Hooks } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { realPath, statOf } from "../disk.ts";
import type { ChangedFile } from "../guard/changed-files.ts";
import type { Verifier } from "../guard/verifier.ts";
import type { GoalAgent, GoalReviewer } from "../ports.ts";
import type { GoalState } from "../state.ts";
import { isSource, readable, workDiff } from "../work-diff.ts";
import { reviewerPrompt } from "./prompt.ts";
import { reviewerModel, type StoredReview } from "./reviews.ts";
import { verdictTools } from "./verdict-tools.ts";

const ASSUMED_WINDOW = 32_768;
/** The rest of the window is for the files that it reads. */
const DIFF_SHARE = 0.4;
const MAX_DIFF_TOKENS = 60_000;

interface ReviewOptions {
  root: string;
  agent: GoalAgent;
  verifier: Verifier;
  signal: AbortSignal;
  hooks: readonly Hooks[];
}

/** Has the last round's work reviewed. Whatever goes wrong, it resolves, and then without a verdict. */
export async function reviewWork(state: GoalState, options: ReviewOptions): Promise<StoredReview> {
  const { agent, verifier, signal, hooks } = options;
  const [root, round] = [realPath(options.root), state.rounds.length - 1];
  let reviewer: GoalReviewer | undefined;
  try {
    const changed = await verifier.changedWork();
    if (!changed) throw new Error("There is no copy of the files as they were at the start, and so no diff.");
    const digest = digestOf(state, changed, root);
    const last = state.reviews?.findLast(({ verdict }) => verdict !== "none");
    if (last?.digest === digest) return { ...last, round };

    const hidden = verifier.holdoutFiles;
    const model = reviewerModel(state.spec);
    reviewer = await agent.openReviewer?.({ model, hidden: hidden.map((path) => join(root, path)), signal });
    if (!reviewer) throw new Error("This agent has none.");
    const files = await readable(changed, root, agent, signal);
    const room = Math.min(MAX_DIFF_TOKENS, (reviewer.contextWindow ?? ASSUMED_WINDOW) * DIFF_SHARE);
    const { text, leftOut } = workDiff(files, room);
    const unseen = leftOut.filter((file) => isSource(file) && file.change !== "deleted").map(({ path }) => path);
    const { tools, hooks: own, result } = verdictTools({ root, files, unseen, hidden });
    const turn = await reviewer.turn(reviewerPrompt(state, text), { signal, tools, hooks: [own, ...hooks] });
    return { ...result(turn.reason), round, digest };
  } catch (error) {
    return { verdict: "none", objections: [], reason: messageOf(error), round, digest: "" };
  } finally {
    await reviewer?.close();
  }
}

function digestOf({ spec, messages = [] }: GoalState, files: readonly ChangedFile[], root: string): string {
  const hash = createHash("sha256").update(JSON.stringify([reviewerModel(spec), messages]));
  for (const { path, after, withheld } of files)
    hash.update(JSON.stringify([path, withheld ? statOf(join(root, path))?.size : after]));
  return hash.digest("hex");
}
