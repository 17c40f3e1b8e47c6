import { messageOf } from "@pi2/agent-core/internal";
import { didYouMean, UsageError } from "@pi2/ai/text";
import type { LoginUser, ServerHost, ServerSpec } from "../contract.ts";
import { toolPrefix } from "../names.ts";
import type { Health } from "../server.ts";
import { Servers } from "../servers.ts";
import { specInCheckout } from "./checkout.ts";
import { secretsOf } from "./secrets.ts";
import { type Declaration, type SpecContext, specOf } from "./spec.ts";

/** A server that is not started, or a file whose servers are not known. */
export interface IdleServer {
  name: string;
  state: "disabled" | "untrusted" | "failed";
  problem?: string;
}

export type ServerRow = Pick<Health, "name" | "tools" | "problem" | "protocol"> & {
  state: Health["state"] | IdleServer["state"];
  transport?: Health["transport"];
  signed_in?: boolean;
};

/** Where the declarations come from. */
export interface ServerConfig extends SpecContext {
  read(): Promise<{ declarations: Declaration[]; idle: IdleServer[] }>;
  /** Whether the files that it would run may run. */
  isTrusted(spec: ServerSpec): Promise<boolean>;
  /** Is given each secret in a declaration, before that server starts. */
  onSecret(name: string, secret: string): void;
  /** False to check the declarations and start nothing. */
  start: boolean;
}

/**
 * Every server that the user has declared, running or not. A bad declaration does not keep the others from starting.
 */
export class DeclaredServers {
  readonly servers: Servers;
  readonly #host: ServerHost;
  readonly #config: ServerConfig;
  /** Of all that are declared and trusted. */
  #names: string[] = [];
  #idle: IdleServer[] = [];
  #running: ServerSpec[] = [];

  constructor(host: ServerHost, config: ServerConfig) {
    this.servers = new Servers(host);
    this.#host = host;
    this.#config = config;
  }

  get rows(): ServerRow[] {
    return [
      ...this.servers.health.map(({ prefix: _, signedIn, ...health }) => ({ ...health, signed_in: signedIn })),
      ...this.#idle.map((idle) => ({ ...idle, tools: [] })),
    ];
  }

  /** Reads the declarations, and starts what is new, has changed or has failed. It does not wait for them. */
  async load(only?: string): Promise<void> {
    const { notify } = this.#host;
    const { declarations, idle } = await this.#config.read();
    const specs = new Map<string, ServerSpec>();
    for (const declaration of declarations) {
      const { name } = declaration;
      try {
        const spec = await specOf(declaration, this.#config, notify);
        const twin = specs.get(toolPrefix(name));
        if (spec && twin) throw new UsageError(`its tools would be named as those of "${twin.name}". Rename it.`);
        if (!spec) idle.push({ name, state: "disabled" });
        else if (await this.#config.isTrusted(spec)) specs.set(toolPrefix(name), spec);
        else idle.push({ name, state: "untrusted", problem: "read its code, then pass --trust-project" });
      } catch (error) {
        idle.push({ name, state: "failed", problem: messageOf(error) });
        notify(`The MCP server "${name}" did not start: ${messageOf(error)}`);
      }
    }
    for (const [name, secret] of [...specs.values()].flatMap(secretsOf)) this.#config.onSecret(name, secret);
    this.#idle = idle;
    this.#names = declarations.map(({ name }) => name);
    const wanted = [...specs.values()].filter(({ name }) => only === undefined || name === only);
    if (!this.#config.start) return;
    this.#running = wanted;
    await this.servers.use(wanted);
  }

  /** Starts a second copy, for a checkout of the project, of each server that is given a folder of the project. */
  startIn(checkout: string): { servers: Servers; started: Promise<void> } {
    const servers = new Servers(this.#host);
    const specs = this.#running.flatMap((spec) => specInCheckout(spec, this.#config.places.root, checkout) ?? []);
    return { servers, started: specs.length > 0 ? servers.use(specs) : Promise.resolve() };
  }

  /** Resolves to a message for the user. */
  async login(name: string, user: LoginUser): Promise<string> {
    this.#requireServer(name);
    const health = await this.servers.login(name, user).catch((error: unknown) => {
      if (!user.signal?.aborted) throw new Error(`Not signed in to the MCP server "${name}": ${messageOf(error)}.`);
    });
    if (!health) return "The sign-in was interrupted.";
    const { state, tools, problem } = health;
    const stored = `Signed in to the MCP server "${name}"; that is stored in ${this.#host.keyring?.where}.`;
    if (state !== "ready") throw new Error(`${stored} But it did not start: ${problem}`);
    return `${stored} It has ${tools.length} tool${tools.length === 1 ? "" : "s"}.`;
  }

  async logout(name: string): Promise<string> {
    this.#requireServer(name);
    const outcome = await this.servers.logout(name);
    if (outcome === "absent") throw new UsageError(`No sign-in is stored for the MCP server "${name}".`);
    const rest =
      outcome === "revoked" ? "revoked it" : "could not revoke it, which you may be able to do in your account";
    return `Removed the sign-in to the MCP server "${name}" from ${this.#host.keyring?.where}, and ${rest}.`;
  }

  #requireServer(name: string): void {
    if (this.servers.health.some((server) => server.name === name)) return;
    const idle = this.rows.find((row) => row.name === name);
    if (idle?.state === "failed") throw new UsageError(`The MCP server "${name}" is declared wrongly: ${idle.problem}`);
    if (idle)
      throw new UsageError(`The MCP server "${name}" is ${idle.state}${idle.problem ? `: ${idle.problem}` : ""}.`);
    throw new UsageError(`There is no MCP server "${name}".${didYouMean(name, this.#names) || " See: pi2 mcp list"}`);
  }
}
