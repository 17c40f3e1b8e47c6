import type { Json, Message, Origin, Reasoning, ToolSpec, Usage } from "@pi2/ai";
import { addUsage, NO_USAGE } from "@pi2/ai/internal";

/** The settings of a request, as it was sent. */
export interface Settings {
  model?: Origin;
  system?: string;
  tools?: ToolSpec[];
  /** Null leaves it to the service. */
  reasoning?: Reasoning | null;
}

/** Old tool output cleared, older messages summarised or cut, or content left out that the service refused. */
export type CompactionMethod = "cleared" | "summarised" | "trimmed" | "omitted";

export type Entry =
  | { type: "message"; message: Message }
  /** Holds only what changed. */
  | ({ type: "setting" } & Settings)
  /** Replaces all the messages before it. It stands alone, so that a reader can skip those. */
  | { type: "compaction"; method: CompactionMethod; messages: Message[]; turns: number }
  /** The cost of one request. It counts on any branch, so undo does not refund it. */
  | { type: "spend"; model: Origin; usage: Usage; cost: number | null }
  /** Belongs to another package. Readers that do not know it keep it. */
  | { type: "custom"; namespace: string; version: number; data: Json };

export type SpendEntry = Extract<Entry, { type: "spend" }>;
export type CustomEntry = Extract<Entry, { type: "custom" }>;

/** The state that a list of entries adds up to. */
export interface Conversation {
  messages: Message[];
  settings: Settings;
  /** From this message on, each request has extended the one before it. */
  epochStart: number;
  turns: number;
  usage: Usage;
  /** In USD; null once any request had no price. */
  cost: number | null;
  custom: CustomEntry[];
}

/** The same fold serves a live conversation and a resumed one, so they cannot differ. */
export function foldEntries(entries: Iterable<Entry>): Conversation {
  const state: Conversation = {
    messages: [],
    settings: {},
    epochStart: 0,
    turns: 0,
    usage: NO_USAGE,
    cost: 0,
    custom: [],
  };
  for (const entry of entries) {
    if (!entry.type) throw new TypeError('A history is a list of entries, such as { type: "message", message }.');
    applyEntry(state, entry);
  }
  return state;
}

/** Works in place, so that a step costs the same however long the history is. */
export function applyEntry(state: Conversation, entry: Entry): void {
  switch (entry.type) {
    case "message":
      state.messages.push(entry.message);
      if (opensTurn(entry.message)) state.turns++;
      break;
    case "setting": {
      const { type: _, ...changed } = entry;
      state.settings = { ...state.settings, ...changed };
      if (changed.model || changed.tools || changed.system !== undefined) state.epochStart = state.messages.length;
      break;
    }
    case "compaction":
      state.messages = [...entry.messages];
      state.epochStart = state.messages.length;
      state.turns = entry.turns;
      break;
    case "spend":
      state.usage = addUsage(state.usage, entry.usage);
      state.cost = state.cost === null || entry.cost === null ? null : state.cost + entry.cost;
      break;
    case "custom":
      state.custom.push(entry);
      break;
  }
}

/** The entry that takes `current` to `wanted`, if they differ. */
export function settingChange(current: Settings, wanted: Required<Settings>): Entry | undefined {
  const changed = Object.entries(wanted).filter(([key, value]) => {
    const old = current[key as keyof Settings];
    return old !== value && JSON.stringify(old) !== JSON.stringify(value);
  });
  return changed.length > 0 ? { type: "setting", ...Object.fromEntries(changed) } : undefined;
}

export function opensTurn(message: Message): boolean {
  return message.role === "user" && !message.injected && !message.steering;
}
