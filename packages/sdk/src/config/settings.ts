// Each setting is declared here once. Its option, flag, config key, command and validation are derived from its row.
import { type Static, Type } from "@pi2/agent-core";
import { REASONING_LEVELS } from "@pi2/ai";
import type { TSchema } from "@sinclair/typebox";
import { Choice, Count, Name } from "./validate.ts";

export interface FlagDeclaration {
  /** By default the setting's own, in kebab-case. */
  name?: Lowercase<string>;
  short?: string;
  /** The placeholder in the help. A flag without one is a switch. */
  value?: string;
  /** Each use adds one item to the list. */
  repeatable?: true;
  /** What an error calls a wrong word. */
  noun?: string;
  help: string;
}

interface Setting {
  schema: TSchema;
  flag?: FlagDeclaration & { group: "Run" | "Model" };
  /** A key of the same name, at the top of the config. `default` is only for the reference. */
  config?: { help: string; default?: unknown };
  /** The command `set_NAME`, which takes the value in `field`. `state` then reports the value too. */
  command?: { field: Lowercase<string>; help: string };
}

export const SETTINGS = {
  /** A profile or an instance. */
  provider: {
    schema: Name,
    flag: {
      group: "Model",
      value: "NAME",
      help: "A profile, or an instance such as deepseek[work] (default: lmstudio)",
    },
    config: { help: "A profile, or an instance such as deepseek[work]", default: "lmstudio" },
  },
  model: {
    schema: Name,
    flag: {
      group: "Model",
      short: "m",
      value: "ID",
      help: "The model (default: the provider's, or the one that is loaded)",
    },
    config: { help: "A model of that provider" },
    command: { field: "model", help: "Use another model of this provider" },
  },
  /** With `provider`, replaces its base URL; without, any OpenAI-compatible server. */
  endpoint: {
    schema: Name,
    flag: {
      group: "Model",
      short: "e",
      value: "URL",
      help: "Any OpenAI-compatible server; with --provider, its base URL",
    },
  },
  contextWindow: {
    schema: Count,
    flag: { group: "Model", value: "N", help: "The model's window in tokens, where the server does not say" },
  },
  reasoning: {
    schema: Choice(REASONING_LEVELS),
    flag: {
      group: "Model",
      value: "LEVEL",
      noun: "reasoning level",
      help: `How much the model thinks: ${REASONING_LEVELS.join(", ")}`,
    },
    config: { help: "How much the model thinks" },
    command: { field: "level", help: "Set how much the model thinks" },
  },
  /** Instances, and models of the chosen provider. */
  fallback: {
    schema: Type.Array(Name),
    flag: { group: "Model", value: "A,B", help: "Providers or models to go on with when one fails" },
    config: { help: "Providers or models to go on with when one fails" },
    command: { field: "chain", help: "Set where a turn goes on when its provider fails" },
  },
  auto: {
    schema: Type.Boolean(),
    flag: { group: "Model", value: "on|off", help: "Pick a light or a pro model for each turn" },
    command: { field: "on", help: "Pick a light or a pro model for each turn" },
  },
  escalate: {
    schema: Type.Boolean(),
    flag: { group: "Model", value: "on|off", help: "Climb to a stronger model when steps keep failing" },
    command: { field: "on", help: "Climb to a stronger model when steps keep failing" },
  },
  /** What ends dsv4-b's minimal start: a tool call, or `either` that or a text reply. */
  promote: {
    schema: Choice(["tool-call", "either"]),
    flag: {
      group: "Model",
      name: "dsv4b-promote",
      value: "WHEN",
      help: "What gives dsv4-b all tools: tool-call (default), or either",
    },
  },
  system: {
    schema: Type.String(),
    flag: { group: "Run", value: "TEXT", help: "Replace the built-in system prompt" },
  },
  appendSystem: {
    schema: Type.String(),
    flag: { group: "Run", value: "TEXT", help: "Add to the system prompt" },
  },
  checkReminder: {
    schema: Type.Boolean(),
    flag: { group: "Run", value: "on|off", help: "Remind the model to read code, and to run it (default: on)" },
    config: {
      help: "Remind the model to read code that it is asked about, and to run code that it has changed",
      default: true,
    },
  },
  /** The name of a prompt file to add to the system prompt. Empty for none. */
  activePrompt: { schema: Type.String() },
  tools: {
    schema: Type.Array(Name),
    flag: { group: "Run", value: "A,B", help: "Offer only these tools" },
    config: {
      help: "The built-in tools to offer; without it, all, but those that need a person only where there is one",
    },
  },
} satisfies Record<string, Setting>;

export type Settings = typeof SETTINGS;
export type SettingName = keyof Settings;

/** The values that the user chose for a session, which a resume brings back. The permission mode is never among them. */
export type Choices = { [Name in keyof Settings]?: Static<Settings[Name]["schema"]> };

/** The names of the settings that have this part. */
export type SettingWith<Part extends keyof Setting> = {
  [Name in SettingName]: Part extends keyof Settings[Name] ? Name : never;
}[SettingName];

export type SnakeCase<Name extends string> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${SnakeCase<Rest>}`
  : Name;

export const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Makes an object with an entry for each setting that has `part`. Only the caller can say what its type is. */
export function fromSettings<Part extends keyof Setting>(
  part: Part,
  entry: (name: SettingName, setting: Setting & Required<Pick<Setting, Part>>) => [key: string, value: unknown],
): object {
  const rows = Object.entries(SETTINGS).filter(([, setting]) => part in setting) as Parameters<typeof entry>[];
  return Object.fromEntries(rows.map((row) => entry(...row)));
}

/** What was chosen for the session, or else the config's key. */
export function settingValue<Name extends SettingName>(name: Name, choices: Choices, config: object): Choices[Name] {
  return choices[name] ?? ("config" in SETTINGS[name] ? (config as Choices)[name] : undefined);
}
