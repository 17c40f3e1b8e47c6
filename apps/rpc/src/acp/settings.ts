// What an editor's pickers offer, and the commands that they stand for.
import type { SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";
import { MODE_HELP, oneOf } from "@pi2/client";
import { type Command, MODES, REASONING_LEVELS, type StateEvent } from "@pi2/sdk";

/** Shown until a level is chosen. */
const UNSET = "default";

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
const availableModes = MODES.map((id) => ({ id, name: capitalised(id), description: capitalised(MODE_HELP[id]) }));

/** Editors that know `configOptions` ignore `modes`, so the mode is in both. */
export function settingsOf({ mode, reasoning }: StateEvent): {
  modes: SessionModeState;
  configOptions: SessionConfigOption[];
} {
  const levels = [...(reasoning ? [] : [UNSET]), ...REASONING_LEVELS];
  return {
    modes: { currentModeId: mode, availableModes },
    configOptions: [
      {
        type: "select",
        id: "mode",
        name: "Mode",
        category: "mode",
        currentValue: mode,
        options: availableModes.map(({ id, ...texts }) => ({ value: id, ...texts })),
      },
      {
        type: "select",
        id: "reasoning",
        name: "Reasoning",
        category: "thought_level",
        currentValue: reasoning ?? UNSET,
        options: levels.map((value) => ({ value, name: value })),
      },
    ],
  };
}

export function settingCommand(id: string, value: string): Command | undefined {
  if (oneOf("option", id, ["mode", "reasoning"]) === "mode")
    return { type: "set_mode", mode: oneOf("mode", value, MODES) };
  return value === UNSET
    ? undefined
    : { type: "set_reasoning", level: oneOf("reasoning level", value, REASONING_LEVELS) };
}
