export type { ServeOptions, StdioServer } from "../stdio-server.ts";
export { type AcpOptions, serveAcp } from "./serve-acp.ts";
