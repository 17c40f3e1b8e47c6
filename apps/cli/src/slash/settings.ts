import { oneOf, routeText, tokens } from "@pi2/client";
import { COMMANDS, MODES, type Mode, REASONING_LEVELS, type StateEvent } from "@pi2/sdk";
import type { Option } from "@pi2/tui";
import { type Front, isOn, type Slash } from "./slash.ts";

interface Setting {
  help: string;
  argument: string;
  set(execute: Front["execute"], text: string): Promise<unknown>;
  show(state: StateEvent): string;
  /** What to pick from, when no value is given. */
  options?(execute: Front["execute"], state: StateEvent): Promise<Option<string>[]>;
}

const MODE_HELP: Record<Mode, string> = {
  "read-only": "reads, and changes nothing",
  strict: "asks before every write and command",
  normal: "writes in the workspace, and asks before commands",
  auto: "also runs commands, in the sandbox where there is one",
  yolo: "never asks",
};

const SETTINGS: Record<string, Setting> = {
  model: {
    help: COMMANDS.set_model.help,
    argument: "id",
    set: (execute, model) => execute({ type: "set_model", model }),
    show: ({ model }) => model || "whichever the server has loaded",
    options: async (execute, state) =>
      (await execute({ type: "models" })).models.map(({ model, context_window, price }) => ({
        ...{ label: model, value: model, current: model === state.model },
        detail: [
          context_window && `${tokens(context_window)} window`,
          price && `$${price.input} in, $${price.output} out`,
        ]
          .filter(Boolean)
          .join(" · "),
      })),
  },
  reasoning: {
    help: COMMANDS.set_reasoning.help,
    argument: "level",
    set: (execute, level) =>
      execute({ type: "set_reasoning", level: oneOf("reasoning level", level, REASONING_LEVELS) }),
    show: ({ reasoning }) => reasoning ?? "the model's default",
    options: async (_, { reasoning }) =>
      REASONING_LEVELS.map((value) => ({ label: value, value, current: value === reasoning })),
  },
  mode: {
    help: COMMANDS.set_mode.help,
    argument: "mode",
    set: (execute, mode) => execute({ type: "set_mode", mode: oneOf("mode", mode, MODES) }),
    show: ({ mode }) => mode,
    options: async (_, { mode }) =>
      MODES.map((value) => ({ label: value, detail: MODE_HELP[value], value, current: value === mode })),
  },
  auto: {
    help: COMMANDS.set_auto.help,
    argument: "on|off",
    set: (execute, text) => execute({ type: "set_auto", on: isOn(text) }),
    show: ({ auto }) => (auto ? "on" : "off"),
  },
  escalate: {
    help: COMMANDS.set_escalate.help,
    argument: "on|off",
    set: (execute, text) => execute({ type: "set_escalate", on: isOn(text) }),
    show: ({ ladder }) => ladder.map(routeText).join(" → ") || "off",
  },
  fallback: {
    help: COMMANDS.set_fallback.help,
    argument: "a,b|clear",
    set: (execute, text) =>
      execute({ type: "set_fallback", chain: /^clear$/i.test(text) ? [] : text.split(/[\s,]+/).filter(Boolean) }),
    show: ({ fallback }) => fallback.join(", ") || "none",
  },
};

/** With an argument, or a pick, it sets the value. Either way it shows it. */
function slashOf(name: string, { help, argument, set, show, options }: Setting): Slash {
  async function run({ execute, pick }: Front, given: string): Promise<string> {
    const shown = async () => `${name}: ${show(await execute({ type: "state" }))}`;
    if (given) return set(execute, given).then(shown);
    // Line mode shows the value even if the server that has the list is down.
    const listing = options?.(execute, await execute({ type: "state" }));
    const choices = (await (pick ? listing : listing?.catch(() => []))) ?? [];
    if (!pick || choices.length === 0)
      return [await shown(), ...choices.map(({ label, current }) => `${current ? "*" : " "} ${label}`)].join("\n");
    const picked = await pick(help, choices);
    return picked ? set(execute, picked).then(shown) : "";
  }
  return { help, argument, run };
}

export const SETTING_SLASHES = Object.fromEntries(
  Object.entries(SETTINGS).map(([name, setting]) => [name, slashOf(name, setting)]),
);
