// What an editor's pickers offer, and the commands that they stand for.
import type { SessionConfigOption, SessionModeState } from "@agentclientprotocol/sdk";
import { oneOf } from "@pi2/client";
import { type Command, MODES, type Mode, REASONING_LEVELS, type StateEvent } from "@pi2/sdk";

const MODE_TEXTS: Record<Mode, [name: string, description: string]> = {
  "read-only": ["Read-only", "Reads, and changes nothing"],
  strict: ["Strict", "Asks before every write and command"],
  normal: ["Normal", "Edits the workspace, and asks before commands"],
  auto: ["Auto", "Runs commands too, in the sandbox where there is one"],
  yolo: ["Yolo", "Asks nothing; only deny rules apply"],
};

/** Shown until a level is chosen. */
const UNSET = "default";

const availableModes = MODES.map((id) => ({ id, name: MODE_TEXTS[id][0], description: MODE_TEXTS[id][1] }));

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
        ...{ type: "select", id: "mode", name: "Mode", category: "mode", currentValue: mode },
        options: availableModes.map(({ id, ...texts }) => ({ value: id, ...texts })),
      },
      {
        ...{ type: "select", id: "reasoning", name: "Reasoning", category: "thought_level" },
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
