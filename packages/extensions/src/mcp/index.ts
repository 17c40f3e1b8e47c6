export type { ProgramSpec, RemoteSpec, ServerHost, ServerSpec } from "./contract.ts";
export { toolPrefix } from "./names.ts";
export { SEARCH_ABOVE, searchTool } from "./search.ts";
export type { Health } from "./server.ts";
export { Servers } from "./servers.ts";
