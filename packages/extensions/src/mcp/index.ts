export type { ServerRow } from "./config/declared-servers.ts";
export type { LoginUser, OAuthSpec, ProgramSpec, RemoteSpec, ServerHost, ServerSpec, ServerUser } from "./contract.ts";
export type { Health } from "./server.ts";
export { Servers } from "./servers.ts";
