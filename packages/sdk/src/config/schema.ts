import { type Static, Type } from "@pi2/agent-core";
import { type JsonObject, REASONING_LEVELS, WIRE_NAMES } from "@pi2/ai";
import { MODES } from "@pi2/tools";
import type { TProperties } from "@sinclair/typebox";
import { Choice } from "../validate.ts";

const Section = <Properties extends TProperties>(properties: Properties) =>
  Type.Partial(Type.Object(properties, { additionalProperties: false }));
const Name = Type.String({ minLength: 1 });
const Count = Type.Integer({ minimum: 1 });

const ProviderConfig = Section({
  wire: Choice(WIRE_NAMES),
  baseUrl: Name,
  apiKey: Type.String(),
  model: Name,
  contextWindow: Count,
  images: Type.Boolean(),
  headers: Type.Record(Type.String(), Type.String()),
  extraBody: Type.Unsafe<JsonObject>(Type.Object({})),
});

export const Config = Section({
  provider: Name,
  model: Name,
  mode: Choice(MODES),
  reasoning: Choice(REASONING_LEVELS),
  temperature: Type.Number({ minimum: 0, maximum: 2 }),
  maxTokens: Count,
  maxCalls: Count,
  providers: Type.Record(Type.String(), ProviderConfig),
  bash: Section({ passEnv: Type.Array(Name) }),
  tools: Type.Array(Name),
  sessionDir: Name,
});

export type Config = Static<typeof Config>;
export type ProviderConfig = Static<typeof ProviderConfig>;
