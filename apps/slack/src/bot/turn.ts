// One turn, as a thread sees it: a status message, and then the answer.
import { counted, messageOf } from "@pi2/client";
import type { LiveSession } from "@pi2/host";
import type { SessionEvent } from "@pi2/sdk";
import { changesInCheckout } from "@pi2/sdk/manage";
import type { Button, Status } from "../slack/types.ts";
import type { Conversation } from "./conversation.ts";
import { codeBlock } from "./markdown.ts";
import { Progress } from "./progress.ts";
import type { Prompt } from "./prompt.ts";
import type { Work } from "./work-queue.ts";

const SILENT = /^\W*\[SILENT\]\W*$/i;
/** How a terminal's user would go on. Here the next message does that. */
const FOR_A_TERMINAL = /(?:[;.]|, or go on elsewhere:)(?: Then continue with)? pi2 -c\b.*/;
const ON_CHANGES: Button[] = [
  { label: "Show the diff", value: "word diff" },
  { label: "Put it on a branch", value: "word branch" },
];

/** Shows what `session` does in `status`. Returns the function that stops that. */
export function follow(session: LiveSession, progress: Progress, status: Status | undefined): () => void {
  status?.set(progress.text);
  return session.on((event) => progress.hear(event) && status?.set(progress.text));
}

/** Edits are rationed, so nothing waits for the last one. */
export function endStatus({ services: { closing } }: Conversation, status: Status | undefined, text?: string): void {
  void status?.end(closing.aborted ? "pi2 is stopping. It goes on with this when it is back." : text);
}

/** A scheduled turn shows no status and may end in silence, so no message joins it. */
export async function runTurn(conversation: Conversation, prompt: Prompt, work: Work, scheduled = false) {
  const { services, place, record } = conversation;
  const { slack, setup, closing, log } = services;
  await services.starts.next();
  work.signal.throwIfAborted();
  const session = await conversation.currentSession();
  const status = scheduled ? undefined : slack.status(place);
  const progress = new Progress("Working…", conversation.cwd);
  const notes = record.notes.map((note) => `[${note}]`);
  const earlier = earlierAnswers(conversation);
  const listeners = [follow(session, progress, status), session.on(earlier.hear)];
  let summary: string | undefined;
  try {
    const text = [prompt.text, ...notes].join("\n\n");
    const { signal } = work;
    const run = () => session.execute({ type: "prompt", text, files: prompt.files }, { signal });
    const end = await (scheduled ? run() : work.steerable(session, run));
    if (end.outcome !== "done") closing.throwIfAborted();
    conversation.save({ notes: record.notes.slice(notes.length) });
    const changed = progress.mayHaveWritten
      ? await changesInCheckout(setup, conversation.checkout).catch((error) => void log(messageOf(error)))
      : undefined;
    const count = changed?.paths.length ?? 0;
    summary = progress.summary(count > 0 ? `This thread's checkout has ${counted(count, "changed file")}.` : undefined);
    await earlier.posted();
    if (scheduled && end.outcome === "done" && (SILENT.test(end.text) || !end.text.trim())) return;
    const reason = end.reason?.replace(FOR_A_TERMINAL, ".");
    const ending = end.outcome === "aborted" ? "Stopped." : reason && `I had to stop:\n${codeBlock(reason)}`;
    const answer = [end.text.trim(), ending].filter(Boolean).join("\n\n") || "Done.";
    conversation.save({ lastAnswer: { orders: work.orders(), text: answer, hasChanges: count > 0 } });
    await postAnswer(conversation, false);
  } finally {
    for (const stop of listeners) stop();
    endStatus(conversation, status, summary);
  }
}

/** Posts the thread's last answer. `again`: an earlier process may have done so. */
export async function postAnswer(conversation: Conversation, again: boolean): Promise<void> {
  const { lastAnswer } = conversation.record;
  if (!lastAnswer) return;
  const { orders, text, hasChanges } = lastAnswer;
  await conversation.post(text, hasChanges ? ON_CHANGES : undefined, { key: `answer ${orders}`, again });
}

/** The model may have answered when a message that steers it arrives, and the turn's end has only its last answer. */
function earlierAnswers(conversation: Conversation) {
  let answer = "";
  let posting: Promise<unknown> = Promise.resolve();
  return {
    posted: () => posting,
    hear(event: SessionEvent) {
      if (event.type !== "message" || event.agent_id || event.injected) return;
      const text = answer;
      answer = event.role === "assistant" && event.tool_uses.length === 0 ? event.text.trim() : "";
      if (event.role === "user" && text)
        posting = posting
          .then(() => conversation.post(text))
          .catch((error) => conversation.services.log(messageOf(error)));
    },
  };
}
