import { type Static, Type } from "@pi2/agent-core";
import { type JsonObject, REASONING_LEVELS } from "@pi2/ai";
import { WIRE_NAMES } from "@pi2/ai/internal";
import { McpServers } from "@pi2/extensions/internal/mcp-schema";
import { MODES } from "@pi2/tools";
import type { TProperties, TSchema } from "@sinclair/typebox";
import { SERVER_PORT } from "./places.ts";
import { fromSettings, type Settings, type SettingWith } from "./settings.ts";
import { Choice, Count, Name } from "./validate.ts";

const Section = <Properties extends TProperties>(properties: Properties) =>
  Type.Partial(Type.Object(properties, { additionalProperties: false }));

/** Adds the text for the generated reference. `fallback` only documents the default, and is not applied. */
const about = <Schema extends TSchema>(schema: Schema, description: string, fallback?: unknown): Schema => ({
  ...schema,
  description,
  default: fallback,
});
const Names = Type.Array(Name);

const ProviderConfig = Section({
  wire: about(Choice(WIRE_NAMES), "The protocol, for a profile of your own", "chat"),
  baseUrl: about(Name, "The service's address"),
  apiKey: about(Type.String(), "The key, best given as a reference to a variable"),
  authUrl: about(Name, "The server for its sign-in"),
  model: about(Name, "Its default model"),
  contextWindow: about(Count, "The window in tokens, where the server does not say"),
  images: about(Type.Boolean(), "Whether the model takes images"),
  headers: about(Type.Record(Type.String(), Type.String()), "Sent with every request"),
  extraBody: about(Type.Unsafe<JsonObject>(Type.Object({})), "Merged into every request's body"),
});

const Rate = Type.Number({ minimum: 0 });
const Price = Type.Object(
  {
    input: about(Rate, "For the prompt"),
    output: about(Rate, "For the reply"),
    cacheRead: Type.Optional(about(Rate, "For what the service reads from its cache")),
    cacheWrite: Type.Optional(about(Rate, "For what it writes there")),
  },
  { additionalProperties: false },
);
const Rung = Type.Object(
  {
    model: about(Name, "A model's id"),
    reasoning: Type.Optional(about(Choice(REASONING_LEVELS), "How much it thinks")),
  },
  { additionalProperties: false },
);

const SETTING_KEYS = fromSettings("config", (name, { schema, config }) => [
  name,
  about(schema, config.help, config.default),
]) as { [Name in SettingWith<"config">]: Settings[Name]["schema"] };

export const Config = Section({
  ...SETTING_KEYS,
  mode: about(Choice(MODES), "What runs without asking", "normal"),
  temperature: about(Type.Number({ minimum: 0, maximum: 2 }), "Sent only where the model takes it"),
  maxTokens: about(Count, "The most tokens of one reply"),
  maxCalls: about(Count, "The most tool calls a turn"),
  credentials: about(Choice(["file", "keychain"]), "Where stored keys are kept", "file"),
  providers: about(Type.Record(Type.String(), ProviderConfig), "Changes to a profile or an instance, or a new profile"),
  pricing: about(Type.Record(Type.String(), Price), "USD a million tokens, by the longest prefix of a model's id"),
  auto: Section({
    light: about(Name, "Auto mode's model for simple prompts"),
    pro: about(Name, "Its model for the rest"),
  }),
  escalate: Section({ ladder: about(Type.Array(Rung), "The models to climb when steps keep failing, weakest first") }),
  permissions: Section({
    allow: about(Names, "Rules for what is never asked"),
    deny: about(Names, "Rules for what is refused in every mode"),
  }),
  sandbox: Section({
    network: about(
      Type.Union([Type.Boolean(), Type.Literal("packages")]),
      "Whether confined commands can use the network. With packages, they reach the package registries, and nothing else",
      false,
    ),
    writable: about(Names, "More folders that they can write to"),
  }),
  checkpoints: Section({
    maxMb: about(Count, "The most that one project's checkpoints may take. Half of it can be in the workspace", 10_240),
  }),
  compaction: Section({
    threshold: about(Type.Number({ minimum: 0.1, maximum: 0.95 }), "The share of the window at which to compact", 0.8),
    keepTurns: about(Type.Integer({ minimum: 0 }), "The most turns to keep word for word", 2),
  }),
  memory: Section({
    window: about(Count, "Send only about this many of the last turns"),
    recall: about(Type.Boolean(), "Let the model search this project's earlier sessions", false),
  }),
  bash: Section({ passEnv: about(Names, "Variables that commands get although they hold a key") }),
  afterEdit: about(Type.Record(Type.String(), Name), "For each glob, a command to run on a file that was edited"),
  hooks: about(Type.Unsafe<JsonObject>(Type.Object({})), "Shell hooks by event, in Claude Code's form"),
  sessionDir: about(Name, "Where sessions are kept, in place of the data home"),
  skills: about(Names, "More folders of skills"),
  mcpServers: about(McpServers, "MCP servers by name, in the shape that other clients use"),
  trace: Section({
    enabled: about(Type.Boolean(), "Write a trace of every turn", false),
    dir: about(Name, "Where, in place of the data home"),
  }),
  server: Section({
    host: about(Name, "The address that pi2 serve listens on", "127.0.0.1"),
    port: about(Type.Integer({ minimum: 0, maximum: 65_535 }), "Its port", SERVER_PORT),
    token: about(Name, "The token that its clients must send"),
    rateLimit: about(Count, "The requests that it takes in a minute", 600),
    origins: about(Names, "The addresses of a proxy in front of it, or of pages that embed its chat"),
  }),
  slack: Section({
    users: about(Names, "The member ids of those who may give orders to pi2 slack"),
    dailyBudget: about(Type.Number({ minimum: 0 }), "The most USD that the bot may spend in a day", 20),
    dailyTokens: about(Count, "The most tokens a day, of requests that are free or have no price", 20_000_000),
    apiUrl: about(Name, "The address of Slack's Web API", "https://slack.com/api/"),
  }),
});

export type Config = Static<typeof Config>;
export type ProviderConfig = Static<typeof ProviderConfig>;
