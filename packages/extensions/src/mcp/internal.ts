// For pi2's own packages. Any release may change it.
export { DeclaredServers, type IdleServer } from "./config/declared-servers.ts";
export { serversIn } from "./config/server-file.ts";
export type { Declaration } from "./config/spec.ts";
export { toolPrefix } from "./names.ts";
export { SEARCH_ABOVE, searchTool } from "./search.ts";
