export { parseModelJson } from "./call-input.ts";
export { PRICES_AS_OF } from "./catalog/common.ts";
export { listPrice } from "./catalog/lookup.ts";
export { classifyFailure, type FailedResponse } from "./classify.ts";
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
export { type HistoryRules, portableHistory, sortedTools } from "./history.ts";
export type { Environment } from "./http/proxy.ts";
export { connectionError, type HttpRequest, Transport } from "./http/transport.ts";
export { type ModelOptions, model } from "./http-model.ts";
export { type LazyModelOptions, lazyModel } from "./lazy-model.ts";
export {
  type AssistantMessage,
  type ContentPart,
  callsOf,
  type ImagePart,
  isJsonObject,
  type Json,
  type JsonObject,
  type Message,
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
export type { LoginContext, OAuth, OAuthContext } from "./oauth/contract.ts";
export { authorizeOnLoopback, type LoopbackFlow } from "./oauth/loopback.ts";
export { credentialFrom, type DeviceFlow, loginWithDeviceCode, postToIssuer } from "./oauth/tokens.ts";
export { type OptionalField, OptionalFields } from "./optional-fields.ts";
export { costOf, FREE, type Price } from "./pricing.ts";
export type { Profile, ProfileName, Quirks, WireName } from "./profiles.ts";
export {
  type Credential,
  defineProvider,
  type Host,
  type ModelSettings,
  type PackageSet,
  type Provider,
  type ProviderProfile,
  type ProviderSettings,
} from "./provider.ts";
export { type ErrorFacts, type ErrorKind, ProviderError } from "./provider-error.ts";
export { type Draft, type Ending, type Reply, streamReply } from "./reply.ts";
export { withoutRootUnion } from "./tool-schema.ts";
export { nearestEffort, type Traits, traitsOf } from "./traits.ts";
export { untilAborted } from "./until-aborted.ts";
export { UsageError } from "./usage-error.ts";
export { decodeEvents } from "./wires/decode-events.ts";
export { applyStopReason } from "./wires/stop-reasons.ts";
