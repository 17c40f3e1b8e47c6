import type { Errand, Report } from "./errands.ts";

export async function listServers(_: Errand): Promise<Report> {
  throw new Error("MCP servers cannot be listed yet.");
}
