import { eventUsage, type Static, Type } from "@pi2/agent-core";
import { type ContentPart, type JsonObject, REASONING_LEVELS, textOf } from "@pi2/ai";
import { MODES } from "@pi2/tools";
import type { TObject, TProperties, TSchema } from "@sinclair/typebox";
import type { HistoryEvent, OkEvent, SessionEvent, StateEvent } from "./events.ts";
import type { Runtime } from "./runtime.ts";
import { oneOf, UsageError } from "./usage-error.ts";
import { Choice, validate } from "./validate.ts";

interface Definition<Parameters extends TSchema = TSchema, Answer extends SessionEvent = SessionEvent> {
  help: string;
  parameters: Parameters;
  /** It cannot run during a turn. */
  exclusive?: boolean;
  run(runtime: Runtime, input: Static<Parameters>): Answer | Promise<Answer>;
}

function command<Properties extends TProperties, Answer extends SessionEvent>(
  help: string,
  properties: Properties,
  run: Definition<TObject<Properties>, Answer>["run"],
): Definition<TObject<Properties>, Answer> {
  return { help, parameters: Type.Object(properties, { additionalProperties: false }), run };
}

const exclusive = <D extends Definition>(definition: D): D => ({ ...definition, exclusive: true });
const ok = (name: string, value: JsonObject = {}) => ({ ...value, type: "ok", for: name }) as OkEvent;

const Name = Type.String({ minLength: 1 });
const Image = Type.Object({ mediaType: Choice(["image/png", "image/jpeg", "image/gif", "image/webp"]), data: Name });
const said = { text: Type.String(), images: Type.Optional(Type.Array(Image)) };

function contentOf(runtime: Runtime, { text, images = [] }: Static<TObject<typeof said>>): ContentPart[] {
  if (!text.trim() && images.length === 0) throw new UsageError("The prompt is empty.");
  const parts = images.map(({ mediaType, data }) => ({ type: "image", mediaType, data }) as const);
  return [{ type: "text", text: runtime.setup.redactor.redact(text) }, ...parts];
}

/** Everything that a user can ask for. Front ends only translate to this. */
export const COMMANDS = {
  prompt: exclusive(command("Run a turn", said, (runtime, input) => runtime.agent.run(contentOf(runtime, input)))),

  steer: command("Add a message that the model reads before its next step", said, (runtime, input) => {
    runtime.agent.steer(contentOf(runtime, input));
    return ok("steer");
  }),

  follow_up: command("Queue a prompt for when this turn is done", said, (runtime, input) => {
    runtime.agent.followUp(contentOf(runtime, input));
    return ok("follow_up");
  }),

  abort: command("Stop the turn, and take back what was queued", {}, ({ agent }) =>
    ok("abort", { queued: agent.abort().map(textOf) }),
  ),

  state: command("Show the model, mode, tools and tokens used", {}, ({ agent, router, mode }): StateEvent => {
    const { model, tools, turns, messages, usage, cost, reasoning } = agent.state;
    const { auto, ladder, fallback } = router.plan;
    return {
      type: "state",
      model: model.model,
      provider: model.provider,
      context_window: model.contextWindow ?? null,
      reasoning: reasoning ?? null,
      mode,
      auto: auto !== undefined,
      escalate: ladder.length > 0,
      ladder: ladder.map((rung) => ({ model: router.open(rung).model.info.model, reasoning: rung.reasoning ?? null })),
      fallback,
      tools: tools.map((tool) => tool.name),
      turn: turns,
      messages: messages.length,
      usage: eventUsage(usage),
      cost_usd: cost,
    };
  }),

  history: command(
    "Show the messages",
    {},
    ({ agent }): HistoryEvent => ({
      type: "history",
      messages: agent.state.messages.map((message) => ({ role: message.role, text: textOf(message) })),
    }),
  ),

  set_model: command("Use another model of this provider", { model: Name }, async (runtime, { model }) => {
    await runtime.choose({ model });
    return ok("set_model", { model });
  }),

  set_provider: command("Use another provider", { name: Name }, async (runtime, { name }) => {
    await runtime.choose({ provider: name });
    const { provider, model } = runtime.agent.state.model;
    return ok("set_provider", { name: provider, model });
  }),

  set_reasoning: command(
    "Set how much the model thinks",
    { level: Choice(REASONING_LEVELS) },
    async (runtime, { level }) => {
      await runtime.choose({ reasoning: level });
      return ok("set_reasoning", { level });
    },
  ),

  set_auto: command("Pick a light or a pro model for each turn", { on: Type.Boolean() }, async (runtime, { on }) => {
    await runtime.choose({ auto: on });
    return ok("set_auto", { on });
  }),

  set_escalate: command(
    "Climb to a stronger model when steps keep failing",
    { on: Type.Boolean() },
    async (runtime, { on }) => {
      await runtime.choose({ escalate: on });
      return ok("set_escalate", { on });
    },
  ),

  set_fallback: command(
    "Set where a turn goes on when its provider fails",
    { chain: Type.Array(Name) },
    async (runtime, { chain }) => {
      await runtime.choose({ fallback: chain });
      return ok("set_fallback", { chain });
    },
  ),

  add_key: command(
    "Store a key for a profile or an instance",
    { base: Name, label: Type.Optional(Name), token: Name },
    async ({ setup }, { base, label, token }) => {
      const { keyName, storeKey } = await import("./manage/keys.ts");
      const name = keyName(label ? `${base}[${label}]` : base, setup);
      return ok("add_key", { name, message: await storeKey(setup, name, token) });
    },
  ),

  set_mode: command("Set what may be done without asking", { mode: Choice(MODES) }, (runtime, { mode }) => {
    runtime.mode = mode;
    return ok("set_mode", { mode });
  }),

  new_session: exclusive(
    command("Start a new session, keeping the old", {}, async (runtime) => {
      await runtime.restart();
      return ok("new_session");
    }),
  ),
};

type Table = typeof COMMANDS;
export type CommandName = keyof Table;
export type Command<Name extends CommandName = CommandName> = {
  [Each in Name]: { type: Each } & Static<Table[Each]["parameters"]>;
}[Name];
export type Answer<Name extends CommandName> = Awaited<ReturnType<Table[Name]["run"]>>;

/** Checks a command, which may have come from anywhere, and runs it. */
export async function runCommand(runtime: Runtime, { type, ...input }: Command): Promise<SessionEvent> {
  const definition: Definition = COMMANDS[oneOf("command", String(type), Object.keys(COMMANDS) as CommandName[])];
  const valid = await validate(definition.parameters, input, type);
  if (definition.exclusive && runtime.agent.state.isStreaming) {
    throw new UsageError(`A turn is running. Wait for it or abort it before "${type}", or use "steer" or "follow_up".`);
  }
  return definition.run(runtime, valid);
}
