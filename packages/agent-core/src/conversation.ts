import {
  addUsage,
  type Json,
  type Message,
  NO_USAGE,
  type Origin,
  type Reasoning,
  type ToolSpec,
  type Usage,
} from "@pi2/ai";

/** What a request is made under, as it was sent. */
export interface Settings {
  model?: Origin;
  system?: string;
  tools?: ToolSpec[];
  /** Null leaves it to the service. */
  reasoning?: Reasoning | null;
}

export type Entry =
  | { type: "message"; message: Message; opensTurn?: true }
  /** Holds only what changed. */
  | ({ type: "setting" } & Settings)
  /** The service refused this content, so it is left out of all the messages so far. */
  | { type: "omit"; what: "images" | "thinking" }
  /** Belongs to another package. Readers that do not know it keep it. */
  | { type: "custom"; namespace: string; version: number; data: Json };

export type CustomEntry = Extract<Entry, { type: "custom" }>;

/** The state that a list of entries adds up to. */
export interface Conversation {
  messages: Message[];
  settings: Settings;
  /** From this message on, each request has extended the one before it. */
  epochStart: number;
  turns: number;
  usage: Usage;
  custom: CustomEntry[];
}

/** The same fold serves a live conversation and a resumed one, so they cannot differ. */
export function foldEntries(entries: Iterable<Entry>): Conversation {
  const state: Conversation = { messages: [], settings: {}, epochStart: 0, turns: 0, usage: NO_USAGE, custom: [] };
  for (const entry of entries) applyEntry(state, entry);
  return state;
}

/** Works in place, so that a step costs the same however long the history is. */
export function applyEntry(state: Conversation, entry: Entry): void {
  switch (entry.type) {
    case "message":
      state.messages.push(entry.message);
      if (entry.opensTurn) state.turns++;
      if (entry.message.role === "assistant") state.usage = addUsage(state.usage, entry.message.usage);
      break;
    case "setting": {
      const { type: _, ...changed } = entry;
      state.settings = { ...state.settings, ...changed };
      if (changed.model || changed.tools || changed.system !== undefined) state.epochStart = state.messages.length;
      break;
    }
    case "omit":
      state.messages = state.messages.map(entry.what === "images" ? withoutImages : withoutThinking);
      state.epochStart = state.messages.length;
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

function withoutImages(message: Message): Message {
  if (message.role === "assistant") return message;
  const note = { type: "text", text: "[An image is left out here: the model's service refused it.]" } as const;
  return { ...message, content: message.content.map((part) => (part.type === "image" ? note : part)) };
}

function withoutThinking(message: Message): Message {
  if (message.role !== "assistant") return message;
  const kept = message.content.filter((part) => part.type !== "thinking");
  return { ...message, content: kept.map(({ replay: _, ...part }) => part) };
}
