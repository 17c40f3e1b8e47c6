import type { ServerRow } from "../extensions/mcp-roster.ts";
import type { Setup } from "../setup.ts";

/** Each server has its own timeout. This one is for a list of tools that never stops changing. */
const PATIENCE_MS = 120_000;

/** Starts every server, waits until each is ready or has failed, and stops them again. */
export async function checkServers(
  setup: Setup,
  options: { trustProject?: boolean; notify(message: string): void },
): Promise<{ servers: ServerRow[]; text: string }> {
  const { Roster, serversText } = await import("../extensions/mcp-roster.ts");
  const notices: string[] = [];
  const roster = new Roster(setup, { ...options, notify: (message) => notices.push(message) });
  try {
    await roster.load();
    await roster.servers.settle(PATIENCE_MS);
    const servers = roster.rows;
    // The table says the rest.
    for (const notice of notices)
      if (!servers.some(({ problem }) => problem && notice.includes(problem))) options.notify(notice);
    return { servers, text: serversText(servers) };
  } finally {
    await roster.servers.close();
  }
}
