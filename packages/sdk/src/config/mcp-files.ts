import { join } from "node:path";
import type { Places } from "./places.ts";

export const userServerFiles = ({ config }: Places) =>
  ["mcp_servers.yaml", "mcp_servers.yml"].map((name) => join(config, name));

export const projectServerFile = ({ root, original = root }: Places) => join(original, ".mcp.json");

/** A server's tools are known only once it has started, so their names cannot be checked at the start. */
export const isMcpTool = (tool: string) => tool.startsWith("mcp__") || tool === "mcp_search";
