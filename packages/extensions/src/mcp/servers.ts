import { isDeepStrictEqual } from "node:util";
import type { Tool } from "@pi2/agent-core";
import { untilAborted } from "@pi2/ai";
import type { LoginUser, ServerHost, ServerSpec } from "./contract.ts";
import { type Health, Server } from "./server.ts";

/** The MCP servers of one session. They start side by side, and nothing waits for them unless it asks to. */
export class Servers {
  readonly #host: ServerHost;
  /** Those that a wait has given up on. */
  readonly #slow = new Set<Server>();
  readonly #leaving = new Set<Server>();
  #servers: Server[] = [];

  constructor(host: ServerHost) {
    const missing = (["clean", "notify", "changed"] as const).find((name) => typeof host[name] !== "function");
    if (missing) throw new TypeError(`The host of MCP servers needs the function ${missing}.`);
    this.#host = host;
  }

  /** In an order that depends only on their names. */
  get tools(): Tool[] {
    return this.#servers.flatMap(({ tools }) => tools);
  }

  get health(): Health[] {
    return this.#servers.map(({ health }) => health);
  }

  /** What the servers say about using their tools, by server. */
  get instructions(): [server: string, text: string][] {
    return this.#servers.flatMap(({ spec, instructions, tools }) =>
      instructions && tools.length > 0 ? [[spec.name, instructions]] : [],
    );
  }

  /** @internal The servers that `settle` would wait for. */
  get awaited(): string[] {
    return this.#awaited.map(({ spec }) => spec.name);
  }

  /** Makes these the servers. One that is unchanged and has not failed goes on running. */
  async use(specs: readonly ServerSpec[]): Promise<void> {
    const kept = this.#servers.filter(
      ({ spec, health }) =>
        ["starting", "ready"].includes(health.state) && specs.some((wanted) => isDeepStrictEqual(wanted, spec)),
    );
    for (const server of this.#servers) if (!kept.includes(server)) this.#leaving.add(server);
    this.#servers = kept;
    // A server's successor may need its port or its lock.
    await Promise.all([...this.#leaving].map((server) => server.close()));
    this.#leaving.clear();
    this.#servers = specs
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .map((spec) => kept.find((server) => server.spec.name === spec.name) ?? new Server(spec, this.#host));
    this.#host.changed();
  }

  /**
   * Waits until no server is starting or listing its tools. After `patienceMs` it resolves to the names of those that
   * still are, and later waits pass them over until they have caught up.
   */
  async settle(patienceMs?: number, signal?: AbortSignal): Promise<string[]> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<"late">((resolve) => {
      if (patienceMs !== undefined) timer = setTimeout(resolve, patienceMs, "late");
    });
    try {
      // A list may change again while it is fetched.
      for (let waiting = this.#awaited; waiting.length > 0; waiting = this.#awaited) {
        const done = Promise.all(waiting.map(({ busy }) => busy));
        if ((await untilAborted(Promise.race([late, done]), signal)) === "late") break;
      }
    } finally {
      clearTimeout(timer);
    }
    const names = this.awaited;
    for (const server of this.#awaited) this.#slow.add(server);
    return names;
  }

  /** Signs in to a remote server, keeps that in the host's keyring, and starts the server again. */
  async login(name: string, user: LoginUser): Promise<Health> {
    const server = this.#named(name);
    await server.login(user);
    return server.health;
  }

  /** Forgets a server's sign-in, and has it revoked if that can be done. */
  async logout(name: string): Promise<"absent" | "forgotten" | "revoked"> {
    return this.#named(name).logout();
  }

  /** Ends every server with all that it started, and waits for that. */
  close(): Promise<void> {
    return this.use([]);
  }

  /** Sends SIGKILL at once, for an `exit` handler, which cannot wait. */
  kill(): void {
    for (const server of [...this.#servers, ...this.#leaving]) server.kill();
  }

  #named(name: string): Server {
    const server = this.#servers.find(({ spec }) => spec.name === name);
    if (!server) throw new Error(`There is no MCP server "${name}".`);
    return server;
  }

  get #awaited(): Server[] {
    for (const server of this.#slow) if (!server.busy) this.#slow.delete(server);
    return this.#servers.filter((server) => server.busy && !this.#slow.has(server));
  }
}
