export { type Server, startServer } from "./server.ts";
export type { ServerOptions } from "./settings.ts";
