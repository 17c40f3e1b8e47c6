// What a conversation that works in a checkout has of the session's servers.
import type { Hooks } from "@pi2/agent-core";
import type { Json } from "@pi2/ai";
import type { DeclaredServers } from "@pi2/extensions/internal/mcp";
import type { Servers } from "@pi2/extensions/mcp";
import { isWithin } from "@pi2/tools/internal";
import type { Runtime } from "../runtime/runtime.ts";

export class CheckoutServers {
  readonly #declared: DeclaredServers;
  /** The user's own files. */
  readonly #project: string;
  readonly #own = new Map<Runtime, { servers: Servers; started: Promise<void> }>();

  constructor(declared: DeclaredServers, project: string) {
    this.#declared = declared;
    this.#project = project;
  }

  /** Resolves to the sets of servers that a request of `runtime` should wait for. */
  async start(runtime: Runtime): Promise<Servers[]> {
    const { root } = runtime.setup.places;
    if (root !== this.#project && !this.#own.has(runtime)) this.#own.set(runtime, this.#declared.startIn(root));
    const own = this.#own.get(runtime);
    await own?.started;
    return [this.#declared.servers, ...(own ? [own.servers] : [])];
  }

  /** A server of its own takes the place of the session's, also while it starts or if it fails. */
  of(runtime: Runtime): Pick<Servers, "tools" | "health"> {
    const shared = this.#declared.servers;
    const own = this.#own.get(runtime)?.servers;
    if (!own) return shared;
    const replaced = (name: string) => own.health.find((server) => server.name === name);
    const theirs = new Set(shared.health.flatMap(({ name, tools }) => (replaced(name) ? tools : [])));
    return {
      tools: [...shared.tools.filter(({ name }) => !theirs.has(name)), ...own.tools],
      health: shared.health.map((server) => replaced(server.name) ?? server),
    };
  }

  /** Many servers take any path that a call names, and the sandbox does not hide the original from them. */
  hooks(runtime: Runtime): Hooks[] {
    const { root } = runtime.setup.places;
    if (root === this.#project) return [];
    const isOriginal = (value: Json | undefined): boolean =>
      typeof value === "string"
        ? value.startsWith("/") && !value.includes("\n") && isWithin(this.#project, value) && !isWithin(root, value)
        : typeof value === "object" && value !== null && Object.values(value).some(isOriginal);
    const beforeToolCall: Hooks["beforeToolCall"] = ({ name, input }) =>
      this.of(runtime).health.some(({ tools }) => tools.includes(name)) && isOriginal(input)
        ? { block: `${this.#project} is the user's own copy of the project. Name the file in yours, ${root}.` }
        : undefined;
    return [{ name: "MCP in a checkout", beforeToolCall }];
  }

  /** Ends the servers of `runtime`, or of all. */
  async close(runtime?: Runtime): Promise<void> {
    const closing = [...this.#own].filter(([one]) => !runtime || one === runtime);
    await Promise.all(closing.map(([, { servers, started }]) => started.then(() => servers.close())));
    for (const [one] of closing) this.#own.delete(one);
  }

  kill(): void {
    for (const { servers } of this.#own.values()) servers.kill();
  }
}
