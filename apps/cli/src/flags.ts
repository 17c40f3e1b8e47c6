import { MODES, oneOf, REASONING_LEVELS, UsageError } from "@pi2/sdk";

export interface Flag<Value = unknown> {
  short?: string;
  /** Its value's name in the help. A flag without one is a switch. */
  value?: string;
  help: string;
  /** Reads one use of the flag; `earlier` is what the uses before it gave. */
  read(text: string, name: string, earlier?: Value): Value;
}

const on = () => true;
const anyText = (text: string) => text;
const each = (text: string, _name: string, earlier: string[] = []) => [...earlier, text];
const list = (text: string) => text.split(/[\s,]+/).filter(Boolean);

function word(text: string, name: string): string {
  if (text.trim()) return text.trim();
  throw new UsageError(`${name} needs a value, but got an empty one.`);
}

function count(text: string, name: string): number {
  if (/^[1-9]\d{0,14}$/.test(text.trim())) return Number(text);
  throw new UsageError(`${name} takes a whole number from 1 up, not "${text}".`);
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
/** About the longest that a timer can run. */
const MAX_DAYS = 24;

/** `90`, `45s`, `1.5h` or `1h30m`, in milliseconds. */
function duration(text: string, name: string): number {
  let ms = 0;
  const rest = text.toLowerCase().replace(/(\d+(?:\.\d+)?)\s*([smhd]|$)/g, (_, amount: string, unit: string) => {
    ms += Number(amount) * (UNIT_MS[unit] ?? 1000);
    return "";
  });
  if (!rest.trim() && ms > 0 && ms <= MAX_DAYS * 86_400_000) return ms;
  throw new UsageError(`${name} takes a time such as 90s, 30m or 8h, of at most ${MAX_DAYS}d, not "${text}".`);
}

/** By the heading under which the help lists them. */
export const FLAG_GROUPS = {
  Run: {
    print: {
      short: "p",
      value: "TEXT",
      read: anyText,
      help: "Run one turn. Piped input is appended; -p - reads only that",
    },
    json: { read: on, help: "Print events as JSON, one a line" },
    directory: { short: "C", value: "DIR", read: word, help: "Work in this folder" },
    "add-dir": { value: "DIR", read: each, help: "Add a folder to the workspace (repeatable)" },
    tools: { value: "A,B", read: list, help: "Offer only these tools" },
    "max-calls": { value: "N", read: count, help: "Tool calls a turn, then one request to wrap up" },
    "max-time": { value: "TIME", read: duration, help: "Stop after this long, such as 30m or 8h" },
    "fail-on-denied": { read: on, help: "Exit 1 if any call was refused" },
    system: { value: "TEXT", read: anyText, help: "Replace the built-in system prompt" },
    "append-system": { value: "TEXT", read: anyText, help: "Add to the system prompt" },
    version: { short: "v", read: on, help: "Print the version" },
    help: { short: "h", read: on, help: "Print this help" },
  },
  Model: {
    provider: { value: "NAME", read: word, help: "A built-in profile, or one from the config (default: lmstudio)" },
    model: {
      short: "m",
      value: "ID",
      read: word,
      help: "The model (default: the provider's, or the one that is loaded)",
    },
    endpoint: {
      short: "e",
      value: "URL",
      read: word,
      help: "Any OpenAI-compatible server; with --provider, its base URL",
    },
    "context-window": { value: "N", read: count, help: "The model's window in tokens, where the server does not say" },
    reasoning: {
      value: "LEVEL",
      read: (text: string) => oneOf("reasoning level", text, REASONING_LEVELS),
      help: REASONING_LEVELS.join(", "),
    },
  },
  Safety: {
    mode: {
      value: "MODE",
      read: (text: string) => oneOf("mode", text, MODES),
      help: `${MODES.join(", ")} (default: normal)`,
    },
  },
  Sessions: {
    continue: { short: "c", read: on, help: "Continue this project's latest session" },
  },
} satisfies Record<string, Record<string, Flag>>;

type Groups = typeof FLAG_GROUPS;
type Table = Groups["Run"] & Groups["Model"] & Groups["Safety"] & Groups["Sessions"];
export type Flags = { [Name in keyof Table]?: ReturnType<Table[Name]["read"]> };

export const FLAGS: Readonly<Record<string, Flag>> = Object.assign({}, ...Object.values(FLAG_GROUPS));
