import { type Static, Type } from "@pi2/agent-core";
import { type JsonObject, REASONING_LEVELS } from "@pi2/ai";
import { WIRE_NAMES } from "@pi2/ai/internal";
import { MODES } from "@pi2/tools";
import type { TProperties } from "@sinclair/typebox";
import { Choice } from "../validate.ts";
import { McpServers } from "./mcp-servers.ts";

const Section = <Properties extends TProperties>(properties: Properties) =>
  Type.Partial(Type.Object(properties, { additionalProperties: false }));
const Name = Type.String({ minLength: 1 });
const Count = Type.Integer({ minimum: 1 });

const ProviderConfig = Section({
  wire: Choice(WIRE_NAMES),
  baseUrl: Name,
  apiKey: Type.String(),
  authUrl: Name,
  model: Name,
  contextWindow: Count,
  images: Type.Boolean(),
  headers: Type.Record(Type.String(), Type.String()),
  extraBody: Type.Unsafe<JsonObject>(Type.Object({})),
});

const Rate = Type.Number({ minimum: 0 });
const Price = Type.Object(
  { input: Rate, output: Rate, cacheRead: Type.Optional(Rate), cacheWrite: Type.Optional(Rate) },
  { additionalProperties: false },
);
const Rung = Type.Object(
  { model: Name, reasoning: Type.Optional(Choice(REASONING_LEVELS)) },
  { additionalProperties: false },
);

export const Config = Section({
  provider: Name,
  model: Name,
  mode: Choice(MODES),
  reasoning: Choice(REASONING_LEVELS),
  temperature: Type.Number({ minimum: 0, maximum: 2 }),
  maxTokens: Count,
  maxCalls: Count,
  credentials: Choice(["file", "keychain"]),
  fallback: Type.Array(Name),
  providers: Type.Record(Type.String(), ProviderConfig),
  pricing: Type.Record(Type.String(), Price),
  auto: Section({ light: Name, pro: Name }),
  escalate: Section({ ladder: Type.Array(Rung) }),
  permissions: Section({ allow: Type.Array(Name), deny: Type.Array(Name) }),
  sandbox: Section({ network: Type.Boolean(), writable: Type.Array(Name) }),
  compaction: Section({
    threshold: Type.Number({ minimum: 0.1, maximum: 0.95 }),
    keepTurns: Type.Integer({ minimum: 0 }),
  }),
  memory: Section({ window: Count, recall: Type.Boolean() }),
  bash: Section({ passEnv: Type.Array(Name) }),
  tools: Type.Array(Name),
  afterEdit: Type.Record(Type.String(), Name),
  sessionDir: Name,
  skills: Type.Array(Name),
  mcpServers: McpServers,
  trace: Section({ enabled: Type.Boolean(), dir: Name }),
  server: Section({
    host: Name,
    port: Type.Integer({ minimum: 0, maximum: 65_535 }),
    token: Name,
    rateLimit: Count,
    origins: Type.Array(Name),
  }),
});

export type Config = Static<typeof Config>;
export type ProviderConfig = Static<typeof ProviderConfig>;
