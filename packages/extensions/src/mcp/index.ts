export type { ProgramSpec, RemoteSpec, ServerHost, ServerSpec } from "./contract.ts";
export type { Health } from "./server.ts";
export { Servers } from "./servers.ts";
