import type { DeclaredServers } from "@pi2/extensions/internal/mcp";
import type { LoginUser, ServerRow } from "@pi2/extensions/mcp";
import type { Setup } from "../setup/setup.ts";

/** Each server has its own timeout. This one is for a list of tools that never stops changing. */
const SETTLE_MS = 120_000;

export interface McpOptions {
  trustProject?: boolean;
  notify(message: string): void;
}

/** Starts every server, waits until each is ready or has failed, and stops them again. */
export async function checkMcpServers(
  setup: Setup,
  options: McpOptions,
): Promise<{ servers: ServerRow[]; text: string }> {
  const { serversText } = await import("../mcp/servers.ts");
  const notices: string[] = [];
  return withServers(setup, { ...options, notify: (message) => notices.push(message) }, undefined, async (declared) => {
    await declared.servers.settle(SETTLE_MS);
    const servers = declared.rows;
    // The table says the rest.
    for (const notice of notices)
      if (!servers.some(({ problem }) => problem && notice.includes(problem))) options.notify(notice);
    return { servers, text: serversText(servers) };
  });
}

/** Resolves to what happened, in words. No other server is started. */
export async function loginToMcpServer(setup: Setup, name: string, options: McpOptions & LoginUser): Promise<string> {
  return withServers(setup, quiet(options), name, (declared) => declared.login(name, options));
}

export async function logoutOfMcpServer(setup: Setup, name: string, options: McpOptions): Promise<string> {
  return withServers(setup, quiet(options), name, (declared) => declared.logout(name));
}

/** Drops the notice that the server did not start: the sign-in will fix that, or report it itself. */
function quiet({ trustProject, notify }: McpOptions): McpOptions {
  return { trustProject, notify: (message) => message.startsWith("The MCP server ") || notify(message) };
}

async function withServers<Result>(
  setup: Setup,
  options: McpOptions,
  only: string | undefined,
  work: (declared: DeclaredServers) => Promise<Result>,
): Promise<Result> {
  const declared = (await import("../mcp/servers.ts")).declaredServers(setup, options);
  try {
    await declared.load(only);
    return await work(declared);
  } finally {
    await declared.servers.close();
  }
}
