import { didYouMean, oneOf, tokens } from "@pi2/ai/text";
import type { Command, CommandName, Mode, StateEvent } from "@pi2/sdk";
import { MODE_HELP } from "../wording/events.ts";
import { routeText } from "../wording/figures.ts";
import type { PickerOption, SlashCommand, SlashContext } from "./command.ts";

interface Setting {
  help: string;
  argument: string;
  /** Give it if a front end refuses this setting. */
  sends?: CommandName;
  /** The command that sets it to `text`. */
  set(text: string): Command;
  show(state: StateEvent): string;
  /** A warning about a value that was typed, and has been set. */
  doubt?(execute: SlashContext["execute"], text: string): Promise<string>;
  /** What to pick from, when no value is given. */
  options?(execute: SlashContext["execute"], state: StateEvent): Promise<PickerOption<string>[]>;
}

const MODES = Object.keys(MODE_HELP) as Mode[];
/** Only sdk's types can be imported here. This one holds the list to sdk's own. */
const REASONING_LEVELS: typeof import("@pi2/sdk").REASONING_LEVELS = [
  "off",
  "minimal",
  "low",
  "medium",
  "high",
  "xhigh",
  "max",
];

export const isOn = (text: string) => oneOf("value", text, ["on", "off"]) === "on";

const SETTINGS: Record<string, Setting> = {
  model: {
    help: "Use another model of this provider",
    argument: "id",
    set: (model) => ({ type: "set_model", model }),
    show: ({ model }) => model || "whichever the server has loaded",
    async doubt(execute, typed) {
      // It is set all the same: a server may take names that it does not list, or have no list.
      const { models } = await execute({ type: "models" }).catch(() => ({ models: [] }));
      const ids = models.map(({ model }) => model);
      if (ids.length === 0 || ids.includes(typed) || ids.includes(`${typed}:latest`)) return "";
      return `Warning: this provider does not list ${typed}.${didYouMean(typed, ids)} /model shows what it lists.`;
    },
    options: async (execute, state) =>
      (await execute({ type: "models" })).models.map(({ model, context_window, price }) => ({
        label: model,
        value: model,
        current: model === state.model,
        detail: [
          context_window && `${tokens(context_window)} window`,
          price && `$${price.input} in, $${price.output} out`,
        ]
          .filter(Boolean)
          .join(" · "),
      })),
  },
  reasoning: {
    help: "Set how much the model thinks",
    argument: "level",
    sends: "set_reasoning",
    set: (level) => ({ type: "set_reasoning", level: oneOf("reasoning level", level, REASONING_LEVELS) }),
    show: ({ reasoning }) => reasoning ?? "the model's default",
    options: async (_, { reasoning }) =>
      REASONING_LEVELS.map((value) => ({ label: value, value, current: value === reasoning })),
  },
  mode: {
    help: "Set what may be done without asking",
    argument: "mode",
    sends: "set_mode",
    set: (mode) => ({ type: "set_mode", mode: oneOf("mode", mode, MODES) }),
    show: ({ mode }) => mode,
    options: async (_, { mode }) =>
      MODES.map((value) => ({ label: value, detail: MODE_HELP[value], value, current: value === mode })),
  },
  auto: {
    help: "Pick a light or a pro model for each turn",
    argument: "on|off",
    set: (text) => ({ type: "set_auto", on: isOn(text) }),
    show: ({ auto }) => (auto ? "on" : "off"),
  },
  escalate: {
    help: "Climb to a stronger model when steps keep failing",
    argument: "on|off",
    set: (text) => ({ type: "set_escalate", on: isOn(text) }),
    show: ({ ladder }) => ladder.map(routeText).join(" → ") || "off",
  },
  fallback: {
    help: "Set where a turn goes on when its provider fails",
    argument: "a,b|clear",
    set: (text) => ({ type: "set_fallback", chain: /^clear$/i.test(text) ? [] : text.split(/[\s,]+/).filter(Boolean) }),
    show: ({ fallback }) => fallback.join(", ") || "none",
  },
};

/** With an argument, or a pick, it sets the value. Either way it shows it. */
function settingCommand(name: string, { help, argument, sends, set, show, options, doubt }: Setting): SlashCommand {
  async function run({ execute, pick }: SlashContext, given: string): Promise<string> {
    const shown = async () => `${name}: ${show(await execute({ type: "state" }))}`;
    if (given) {
      await execute(set(given));
      return [await shown(), (await doubt?.(execute, given)) || []].flat().join("\n");
    }
    // Without a picker, show the value even if the server that has the list is down.
    const listing = options?.(execute, await execute({ type: "state" }));
    const choices = (await (pick ? listing : listing?.catch(() => []))) ?? [];
    if (!pick || choices.length === 0)
      return [await shown(), ...choices.map(({ label, current }) => `${current ? "*" : " "} ${label}`)].join("\n");
    const picked = await pick(help, choices);
    return picked ? execute(set(picked)).then(shown) : "";
  }
  return { help, argument, sends, run };
}

export const SETTING_COMMANDS = Object.fromEntries(
  Object.entries(SETTINGS).map(([name, setting]) => [name, settingCommand(name, setting)]),
);
