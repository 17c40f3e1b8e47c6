import { UsageError } from "@pi2/sdk";
import { checkServers } from "@pi2/sdk/internal/manage";
import type { Errand, Report } from "./errands.ts";
import { EXIT } from "./exit-codes.ts";

export async function listServers({ argument, setup, flags, output }: Errand): Promise<Report> {
  if (argument.toLowerCase() !== "list")
    throw new UsageError("Usage: pi2 mcp list. Servers are added under mcpServers in the config.");
  const { servers, text } = await checkServers(await setup(), {
    trustProject: flags["trust-project"],
    notify: (message) => output.note(message, "yellow"),
  });
  const unwell = servers.some(({ state }) => state === "failed" || state === "starting");
  return { text, data: servers, code: unwell ? EXIT.failed : EXIT.done };
}
