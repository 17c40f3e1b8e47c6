import type { HookContext, Hooks } from "@pi2/agent-core";
import { didYouMean, UsageError } from "@pi2/ai/text";
import { SEARCH_ABOVE, searchTool } from "@pi2/extensions/internal/mcp";
import type { Health, Servers, ServerUser } from "@pi2/extensions/mcp";
import { projectPlaces } from "../config/places.ts";
import type { Extension, ExtensionHost } from "../runtime/extension.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { CheckoutServers } from "./checkouts.ts";
import { declaredServers, serversText } from "./servers.ts";

const START_WAIT_SECONDS = 5;

export async function mcpExtension({ setup, options, emit, notify, changed }: ExtensionHost): Promise<Extension> {
  const prompter = options.unattended ? undefined : options.prompter;
  const visit = (url: string) => emit({ type: "sign_in", url });
  const user: ServerUser = {
    select: prompter?.select?.bind(prompter),
    input: prompter?.input?.bind(prompter),
    visit,
  };
  const declared = declaredServers(setup, { ...options, notify }, { changed, user });
  const { servers } = declared;
  const checkouts = new CheckoutServers(declared, projectPlaces(setup.places).root);
  /** The tools that each conversation has been offered or has searched for. */
  const loaded = new WeakMap<Runtime, Set<string>>();
  const { allow = [], deny = [] } = setup.config.permissions ?? {};
  const unchecked = new Set([
    ...allow,
    ...deny,
    ...[options.allow, options.deny, options.tools].flatMap((list) => list ?? []),
  ]);
  await declared.load();

  function load(runtime: Runtime, names: string[]): void {
    const known = loaded.get(runtime);
    if (!known || names.every((name) => known.has(name))) return;
    for (const name of names) known.add(name);
    changed();
  }

  async function waitForServers(servers: Servers, { signal }: HookContext): Promise<void> {
    if (servers.awaited.length === 0) return;
    emit({ type: "status", key: "mcp", text: `Waiting for MCP: ${servers.awaited.join(", ")}` });
    const late = await servers
      .settle(START_WAIT_SECONDS * 1000, signal)
      .finally(() => emit({ type: "status", key: "mcp", text: "" }));
    for (const name of late)
      notify(`The MCP server "${name}" is not ready after ${START_WAIT_SECONDS} s. Going on without it until it is.`);
  }

  async function runCommand(argument: string, runtime: Runtime): Promise<string> {
    if (/^(list)?$/i.test(argument.trim())) return serversText(declared.rows);
    const [, action, name] = /^(login|logout)\s+(.+)$/is.exec(argument.trim()) ?? [];
    if (!action || !name) throw new UsageError("Usage: /mcp, /mcp login NAME, or /mcp logout NAME");
    // Either would cut off the calls that are running.
    if (runtime.lock.busy) throw new UsageError(`A turn is running. Wait for it or abort it before /mcp ${action}.`);
    return runtime.lock.hold(async () => {
      if (action.toLowerCase() === "logout") return declared.logout(name);
      return declared.login(name, { visit, signal: runtime.lock.signal });
    });
  }

  function hooks(runtime: Runtime): Hooks[] {
    loaded.set(runtime, new Set());
    const prepare = async (_: unknown, context: HookContext) => {
      for (const some of await checkouts.start(runtime)) await waitForServers(some, context);
      // The log holds the tools of the last request, so a resumed conversation gets its own back.
      load(runtime, context.conversation.settings.tools?.map(({ name }) => name) ?? []);
      for (const problem of misnamed(unchecked, servers.health)) notify(problem);
    };
    // A model that has guessed at an unlisted tool's input needs its schema.
    const afterToolResult: Hooks["afterToolResult"] = ({ call, output }) =>
      load(runtime, output.isError ? [call.name] : []);
    // Before the turn too, so that compaction measures the first request with its tools.
    return [{ name: "MCP", beforeTurn: prepare, beforeRequest: prepare, afterToolResult }, ...checkouts.hooks(runtime)];
  }

  return {
    hooks,
    tools(runtime) {
      const seen = checkouts.of(runtime);
      const { tools } = seen;
      // A list that was chosen for the session picks among them all.
      if (tools.length <= SEARCH_ABOVE || runtime.router.choices.tools) return tools;
      const offered = tools.map((tool) => ({ ...tool, unlisted: !loaded.get(runtime)?.has(tool.name) }));
      return [searchTool(seen, (names) => load(runtime, names)), ...offered];
    },
    system: () =>
      servers.instructions
        .map(([name, text]) => `The MCP server "${name}" says of its tools:\n${text.trim()}`)
        .join("\n\n"),
    commands: () => [
      {
        name: "mcp",
        argument: "login|logout NAME",
        help: "Show the MCP servers and their tools, or sign in to one",
        run: async (argument, runtime) => ({ text: await runCommand(argument, runtime) }),
      },
    ],
    reload: () => declared.load(),
    leaveCheckout: (runtime) => checkouts.close(runtime),
    async dispose() {
      await Promise.all([servers.close(), checkouts.close()]);
    },
    kill() {
      servers.kill();
      checkouts.kill();
    },
  };
}

/** A deny rule with a wrong name would protect nothing. Each name is judged once, when its server is ready. */
function misnamed(unchecked: Set<string>, health: Health[]): string[] {
  return [...unchecked].flatMap((name) => {
    const server = health.find(({ prefix, state }) => state === "ready" && name.startsWith(prefix));
    if (!server) return [];
    unchecked.delete(name);
    if (name.includes("*") || server.tools.includes(name)) return [];
    return `"${name}" names no tool of the MCP server "${server.name}".${didYouMean(name, server.tools)}`;
  });
}
