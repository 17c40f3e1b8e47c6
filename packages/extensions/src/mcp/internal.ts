// For pi2's own packages. Any release may change it.
export { HANDSHAKE_REVISIONS, STATELESS_REVISION } from "./contract.ts";
export { toolPrefix } from "./names.ts";
export { SEARCH_ABOVE, searchTool } from "./search.ts";
