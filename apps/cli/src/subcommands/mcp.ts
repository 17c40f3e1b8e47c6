import { UsageError } from "@pi2/sdk";
import { checkMcpServers, loginToMcpServer, logoutOfMcpServer } from "@pi2/sdk/manage";
import { visit } from "../browser.ts";
import { EXIT } from "../exit-codes.ts";
import type { SubcommandContext, SubcommandResult } from "./run.ts";

const USAGE = "Usage: pi2 mcp list, pi2 mcp login NAME, or pi2 mcp logout NAME.";

export async function manageServers({
  argument,
  secondArgument: name,
  setup,
  flags,
  output,
}: SubcommandContext): Promise<SubcommandResult> {
  const action = argument.toLowerCase() || "list";
  const options = { trustProject: flags["trust-project"], notify: (message: string) => output.note(message, "yellow") };
  if (action === "login" && name) {
    const user = { visit: (url: string) => output.note(visit(url, undefined)) };
    return { text: await loginToMcpServer(await setup(), name, { ...options, ...user }) };
  }
  if (action === "logout" && name) return { text: await logoutOfMcpServer(await setup(), name, options) };
  if (action !== "list" || name) throw new UsageError(`${USAGE} Servers are added under mcpServers in the config.`);
  const { servers, text } = await checkMcpServers(await setup(), options);
  const unwell = servers.some(({ state }) => ["failed", "starting", "needs-login"].includes(state));
  return { text, data: servers, code: unwell ? EXIT.failed : EXIT.done };
}
