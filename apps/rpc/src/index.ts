export { serveRpc } from "./serve-rpc.ts";
export type { ServeOptions, StdioServer } from "./stdio-server.ts";
