import type { LoginUser } from "@pi2/extensions/mcp";
import type { Roster, ServerRow } from "../mcp/roster.ts";
import type { Setup } from "../setup/setup.ts";

/** Each server has its own timeout. This one is for a list of tools that never stops changing. */
const PATIENCE_MS = 120_000;

interface Options {
  trustProject?: boolean;
  notify(message: string): void;
}

/** Starts every server, waits until each is ready or has failed, and stops them again. */
export async function checkServers(setup: Setup, options: Options): Promise<{ servers: ServerRow[]; text: string }> {
  const { serversText } = await import("../mcp/roster.ts");
  const notices: string[] = [];
  return withRoster(setup, { ...options, notify: (message) => notices.push(message) }, undefined, async (roster) => {
    await roster.servers.settle(PATIENCE_MS);
    const servers = roster.rows;
    // The table says the rest.
    for (const notice of notices)
      if (!servers.some(({ problem }) => problem && notice.includes(problem))) options.notify(notice);
    return { servers, text: serversText(servers) };
  });
}

/** Resolves to what happened, in words. No other server is started. */
export async function signInToServer(setup: Setup, name: string, options: Options & LoginUser): Promise<string> {
  const { loginToServer } = await import("../mcp/login.ts");
  return withRoster(setup, quiet(options), name, (roster) => loginToServer(roster, setup, name, options));
}

export async function signOutOfServer(setup: Setup, name: string, options: Options): Promise<string> {
  const { logoutOfServer } = await import("../mcp/login.ts");
  return withRoster(setup, quiet(options), name, (roster) => logoutOfServer(roster, setup, name));
}

/** That the server did not start is what the sign-in is about to mend, or will say itself. */
function quiet({ trustProject, notify }: Options): Options {
  return { trustProject, notify: (message) => message.startsWith("The MCP server ") || notify(message) };
}

async function withRoster<Result>(
  setup: Setup,
  options: Options,
  only: string | undefined,
  work: (roster: Roster) => Promise<Result>,
): Promise<Result> {
  const roster = new (await import("../mcp/roster.ts")).Roster(setup, options);
  try {
    await roster.load(only);
    return await work(roster);
  } finally {
    await roster.servers.close();
  }
}
