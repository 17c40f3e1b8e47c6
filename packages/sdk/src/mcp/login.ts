// `pi2 mcp login` and `/mcp login`, and their opposites.
import { messageOf } from "@pi2/agent-core/internal";
import { didYouMean, UsageError } from "@pi2/ai/text";
import type { LoginUser } from "@pi2/extensions/mcp";
import type { Setup } from "../setup/setup.ts";
import type { Roster } from "./roster.ts";

/** Resolves to what happened, in words. */
export async function loginToServer(
  roster: Roster,
  { keyring }: Setup,
  name: string,
  user: LoginUser,
): Promise<string> {
  requireServer(roster, name);
  const health = await roster.servers.login(name, user).catch((error: unknown) => {
    if (!user.signal?.aborted) throw new Error(`Not signed in to the MCP server "${name}": ${messageOf(error)}.`);
  });
  if (!health) return "The sign-in was interrupted.";
  const { state, tools, problem } = health;
  const stored = `Signed in to the MCP server "${name}"; that is stored in ${keyring.where}.`;
  if (state !== "ready") throw new Error(`${stored} But it did not start: ${problem}`);
  return `${stored} It has ${tools.length} tool${tools.length === 1 ? "" : "s"}.`;
}

export async function logoutOfServer(roster: Roster, { keyring }: Setup, name: string): Promise<string> {
  requireServer(roster, name);
  const outcome = await roster.servers.logout(name);
  if (outcome === "absent") throw new UsageError(`No sign-in is stored for the MCP server "${name}".`);
  const rest =
    outcome === "revoked" ? "revoked it" : "could not revoke it, which you may be able to do in your account";
  return `Removed the sign-in to the MCP server "${name}" from ${keyring.where}, and ${rest}.`;
}

function requireServer({ rows, servers, names }: Roster, name: string): void {
  if (servers.health.some((server) => server.name === name)) return;
  const idle = rows.find((row) => row.name === name);
  if (idle?.state === "failed") throw new UsageError(`The MCP server "${name}" is declared wrongly: ${idle.problem}`);
  if (idle)
    throw new UsageError(`The MCP server "${name}" is ${idle.state}${idle.problem ? `: ${idle.problem}` : ""}.`);
  throw new UsageError(`There is no MCP server "${name}".${didYouMean(name, names) || " See: pi2 mcp list"}`);
}
