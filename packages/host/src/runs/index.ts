// An entry of its own, so that a session without a run does not load it.
export type { AttachRequest, RunState, RunStatus } from "./protocol.ts";
export { isUnderWay, type RunInfo } from "./record.ts";
export type { RunHost } from "./run-host.ts";
export { Runs } from "./runs.ts";
export type { RunTransport } from "./socket.ts";
