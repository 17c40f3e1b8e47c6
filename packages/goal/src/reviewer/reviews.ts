// What the reviewer has said of a goal's work, and what follows from that. No I/O.
import { oneLine, shortList } from "@pi2/ai/text";
import type { Verification } from "../checks/result.ts";
import type { GoalSpec } from "../spec.ts";
import type { GoalState } from "../state.ts";
import { needsOwnTests } from "../verdict.ts";

export interface Objection {
  /** Relative to the workspace root. */
  path: string;
  line: number;
  problem: string;
}

/** One reading of the diff. */
export interface Review {
  round: number;
  /** `none`: it failed, ran out of budget, or would not call a tool. That is no approval. */
  verdict: "approved" | "objected" | "none";
  objections: Objection[];
  /** Why there is no verdict. */
  reason?: string;
}

export interface StoredReview extends Review {
  /** Of all that the verdict depends on, so that the same work is not put to the reviewer until it gives in. */
  digest: string;
}

/** So many reviews with objections leave the work to a person. */
const MAX_OBJECTING = 2;

const isOff = ({ reviewer = "" }: Pick<GoalSpec, "reviewer">) => /^\s*(off|false|no|none)\s*$/i.test(reviewer);

/** The user has asked for a reviewer, whatever the proof. */
export const asksForReviewer = (spec: Pick<GoalSpec, "reviewer">) => spec.reviewer !== undefined && !isOff(spec);

/** Nothing if it is to have the goal's own. */
export function reviewerModel(spec: Pick<GoalSpec, "reviewer">): string | undefined {
  const name = spec.reviewer?.trim() ?? "";
  return asksForReviewer(spec) && !/^(on|true|yes)$/i.test(name) ? name : undefined;
}

/** Those of the last verdict. They stand until another is given. */
export function openObjections({ spec, reviews = [] }: Pick<GoalState, "spec" | "reviews">): Objection[] {
  return isOff(spec) ? [] : (reviews.findLast(({ verdict }) => verdict !== "none")?.objections ?? []);
}

/** That of the last round, if it has one. */
export const lastReview = ({ reviews, rounds }: GoalState) => reviews?.find(({ round }) => round === rounds.length - 1);

export const needsReviewer = ({ claim }: Verification, state: GoalState) =>
  !isOff(state.spec) &&
  (asksForReviewer(state.spec) ||
    claim?.ownTests === true ||
    claim?.suppressions !== undefined ||
    openObjections(state).length > 0);

/** As far as that can be told before the work. */
export const expectsReviewer = (state: GoalState) =>
  asksForReviewer(state.spec) || (!isOff(state.spec) && needsOwnTests(state));

export const mayGoBackToWorker = ({ reviews = [] }: GoalState) =>
  reviews.filter(({ verdict }) => verdict === "objected").length < MAX_OBJECTING;

export const objectionText = ({ path, line, problem }: Objection) => `${oneLine(path, 200)}:${line}: ${problem}`;

/** Without the reviewer's own words, which a cluster must not store. */
export function verdictText({ verdict, objections, reason }: Review): string {
  if (verdict === "none") return `The reviewer gave no verdict. ${reason}`;
  if (verdict === "approved") return "The reviewer has no objection.";
  const places = objections.map(({ path, line }) => `${oneLine(path, 200)}:${line}`);
  return `The reviewer objects to ${shortList([...new Set(places)])}.`;
}

/** For a cluster, which stores a reference in place of each objection's words. */
export async function mapObjections(reviews: GoalState["reviews"], change: (problem: string) => Promise<string>) {
  const copy = reviews?.map((review) => ({ ...review, objections: review.objections.map((one) => ({ ...one })) }));
  for (const one of copy?.flatMap(({ objections }) => objections) ?? []) one.problem = await change(one.problem);
  return copy;
}
