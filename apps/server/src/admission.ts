import { type Command, type CommandName, MODES, type Mode } from "@pi2/sdk";
import { COMMANDS, oneLine, oneOf } from "@pi2/sdk/internal";
import { type Fields, requireFields } from "./body.ts";
import { Refusal } from "./refusal.ts";

interface Terms {
  /** A field that the table gains later is refused until it is listed. */
  fields?: string[];
  /** The least that the server's mode must be. */
  needs?: Mode;
  /** It leaves the session as it is, so one that is not in memory is neither locked nor written for it. */
  looks?: true;
  /** It ends a wait or a turn, so the rate limit never holds it back while one is running. */
  urgent?: true;
  /** It is given again whenever the session comes back into memory. */
  lasts?: true;
}

const SAID = ["text", "images"];
const CHANGEABLE = [
  "max_turns",
  "budget",
  "max_tokens_total",
  "patience",
  "check_timeout",
  "workers",
  "report",
  "on_finish",
  "keep_green",
  "unprotect",
  "allow_test_changes",
];
const GOAL = ["goal", "until", "holdout", "protect", "setup", "parallel", "branch"];

/** All that a request can ask for. A command belongs here only if it can do nothing that the mode would forbid. */
export const ADMITTED: Partial<Record<CommandName, Terms>> = {
  prompt: { fields: SAID },
  steer: { fields: SAID },
  follow_up: { fields: SAID },
  take_back: { looks: true },
  abort: { looks: true, urgent: true },
  permission: { fields: ["decision", "reason", "rules", "permission_id"], looks: true, urgent: true },
  // A yes can start a download.
  answer: { fields: ["choice", "question_id"], looks: true, urgent: true, needs: "strict" },

  state: { looks: true },
  history: { looks: true },
  transcript: { fields: ["last"], looks: true },
  context: { looks: true },
  commands: { looks: true },
  skills: { looks: true },
  prompts: { looks: true },
  jobs: { fields: ["stop"], looks: true },
  models: { looks: true },
  cost: {},
  tree: {},
  diff: { fields: ["last_turn"] },

  set_mode: { fields: ["mode"], lasts: true },
  set_model: { fields: ["model"], lasts: true },
  set_provider: { fields: ["name"], lasts: true },
  set_reasoning: { fields: ["level"], lasts: true },
  set_auto: { fields: ["on"], lasts: true },
  set_escalate: { fields: ["on"], lasts: true },
  set_fallback: { fields: ["chain"], lasts: true },
  set_prompt: { fields: ["name"], lasts: true },
  set_name: { fields: ["name"] },

  compact: {},
  move: { fields: ["point", "summarise"] },
  fork: { fields: ["turns"] },

  // These put files of the workspace back. A goal's commands and report also go to the session's policy.
  undo: { fields: ["dry_run", "ask"], needs: "strict" },
  redo: { needs: "strict" },
  goal: { fields: [...GOAL, ...CHANGEABLE], needs: "strict" },
  resume_goal: { fields: ["goal_id", ...CHANGEABLE], needs: "strict" },

  // These write outside the workspace, or run a plugin's code, and no policy is asked.
  add_key: { fields: ["base", "label", "token"], needs: "yolo" },
  run_command: { fields: ["name", "argument"], needs: "yolo" },
  run_shortcut: { fields: ["key"], needs: "yolo" },
};

const INSTEAD: Partial<Record<CommandName, string>> = {
  new_session: "A new session starts with the first message to a new session_id.",
  resume: "Any session of this project goes on under its session_id; GET /v1/sessions lists them.",
  sessions: "GET /v1/sessions lists them.",
};

/** `shutdown` is RPC's. Here it closes one session, and never the server. */
export type Admitted = Command | { type: "shutdown" };

export const isUrgent = (type: string) => ADMITTED[type.trim().toLowerCase() as CommandName]?.urgent === true;

const isAbove = (mode: Mode, ceiling: Mode) => MODES.indexOf(mode) > MODES.indexOf(ceiling);

/** The command that a request stands for, in the very words that were judged: the table forgives letter case. */
export function admit({ type: given, ...input }: Fields & { type: string }, ceiling: Mode): Admitted {
  const type = oneOf("command", oneLine(given, 64), [...(Object.keys(COMMANDS) as CommandName[]), "shutdown"]);
  if (type === "shutdown") return { type };

  const terms = ADMITTED[type];
  if (!terms) throw new Refusal(403, `"${type}" is not offered over HTTP. ${INSTEAD[type] ?? ""}`.trim());
  const requireMode = (what: string, mode: Mode) => {
    if (!isAbove(mode, ceiling)) return;
    throw new Refusal(403, `${what} is above this server's mode, ${ceiling}. It needs: pi2 serve --mode ${mode}`);
  };
  if (terms.needs) requireMode(`"${type}"`, terms.needs);
  const { fields = [] } = terms;
  requireFields(type, input, fields);
  // Any other is null. For its own fields, the table knows whether null means something, as it does to `set_prompt`.
  const own = Object.entries(input).filter(([field]) => fields.includes(field));
  if (type !== "set_mode") return { ...Object.fromEntries(own), type } as Command;

  const mode = oneOf("mode", typeof input.mode === "string" ? input.mode : "", MODES);
  requireMode(`Mode ${mode}`, mode);
  return { type, mode };
}
