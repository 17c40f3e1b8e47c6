import { textOf, type UserMessage } from "@pi2/ai";
import { UsageError } from "@pi2/ai/text";
import { type RewindOptions, rewind } from "@pi2/session";
import type { Conversation } from "../runtime/conversation.ts";
import { type RewindReport, reversalReport } from "../session/reversal-report.ts";

export async function rewindTo(
  conversation: Conversation,
  point: string,
  options: RewindOptions,
): Promise<RewindReport> {
  const { journal, snapshots } = conversation;
  const done = await rewind(journal, snapshots, point, options);
  if (!done) throw new UsageError("Nothing was taken back.");
  await conversation.continueFrom(done.history);
  const { turns, kept, prompt } = done;
  return { ...reversalReport("undo", { ...done, kept: {} }), turns, kept, draft: draftOf(prompt) };
}

/** As it was typed, without what was attached. What pi2 wrote, such as a goal's prompt, is nobody's draft. */
const draftOf = ({ content, generated }: UserMessage) => (generated ? "" : textOf({ content: content.slice(0, 1) }));
