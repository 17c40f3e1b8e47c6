import { isAbsolute, normalize } from "node:path";
import { oneLine, oneOf } from "@pi2/client";
import { modeNeededFor, withinCeiling } from "@pi2/host";
import type { Command, CommandName, Mode } from "@pi2/sdk";
import { COMMANDS, MODES } from "@pi2/sdk";
import { type Fields, requireFields } from "./body.ts";
import { Refusal } from "./refusal.ts";

const SAID = ["text", "images", "attachments", "files"];
const CHANGEABLE = [
  "max_turns",
  "budget",
  "max_tokens_total",
  "patience",
  "reviewer",
  "fresh_start",
  "check_timeout",
  "workers",
  "report",
  "on_finish",
  "keep_green",
  "unprotect",
  "allow_test_changes",
];
const GOAL = ["goal", "until", "holdout", "protect", "setup", "parallel", "attempts", "branch"];
const SETTING_FIELDS = Object.entries(COMMANDS).flatMap(([type, { setting, parameters }]) =>
  setting ? [[type, Object.keys(parameters.properties)]] : [],
);

/** All that a request can ask for, with its fields. Settings aside, a field that a command gains later is refused until it is listed. */
export const ADMITTED: Partial<Record<CommandName, string[]>> = {
  prompt: SAID,
  steer: SAID,
  follow_up: SAID,
  plan: ["text", "files", "modes", "goal"],
  review: ["target"],
  take_back: [],
  abort: [],
  permission: ["decision", "reason", "rules", "permission_id"],
  answer: ["choice", "question_id"],

  state: [],
  history: [],
  transcript: ["last", "messages"],
  context: [],
  commands: [],
  skills: [],
  prompts: [],
  fill_prompt: ["name", "argument"],
  jobs: ["stop"],
  models: [],
  files: [],
  cost: [],
  tree: [],
  diff: ["last_turn"],

  ...Object.fromEntries(SETTING_FIELDS),
  set_name: ["name"],

  compact: [],
  move: ["point", "summarise"],
  fork: ["turns"],

  undo: ["dry_run", "ask"],
  rewind: ["point", "keep_files", "ask"],
  redo: [],
  goal: [...GOAL, ...CHANGEABLE],
  resume_goal: ["goal_id", ...CHANGEABLE],

  add_key: ["base", "label", "token"],
  run_command: ["name", "argument"],
  run_shortcut: ["key"],
};

const INSTEAD: Partial<Record<CommandName, string>> = {
  new_session: "A new session starts with the first message to a new session_id.",
  resume: "Any session of this project goes on under its session_id; GET /v1/sessions lists them.",
  sessions: "GET /v1/sessions lists them.",
};

/** `shutdown` is RPC's. Here it closes one session, and never the server. */
export type Admitted = Command | { type: "shutdown" };

/** These end a wait or a turn, so the rate limit never holds them back while one is running. */
export const isUrgent = (type: string) => ["abort", "permission", "answer"].includes(type.trim().toLowerCase());

/** The command that a request stands for, in the very words that were judged: the table forgives letter case. */
export function admit({ type: given, ...input }: Fields & { type: string }, ceiling: Mode): Admitted {
  const type = oneOf("command", oneLine(given, 64), [...(Object.keys(COMMANDS) as CommandName[]), "shutdown"]);
  if (type === "shutdown") return { type };

  const fields = ADMITTED[type];
  if (!fields) throw new Refusal(403, `"${type}" is not offered over HTTP. ${INSTEAD[type] ?? ""}`.trim());
  requireFields(type, input, fields);
  requireInProject(input.files);
  // Any other is null. For its own fields, the table knows whether null means something, as it does to `set_prompt`.
  const own = Object.entries(input).filter(([field]) => fields.includes(field));
  return withinCeiling({ ...Object.fromEntries(own), type } as Command, ceiling);
}

/** The commands that a server in this mode never takes. */
export const refusedIn = (ceiling: Mode): CommandName[] =>
  (Object.keys(COMMANDS) as CommandName[]).filter(
    (type) => !ADMITTED[type] || MODES.indexOf(modeNeededFor(type)) > MODES.indexOf(ceiling),
  );

/** The session's policy then judges each as it would a read by the model. */
function requireInProject(files: unknown): void {
  const leaves = (path: string) => isAbsolute(path) || /^(~|\.\.)(\/|$)/.test(normalize(path));
  // The table takes one path, or a list in JSON, for a list.
  if (files != null && !(Array.isArray(files) && files.every((path) => typeof path === "string")))
    throw new Refusal(400, '"files" must be a list of paths.');
  const outside = (files as string[] | undefined)?.find((path) => leaves(path.trim()));
  if (outside !== undefined)
    throw new Refusal(400, `${oneLine(outside, 200)} cannot be attached: give a path within the server's folder.`);
}
