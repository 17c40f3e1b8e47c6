export type { ConformanceCase } from "./conformance/cases.ts";
export { MODEL_CASES, WIRE_CASES } from "./conformance/cases.ts";
export type { WireTarget } from "./conformance/rig.ts";
export { FAILURES, type KnownFailure } from "./failures.ts";
export { installedHost } from "./installed-host.ts";
export { ODDITIES, type Oddity } from "./oddities.ts";
export type {
  RawBody,
  ReceivedRequest,
  ScriptedCall,
  ScriptedFailure,
  ScriptedReply,
  ScriptedUsage,
  ScriptedWire,
  Step,
} from "./script.ts";
export { type ServerOptions, startServer, type TestServer } from "./server.ts";
export type { Service } from "./services.ts";
export { prefixBreaks } from "./wires.ts";
