import { callTitle } from "@pi2/client";
import type { SessionEvent } from "@pi2/sdk";
import { eventUsage } from "@pi2/sdk";
import type { Input } from "@pi2/tui";
import { Completion } from "./completion.ts";
import { inputHandler } from "./controls.ts";
import { type ConsoleContext, Conversation } from "./conversation.ts";
import { Transcript } from "./transcript.ts";

export interface Interaction {
  transcript: Transcript;
  completion: Completion;
  show(event: SessionEvent): void;
  onInput(input: Input): boolean;
}

/**
 * Loaded after the first paint: transcript, completion, key handling. `early` came while the session opened. With
 * `omitted`, they hold the history too, but for so many turns.
 */
export async function startInteraction(
  given: Omit<ConsoleContext, "transcript">,
  early: SessionEvent[],
  omitted?: number,
): Promise<Interaction> {
  const { screen, session, status, cwd } = given;
  const transcript = new Transcript(
    screen,
    () => ({
      usage: eventUsage(session.state.usage),
      cost_usd: session.state.cost,
    }),
    cwd,
  );
  const context = { ...given, transcript };
  const conversation = new Conversation(context);
  const files = async () => (await session.execute({ type: "files" })).files;
  const completion = new Completion(screen, { cwd, slashes: () => conversation.slashes, files });
  status.outbox = conversation.outbox;
  status.panels = transcript.panels;
  status.callTitle = callTitle;
  await session.execute({ type: "inputs" }).then(
    ({ inputs }) => screen.history.load(inputs),
    (error: Error) => early.push({ type: "notice", message: `The input history cannot be read: ${error.message}` }),
  );
  await conversation.update();
  if (omitted === undefined) await conversation.preview();
  else conversation.noteOmitted(omitted);

  void conversation.attempt("", async () => {
    if (!(await session.execute({ type: "needs_set_up" })).needed) return;
    const { setUp } = await import("./set-up.ts");
    status.isChoosingModel = true;
    try {
      transcript.note(await setUp(conversation.slashContext, conversation.report));
    } finally {
      status.isChoosingModel = false;
    }
  });
  const onInput = inputHandler(context, conversation, completion, () => given.leave("quit"));
  return { transcript, completion, show: (event) => conversation.show(event), onInput };
}
