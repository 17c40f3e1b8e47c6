// What the host needs to know of each command.
import { COMMANDS, type Command, type CommandName, MODES, type Mode } from "@pi2/sdk";
import { oneOf } from "@pi2/sdk/internal";
import { HostError } from "./host-error.ts";

/** These leave the session as it is, so one that is not in memory is neither locked nor written for them. */
export const READ_ONLY: readonly CommandName[] = [
  ...(["take_back", "abort", "permission", "answer", "jobs", "files"] as const),
  ...(["state", "history", "transcript", "context", "commands", "skills", "prompts", "fill_prompt", "models"] as const),
];

/** These are given again when a session is reopened: its file does not restore them, or the options would beat it. */
export const SETTINGS = (Object.keys(COMMANDS) as CommandName[]).filter((type) => COMMANDS[type].setting);

/** What a command can do without asking the session's policy. One that is in neither list needs `yolo`. */
const NEEDS: [Mode, readonly CommandName[]][] = [
  // A yes can start a download, and the others put files of the workspace back.
  ["strict", ["answer", "undo", "rewind", "redo", "goal", "resume_goal"]],
  ["read-only", [...READ_ONLY, ...SETTINGS, "prompt", "steer", "follow_up", "plan", "review", "set_name"]],
  ["read-only", ["cost", "tree", "diff", "compact", "move", "fork"]],
];

/** Whether the command needs the conversation to itself, and so waits for a running turn. */
export const isExclusive = (type: CommandName): boolean => COMMANDS[type].exclusive === true;

export const isAbove = (mode: Mode, ceiling: Mode) => MODES.indexOf(mode) > MODES.indexOf(ceiling);

export const modeNeededFor = (type: CommandName) => NEEDS.find(([, names]) => names.includes(type))?.[0] ?? "yolo";

/**
 * The command in the very words that were judged, since the table forgives letter case.
 * Throws if it could do more than `ceiling` allows.
 */
export function withinCeiling(command: Command, ceiling: Mode | undefined): Command {
  const type = oneOf("command", String(command.type), Object.keys(COMMANDS) as CommandName[]);
  if (!ceiling) return { ...command, type } as Command;
  const given: unknown = "mode" in command && command.mode;
  const mode = type === "set_mode" && oneOf("mode", typeof given === "string" ? given : "", MODES);
  const needs = mode || modeNeededFor(type);
  if (!isAbove(needs, ceiling)) return { ...command, type, ...(mode && { mode }) } as Command;
  const what = mode ? `Mode ${mode}` : `"${type}"`;
  throw new HostError("above_ceiling", `${what} is above the highest mode here, ${ceiling}.`, needs);
}
