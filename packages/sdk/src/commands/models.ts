import { Type } from "@pi2/agent-core";
import { REASONING_LEVELS } from "@pi2/ai";
import { Choice } from "../config/validate.ts";
import { command, Name, ok } from "./definition.ts";

/** The commands that decide which model answers. */
export const MODEL_COMMANDS = {
  set_model: command("Use another model of this provider", { model: Name }, async (runtime, { model }) => {
    await runtime.conversation.choose({ model });
    return ok("set_model", { model });
  }),

  set_provider: command("Use another provider", { name: Name }, async (runtime, { name }) => {
    await runtime.conversation.choose({ provider: name });
    const { provider, model } = runtime.conversation.agent.state.model;
    return ok("set_provider", { name: provider, model });
  }),

  set_reasoning: command(
    "Set how much the model thinks",
    { level: Choice(REASONING_LEVELS) },
    async (runtime, { level }) => {
      await runtime.conversation.choose({ reasoning: level });
      return ok("set_reasoning", { level });
    },
  ),

  set_auto: command("Pick a light or a pro model for each turn", { on: Type.Boolean() }, async (runtime, { on }) => {
    await runtime.conversation.choose({ auto: on });
    return ok("set_auto", { on });
  }),

  set_escalate: command(
    "Climb to a stronger model when steps keep failing",
    { on: Type.Boolean() },
    async (runtime, { on }) => {
      await runtime.conversation.choose({ escalate: on });
      return ok("set_escalate", { on });
    },
  ),

  set_fallback: command(
    "Set where a turn goes on when its provider fails",
    { chain: Type.Array(Name) },
    async (runtime, { chain }) => {
      await runtime.conversation.choose({ fallback: chain });
      return ok("set_fallback", { chain });
    },
  ),

  add_key: command(
    "Store a key for a profile or an instance",
    { base: Name, label: Type.Optional(Name), token: Name },
    async ({ setup }, { base, label, token }) => {
      const { keyName, storeKey } = await import("../manage/keys.ts");
      const name = keyName(label ? `${base}[${label}]` : base, setup);
      return ok("add_key", { name, message: await storeKey(setup, name, token) });
    },
  ),
};
