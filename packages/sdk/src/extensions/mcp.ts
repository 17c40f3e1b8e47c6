import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Places } from "../places.ts";
import { isMcpTool, type Loader } from "./extension.ts";

export const userServerFiles = ({ config }: Places) =>
  ["mcp_servers.yaml", "mcp_servers.yml"].map((name) => join(config, name));

export const projectServerFile = ({ root }: Places) => join(root, ".mcp.json");

export const mcp: Loader = async (host) => {
  const { setup, options } = host;
  if (options.tools && !options.tools.some(isMcpTool)) return undefined;
  const named = Object.keys({ ...setup.config.mcpServers, ...options.mcpServers }).length > 0;
  const found = named || [...userServerFiles(setup.places), projectServerFile(setup.places)].some(existsSync);
  return found ? (await import("./mcp-extension.ts")).mcpExtension(host) : undefined;
};
