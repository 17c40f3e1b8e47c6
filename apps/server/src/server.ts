import { once } from "node:events";
import { createServer, type Server as HttpServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { SessionPool } from "@pi2/host/pool";
import { Budget, createSession, type Mode, type SessionOptions, TokenBudget, UsageError } from "@pi2/sdk";
import { readSetup } from "@pi2/sdk/manage";
import { createApp } from "./app.ts";
import { whyNobodyAnswers } from "./requests.ts";
import { Hosts } from "./runs/hosts.ts";
import { isLoopback, readSettings, type ServerOptions, type Settings } from "./settings.ts";

export interface Server {
  /** Such as `http://127.0.0.1:8082`. */
  readonly url: string;
  /** The web chat. It holds the token if pi2 made that, and never one that the user chose. */
  readonly link: string;
  readonly mode: Mode;
  /** Takes no more requests, gives running turns `graceMs` to end, aborts the rest and closes every session. */
  close(graceMs?: number): Promise<void>;
  /** Ends the sessions' processes at once, for when there is no time to `close`. */
  kill(): void;
}

const GRACE_MS = 5000;
/** For the last events to reach a slow reader. */
const LINGER_MS = 1000;

export async function startServer(options: ServerOptions): Promise<Server> {
  const { session: given = {}, log = () => {} } = options;
  const setup = await readSetup(given, () => {});
  const settings = readSettings(options, setup);
  const tokens = given.maxTokensTotal;
  const shared: SessionOptions = {
    ...given,
    // One for all: a client could otherwise have a new one with each session_id.
    budget: typeof given.budget === "number" ? new Budget(given.budget) : given.budget,
    maxTokensTotal: typeof tokens === "number" ? new TokenBudget(tokens) : tokens,
    // So that it is masked, and kept from commands: with it the model could approve its own calls.
    env: { ...setup.env, ...(settings.token && { PI_AGENT_TOKEN: settings.token }) },
    // The operator trusts the project as it is at the start, not whatever is written there later.
    trustProject: false,
    unattended: false,
  };
  const mode = await rehearse({ ...shared, trustProject: given.trustProject }, log);
  // The modes below `auto` have no sandbox, so to step down would otherwise be a way out of it.
  const powers = { ...shared, mode, keepSandbox: mode === "auto" };
  const pool = await SessionPool.open({
    ...powers,
    ceiling: mode,
    declineUnattended: whyNobodyAnswers,
    idleMs: options.idleMs,
  });
  const chatFolders = [join(setup.places.config, "chat"), options.chatFolder];
  const hosts = new Hosts(pool, setup, powers);
  const closing = new AbortController();
  const app = createApp(settings, { pool, hosts, setup, powers, closing: closing.signal, chatFolders }, log);

  // The wires and plugins share this process, and need the real `Request` and `Response`.
  const http = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  // Longer than clients and proxies keep an idle connection, or its closing could race with their next request.
  http.keepAliveTimeout = 125_000;
  const url = await listen(http, settings);
  if (!isLoopback(settings.host))
    log(`Other machines can reach ${settings.host}, and HTTP is not encrypted. Put it behind TLS or a tunnel.`);

  return {
    url,
    link: `${url}/chat${settings.generated ? `#token=${settings.token}` : ""}`,
    mode,
    async close(graceMs = GRACE_MS) {
      const closed = new Promise((resolve) => http.close(resolve));
      await Promise.all([pool.close(graceMs), hosts.close()]);
      closing.abort();
      const sweep = setInterval(() => http.closeIdleConnections(), 10);
      const linger = setTimeout(() => http.closeAllConnections(), LINGER_MS);
      await closed;
      clearInterval(sweep);
      clearTimeout(linger);
    },
    kill: () => pool.kill(),
  };
}

/** Opens one session, so that a wrong flag or config fails now and not at the first request. Resolves to its mode. */
async function rehearse(options: SessionOptions, log: (message: string) => void): Promise<Mode> {
  const onEvent: SessionOptions["onEvent"] = (event) => event.type === "notice" && log(event.message);
  const session = await createSession({ ...options, noSession: true, startServers: false, onEvent });
  return (await session.execute({ type: "state" }).finally(() => session.close())).mode;
}

async function listen(http: HttpServer, { host, port }: Settings): Promise<string> {
  await once(http.listen({ host, port, backlog: 1024 }), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    if (code === "EADDRINUSE") throw new UsageError(`Port ${port} is in use. Choose another with --port; 0 takes any.`);
    throw new UsageError(`Cannot listen on ${host}, port ${port} (${code}). Choose others with --host and --port.`);
  });
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(http.address() as AddressInfo).port}`;
}
