export type { ConformanceCase } from "./conformance/case.ts";
export { MODEL_CASES } from "./conformance/model-cases.ts";
export { FAILURES, type KnownFailure } from "./failures.ts";
export { ODDITIES, type Oddity } from "./oddities.ts";
export { prefixBreaks } from "./prefix-breaks.ts";
export type { Call, Failure, ModelRequest, Reply, ReplyUsage, Step, WireName } from "./script.ts";
export { type ServerOptions, startServer, type TestServer } from "./server.ts";
export type { Service } from "./services.ts";
