// A goal on a branch, its account, and the buttons that settle it.
import { acceptanceText, discardText, oneLine, reviewHeadline, reviewText } from "@pi2/client";
import { LiveSession } from "@pi2/host";
import { isUnderWay, Runs } from "@pi2/host/runs";
import { type Command, type Hooks, UsageError } from "@pi2/sdk";
import {
  acceptGoal,
  changesInCheckout,
  discardRun,
  freshBranchName,
  type RunReview,
  reviewRun,
  suggestCheck,
} from "@pi2/sdk/manage";
import type { Button, Click } from "../slack/types.ts";
import { randomId } from "./channel.ts";
import type { Conversation } from "./conversation.ts";
import type { GoalText } from "./goal-text.ts";
import { codeBlock, codeSpan, showDiff } from "./markdown.ts";
import { Progress } from "./progress.ts";
import { sessionOptions, systemText } from "./sessions.ts";
import { endStatus, follow } from "./turn.ts";
import type { Work } from "./work-queue.ts";

/** The message that has asked for a goal. */
export interface GoalOrder {
  ts: string;
  /** An earlier process has begun it. */
  again: boolean;
  /** The thread so far, quoted. */
  context: string;
  work: Work;
}

/** For a goal that is resumed after its last round. */
const MORE_ROUNDS = 10;
const BUTTONS = {
  accept: { label: "Accept", style: "primary" },
  merge: { label: "Accept and merge", style: "primary" },
  discard: { label: "Discard", style: "danger" },
} as const;

const runsOf = ({ services }: Conversation) => new Runs(services.setup.places);

export async function startGoal(conversation: Conversation, { goal, until }: GoalText, order: GoalOrder) {
  const { setup } = conversation.services;
  if (!goal || until.length === 0) {
    const check = (await suggestCheck(setup.places.cwd)) ?? "npm test";
    const example = codeBlock(`goal: ${oneLine(goal, 200) || "fix the login test"} until: ${check}`);
    await conversation.post(`A goal needs a task, and a command that passes when it is done. For example:\n${example}`);
    return;
  }
  // A restart has cut this very goal short.
  const earlier = conversation.record.begun[order.ts]?.goal;
  if (earlier && (await canGoOn(conversation, earlier))) return resumeGoal(conversation, order, earlier);

  const branch = await freshBranchName(setup, goal);
  const hasChanges = (await changesInCheckout(setup, conversation.checkout)).paths.length > 0;
  const heading = [
    `Goal on ${codeSpan(branch)}, until ${until.map((command) => codeSpan(command, 200)).join(" and ")}`,
    hasChanges && "It starts from the project's last commit, without this thread's changes.",
  ];
  const command = { type: "goal", goal, until, branch } as const;
  await run(conversation, command, `slack-goal-${randomId()}`, heading.filter(Boolean).join("\n"), order);
}

/** One that was cut short before its baseline has nothing to resume, and is cleared away. */
async function canGoOn(conversation: Conversation, id: string): Promise<boolean> {
  const runs = runsOf(conversation);
  const found = (await runs.list()).find((each) => each.id === id);
  if (!found || found.state === "discarded" || (await runs.isStored(found))) return found !== undefined;
  await discardRun(conversation.services.setup, found).catch(() => {});
  runs.remove(found);
  return false;
}

/** By default the thread's latest. */
export async function resumeGoal(conversation: Conversation, order: GoalOrder, id?: string): Promise<void> {
  const { goals } = conversation.record;
  const goal = goals.findLast((each) => id === undefined || each.id === id);
  if (!goal) throw new UsageError("This thread has had no goal.");
  const { state, round, max_turns } = await runsOf(conversation).find(goal.id);
  // After a restart, only its account may be missing.
  if (state === "done" || state === "discarded" || (id !== undefined && state !== "interrupted"))
    return report(conversation, goal.id, order);
  const more = round !== null && max_turns !== null && round >= max_turns ? { max_turns: round + MORE_ROUNDS } : {};
  await run(
    conversation,
    { type: "resume_goal", goal_id: goal.id, ...more },
    goal.session,
    `Goal ${goal.id}, resumed`,
    order,
  );
}

async function run(
  conversation: Conversation,
  command: Command<"goal" | "resume_goal">,
  sessionId: string,
  heading: string,
  order: GoalOrder,
): Promise<void> {
  const { ts, context, work } = order;
  const { services, channel, record, place } = conversation;
  await services.starts.next();
  services.closing.throwIfAborted();
  const options = sessionOptions(services, channel, record);
  const session = new LiveSession({
    ...options,
    sessionId,
    appendSystem: systemText(services, channel, "This goal was given in a Slack thread."),
    hooks: [...(options.hooks ?? []), tellOfThread(context)],
  });
  conversation.goalSession = session;
  services.questions.relay(session, place);
  session.on((event) => {
    if (event.type !== "goal_start" || event.agent_id) return;
    const others = record.goals.filter(({ id }) => id !== event.id);
    conversation.save({
      goals: [...others, { id: event.id, session: sessionId }],
      begun: { ...record.begun, [ts]: { times: 1, ...record.begun[ts], goal: event.id } },
    });
  });
  const [status, progress] = [services.slack.status(place), new Progress(heading)];
  follow(session, progress, status);
  const end = await work
    .steerable(session, () => session.execute<"goal" | "resume_goal">(command, { signal: work.signal }))
    .finally(async () => {
      endStatus(conversation, status, progress.summary());
      await session.close();
      conversation.goalSession = undefined;
    });
  if (end.outcome === "aborted") services.closing.throwIfAborted();
  await report(conversation, end.report.id, order);
}

/** Not in the goal's own text, which goes into commits that every channel can read. */
function tellOfThread(context: string): Hooks {
  const told = new WeakSet<object>();
  return {
    name: "thread",
    beforeTurn(_, { conversation }) {
      if (!context || told.has(conversation)) return undefined;
      told.add(conversation);
      return { say: context };
    },
  };
}

async function reviewOf(conversation: Conversation, id: string): Promise<RunReview> {
  return reviewRun(conversation.services.setup, await runsOf(conversation).find(id));
}

const buttonsFor = ({ id, actions }: RunReview): Button[] =>
  actions.flatMap((action) => (action === "resume" ? [] : { ...BUTTONS[action], value: `goal ${action} ${id}` }));

async function report(conversation: Conversation, id: string, { ts, again }: GoalOrder): Promise<void> {
  const once = (part: string) => ({ key: `${ts} ${part}`, again });
  const review = await reviewOf(conversation, id);
  const { files, branch, request, reason, actions } = review;
  const where = branch ? ` Its work is on the project's branch ${branch}, and not in your checkout.` : "";
  conversation.note(`The goal "${oneLine(request, 200)}" has ended. ${reviewHeadline(review)}. ${reason}${where}`);
  const account = reviewText({ ...review, files: files.map((file) => ({ ...file, patch: "" })), actions: [] });
  await conversation.post(codeBlock(account), undefined, once("account"));
  await showDiff(
    conversation.services.slack,
    conversation.place,
    files.map(({ patch }) => patch).join(""),
    once("diff"),
  );
  const resume = actions.includes("resume") ? " Say `resume` to go on with it." : "";
  await conversation.post(`**${reviewHeadline(review)}.**${resume}`, buttonsFor(review), once("headline"));
}

/** For the button `goal ACTION ID`. What can be done is read anew, so a second press does nothing. */
export async function settleGoal(conversation: Conversation, click: Click, action: string, id: string, work: Work) {
  const { slack, setup, closing } = conversation.services;
  const runs = runsOf(conversation);
  const isOurs = conversation.record.goals.some((goal) => goal.id === id);
  const found = isOurs ? (await runs.list()).find((each) => each.id === id) : undefined;
  const actions: string[] = found && !isUnderWay(found) ? (await reviewRun(setup, found)).actions : [];
  if (!found || action === "resume" || !actions.includes(action))
    return slack.whisper(conversation.place, click.user, "That has been done already, or can no longer be done.");

  let result: string;
  if (action === "discard") {
    const discard = await discardRun(setup, found);
    if (discard.discarded) runs.update(found, { state: "discarded", reason: null, branch: null });
    result = discardText(discard, setup.places.root);
  } else {
    const status = slack.status(conversation.place);
    const acceptance = await acceptGoal(setup, id, {
      merge: action === "merge",
      signal: AbortSignal.any([work.signal, closing]),
      onProgress: (text) => status.set(codeSpan(text, 200)),
    }).finally(() => void status.end());
    if (acceptance.outcome !== found.state)
      runs.update(found, { state: acceptance.outcome, reason: "Accepted after review." });
    result = acceptanceText(acceptance);
  }
  conversation.note(`The user has settled the goal ${id}: ${oneLine(result, 300)}`);
  const pressed = `${BUTTONS[action as keyof typeof BUTTONS].label}, by ${await slack.userName(click.user)}.`;
  const left = await reviewOf(conversation, id).then(buttonsFor, () => []);
  await Promise.all([conversation.post(codeBlock(result), left), slack.edit(click, pressed)]);
}
