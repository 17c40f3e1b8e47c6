import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { table, UsageError } from "@pi2/ai/text";
import { toolPrefix } from "@pi2/extensions/internal/mcp";
import { type Health, type ServerHost, type ServerSpec, Servers } from "@pi2/extensions/mcp";
import { stripEscapes } from "@pi2/tools";
import { withoutKeys } from "../setup/secrets.ts";
import type { Setup } from "../setup/setup.ts";
import { secretsOf } from "./secrets.ts";
import { findDeclarations, type Idle, type SourceOptions } from "./sources.ts";
import { specOf } from "./spec.ts";

/** The bundle of the pi2 command defines it. */
declare const PI2_VERSION: string | undefined;

export type ServerRow = Pick<Health, "name" | "tools" | "problem" | "protocol"> & {
  state: Health["state"] | Idle["state"];
  transport?: Health["transport"];
  signed_in?: boolean;
};

type SessionPorts = Partial<Pick<ServerHost, "changed" | "user">>;

/** Every server that the user has declared, running or not. One that is wrong keeps no other from starting. */
export class Roster {
  readonly servers: Servers;
  /** Of all that are declared and trusted. */
  names: string[] = [];
  readonly #setup: Setup;
  readonly #options: SourceOptions;
  #idle: Idle[] = [];

  constructor(setup: Setup, options: SourceOptions, { changed = () => {}, user = {} }: SessionPorts = {}) {
    const { places, redactor } = setup;
    const clean = (text: string) => redactor.withSecrets().redact(stripEscapes(text));
    const notify = (message: string) => options.notify(clean(message));
    this.#setup = setup;
    this.#options = { ...options, notify };
    this.servers = new Servers({
      clean,
      notify,
      changed,
      user,
      keyring: setup.keyring,
      client: { name: "pi2", version: typeof PI2_VERSION === "string" ? PI2_VERSION : "embedded" },
      get env() {
        return withoutKeys(setup);
      },
      // Named by its content, so that equal results stay equal for the repeat guard.
      saveResult: (text) =>
        saved(
          join(places.cache, "output", `${createHash("sha256").update(text).digest("hex").slice(0, 13)}.log`),
          text,
        ),
      saveLog: (server, text) => saved(join(places.data, "logs", `mcp-${toolPrefix(server).slice(5, -2)}.log`), text),
    });
  }

  get rows(): ServerRow[] {
    return [
      ...this.servers.health.map(({ prefix: _, signedIn, ...health }) => ({ ...health, signed_in: signedIn })),
      ...this.#idle.map((idle) => ({ ...idle, tools: [] })),
    ];
  }

  /** Reads the declarations, and starts what is new, has changed or has failed. It does not wait for them. */
  async load(only?: string): Promise<void> {
    const { notify } = this.#options;
    const { declarations, idle } = await findDeclarations(this.#setup, this.#options);
    const specs = new Map<string, ServerSpec>();
    for (const declaration of declarations) {
      const { name } = declaration;
      try {
        const spec = await specOf(declaration, this.#setup, notify);
        const twin = specs.get(toolPrefix(name));
        if (spec && twin) throw new UsageError(`its tools would be named as those of "${twin.name}". Rename it.`);
        if (spec) specs.set(toolPrefix(name), spec);
        else idle.push({ name, state: "disabled" });
      } catch (error) {
        idle.push({ name, state: "failed", problem: messageOf(error) });
        notify(`The MCP server "${name}" did not start: ${messageOf(error)}`);
      }
    }
    for (const [name, secret] of [...specs.values()].flatMap(secretsOf)) this.#setup.redactor.add(name, secret);
    this.#idle = idle;
    this.names = declarations.map(({ name }) => name);
    const wanted = [...specs.values()].filter(({ name }) => only === undefined || name === only);
    if (this.#options.startServers !== false) await this.servers.use(wanted);
  }
}

/** A table, and under it each server's problem or tools. */
export function serversText(rows: ServerRow[]): string {
  if (rows.length === 0) return "There are no MCP servers. Add one under mcpServers in the config.";
  const cells = rows.map(({ name, state, transport = "-", tools, signed_in }) => [
    stripEscapes(name),
    signed_in && state === "ready" ? "ready, signed in" : state,
    transport,
    String(tools.length),
  ]);
  const details = rows.flatMap(({ name, problem, tools }) =>
    problem ? `${name}: ${problem}` : tools.length > 0 ? [[`${name}:`, ...tools].join("\n  ")] : [],
  );
  return stripEscapes([table([["SERVER", "STATE", "TRANSPORT", "TOOLS"], ...cells]), ...details].join("\n\n"));
}

function saved(file: string, text: string): string | undefined {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, text, { mode: 0o600 });
    return file;
  } catch {
    // A full disk costs the file, not the call.
    return undefined;
  }
}
