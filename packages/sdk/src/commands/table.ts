import { eventUsage, type Static, Type } from "@pi2/agent-core";
import { measureContext, tokensIn } from "@pi2/agent-core/internal";
import { type ContentPart, textOf, type UserMessage } from "@pi2/ai";
import { oneOf, UsageError } from "@pi2/ai/text";
import type { TObject } from "@sinclair/typebox";
import { fromSettings, settingValue, snakeCase } from "../config/settings.ts";
import { Choice, Name, validate } from "../config/validate.ts";
import { abortCommand } from "../runtime/lifecycle.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { HistoryEvent, SessionEvent, SettingValues, StateEvent } from "../session/events.ts";
import { asUsage } from "../session/project-sessions.ts";
import { ADDED_COMMANDS } from "./added.ts";
import { command, type Definition, exclusive, ok } from "./definition.ts";
import { GOAL_COMMANDS } from "./goal.ts";
import { LINE_EDITOR_COMMANDS } from "./line-editor.ts";
import { PROVIDER_COMMANDS } from "./providers.ts";
import { QUESTION_COMMANDS } from "./questions.ts";
import { SESSION_COMMANDS } from "./sessions.ts";
import { SETTING_COMMANDS } from "./settings.ts";
import { SKILL_COMMANDS } from "./skills.ts";
import { TASK_COMMANDS } from "./tasks.ts";

const Image = Type.Object({ media_type: Choice(["image/png", "image/jpeg", "image/gif", "image/webp"]), data: Name });
const MESSAGE = {
  text: Type.String(),
  images: Type.Optional(Type.Array(Image)),
  /** Paths of files to attach, each perhaps with lines, as in `a.ts:5-9`. */
  files: Type.Optional(Type.Array(Name, { maxItems: 50 })),
  /** Files to attach that come as data, in Base64. */
  attachments: Type.Optional(Type.Array(Type.Object({ name: Name, data: Type.String() }), { maxItems: 50 })),
};

/** Builds the message. Without files or hooks it awaits nothing, so the next command finds it already queued. */
function withMessage<Result>(act: (runtime: Runtime, content: ContentPart[]) => Result | Promise<Result>) {
  return async (
    runtime: Runtime,
    { text, images = [], files = [], attachments = [] }: Static<TObject<typeof MESSAGE>>,
  ): Promise<Result> => {
    if (!text.trim() && images.length + attachments.length === 0) throw new UsageError("The prompt is empty.");
    for (const admitted of runtime.extensions.admitPrompt(text, runtime)) await admitted;
    const content: ContentPart[] = [
      { type: "text", text: runtime.setup.redactor.redact(text) },
      ...images.map(({ media_type, data }) => ({ type: "image", mediaType: media_type, data }) as const),
    ];
    for (const path of files) content.push(...(await (await import("./attachments.ts")).attach(runtime, path)));
    for (const file of attachments)
      content.push(...(await (await import("./attachments.ts")).attachData(runtime, file)));
    return act(runtime, content);
  };
}

/** Queues a message for the running turn. */
function queueing(name: "steer" | "follow_up", method: "steer" | "followUp") {
  const queue = withMessage(({ conversation }, content) => conversation.recipient[method](content));
  return async (runtime: Runtime, message: Static<TObject<typeof MESSAGE>>) => {
    const { arriving } = runtime.conversation;
    const queued = queue(runtime, message);
    arriving.add(queued);
    await queued.finally(() => arriving.delete(queued));
    return ok(name);
  };
}

/** As it was typed, without what was attached. */
const typedText = ({ content }: UserMessage) => textOf({ content: content.slice(0, 1) });

/** Every command of a session. Front ends translate their input to these. */
export const COMMANDS = {
  prompt: exclusive(
    command(
      "Run a turn",
      MESSAGE,
      withMessage(({ conversation, lock }, content) => conversation.agent.run(content, { signal: lock.signal })),
    ),
  ),

  steer: command("Add a message that the model reads before its next step", MESSAGE, queueing("steer", "steer")),

  follow_up: command("Queue a prompt for when this turn is done", MESSAGE, queueing("follow_up", "followUp")),

  take_back: command("Take back what was queued", {}, async ({ conversation }) => {
    if (conversation.arriving.size > 0) await Promise.allSettled(conversation.arriving);
    return ok("take_back", { queued: conversation.recipient.takeBack().map(typedText) });
  }),

  abort: command("Stop the turn, and take back what was queued", {}, (runtime) =>
    ok("abort", { queued: abortCommand(runtime).map(typedText) }),
  ),

  state: command(
    "Show the model, mode, tools and tokens used",
    {},
    ({ conversation: { agent }, router, setup, permissions: { mode } }): StateEvent => {
      const { model, tools, turns, messages, usage, cost, reasoning } = agent.state;
      const { auto, ladder, fallback } = router.plan;
      return {
        type: "state",
        ...(fromSettings("command", (name) => [
          snakeCase(name),
          settingValue(name, router.choices, setup.config) ?? null,
        ]) as SettingValues),
        // For these, what is in effect can differ from what was chosen.
        model: model.model,
        provider: model.provider,
        context_window: model.contextWindow ?? null,
        reasoning: reasoning ?? null,
        mode,
        auto: auto !== undefined,
        escalate: ladder.length > 0,
        ladder: ladder.map((rung) => ({
          model: router.open(rung).model.info.model,
          reasoning: rung.reasoning ?? null,
        })),
        fallback,
        tools: tools.map((tool) => tool.name),
        turn: turns,
        messages: messages.length,
        usage: eventUsage(usage),
        cost_usd: cost,
      };
    },
  ),

  history: command(
    "Show the messages",
    {},
    ({ conversation: { agent } }): HistoryEvent => ({
      type: "history",
      messages: agent.state.messages.map((message) => ({ role: message.role, text: textOf(message) })),
    }),
  ),

  transcript: command(
    "Replay the conversation, or its last turns, as events",
    {
      last: Type.Optional(Type.Integer({ minimum: 0 })),
      /** At most this many of the latest messages. */
      messages: Type.Optional(Type.Integer({ minimum: 1 })),
      /** The id of the last entry to replay, or null for none. */
      until: Type.Optional(Type.Union([Name, Type.Null()])),
    },
    async ({ conversation: { agent, journal } }, part) => {
      const { replay } = await import("../session/transcript.ts");
      const { usage, cost } = agent.state;
      return ok("transcript", await replay(journal, { usage: eventUsage(usage), cost_usd: cost }, part));
    },
  ),

  compact: exclusive(
    command("Summarise the conversation now", {}, async ({ conversation: { agent, compaction } }) =>
      ok("compact", { compacted: await agent.between((context) => compaction.compact(context)) }),
    ),
  ),

  context: command("Show what fills the context window", {}, ({ conversation }) => {
    const { state, setup } = conversation.agent;
    const { total, system, tools } = measureContext(state, setup);
    const of = (role: string) => tokensIn(state.messages.filter((message) => message.role === role));
    const parts = { system, tools, user: of("user"), assistant: of("assistant"), tool_results: of("tool") };
    return ok("context", { tokens: total, window: state.model.contextWindow ?? null, parts });
  }),

  jobs: command(
    "List the commands that are still running, after stopping one",
    { stop: Type.Optional(Type.Integer()) },
    async ({ toolbox }, { stop }) => {
      if (stop !== undefined && !(await toolbox.stopJob(stop))) throw new UsageError(`There is no job ${stop}.`);
      return ok("jobs", { jobs: toolbox.jobs() });
    },
  ),

  ...SETTING_COMMANDS,
  ...SESSION_COMMANDS,
  ...GOAL_COMMANDS,
  ...TASK_COMMANDS,
  ...SKILL_COMMANDS,
  ...ADDED_COMMANDS,
  ...QUESTION_COMMANDS,
  ...PROVIDER_COMMANDS,
  ...LINE_EDITOR_COMMANDS,
};

type Table = typeof COMMANDS;
export type CommandName = keyof Table;
export type Command<Name extends CommandName = CommandName> = {
  [Each in Name]: { type: Each } & Static<Table[Each]["parameters"]>;
}[Name];
export type Answer<Name extends CommandName> = Extract<Table[Name]["answer"], SessionEvent>;

/** Checks a command, which may have come from anywhere, and runs it. */
export async function runCommand(runtime: Runtime, { type, ...input }: Command): Promise<SessionEvent> {
  const definition: Definition = COMMANDS[oneOf("command", String(type), Object.keys(COMMANDS) as CommandName[])];
  const valid = await validate(definition.parameters, input, type);
  const run = () => asUsage(async () => definition.run(runtime, valid));
  if (!definition.exclusive) return run();
  if (runtime.lock.busy)
    throw new UsageError(`A turn is running. Wait for it or abort it before "${type}", or use "steer" or "follow_up".`);
  return runtime.lock.hold(run);
}
