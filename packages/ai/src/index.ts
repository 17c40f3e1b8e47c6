export { parseCallInput, parseModelJson } from "./call-input.ts";
export {
  CONTRACT_VERSION,
  type Model,
  type ModelInfo,
  type ModelRequest,
  REASONING_LEVELS,
  type Reasoning,
  type ServedModel,
  type StreamEvent,
  type ToolSpec,
} from "./contract.ts";
export {
  type AssistantMessage,
  addUsage,
  type ContentPart,
  callsOf,
  type ImagePart,
  isJsonObject,
  type Json,
  type JsonObject,
  type Message,
  NO_USAGE,
  type Origin,
  type ReplyPart,
  type StopReason,
  type TextPart,
  type ThinkingPart,
  type ToolCall,
  type ToolResult,
  textOf,
  type Usage,
  type UserMessage,
} from "./messages.ts";
export { type ModelOptions, model } from "./model.ts";
export { PartialInput } from "./partial-input.ts";
export { PROFILES, type Profile, type ProfileName, type Quirks, WIRE_NAMES, type WireName } from "./profiles.ts";
export { type ErrorFacts, type ErrorKind, ProviderError } from "./provider-error.ts";
