import type { SessionEvent } from "@pi2/sdk";
import { eventUsage } from "@pi2/sdk";
import type { Input } from "@pi2/tui";
import { Completion } from "./completion.ts";
import { controls } from "./controls.ts";
import { Conversation, type Parts } from "./conversation.ts";
import { Transcript } from "./transcript.ts";

export interface Conversing {
  transcript: Transcript;
  completion: Completion;
  onInput(input: Input): boolean;
}

/** Puts together all that the first frame can do without. `heard` is what happened while the session opened. */
export async function converse(
  given: Omit<Parts, "transcript">,
  heard: SessionEvent[],
  quit: () => void,
): Promise<Conversing> {
  const { screen, session, status, cwd } = given;
  const transcript = new Transcript(screen, () => ({
    usage: eventUsage(session.state.usage),
    cost_usd: session.state.cost,
  }));
  const parts = { ...given, transcript };
  const conversation = new Conversation(parts);
  const files = async () => (await session.execute({ type: "files" })).files;
  const completion = new Completion(screen, { cwd, slashes: () => conversation.slashes, files });
  status.outbox = conversation.outbox;
  await session.execute({ type: "inputs" }).then(
    ({ inputs }) => screen.history.load(inputs),
    (error: Error) => heard.push({ type: "notice", message: `The input history cannot be read: ${error.message}` }),
  );
  await conversation.update();
  await conversation.preview();
  for (const event of heard.splice(0)) transcript.show(event);

  void conversation.attempt("", async () => {
    if (!(await session.execute({ type: "needs_set_up" })).needed) return;
    transcript.note(await (await import("./set-up.ts")).setUp(conversation.front, conversation.report));
  });
  return { transcript, completion, onInput: controls(parts, conversation, completion, quit) };
}
