import { model } from "@pi2/ai";
import { serve } from "#test-support";
import { Agent, defineTool, Type } from "../src/index.ts";

export const tool = (name, execute = () => "ok", more = {}) =>
  defineTool({
    name,
    description: name,
    parameters: Type.Object({ value: Type.Optional(Type.String()) }),
    execute,
    ...more,
  });

export const reads = { effects: () => [{ kind: "read", path: "/" }] };

export async function setUp(script, { wire = "chat", id = "mock", server: serverOptions, ...given } = {}) {
  const { contextWindow, ...options } = { contextWindow: 100_000, ...given };
  const server = await serve(script, serverOptions);
  const entries = [];
  const events = [];
  const chosen = model({ name: "test", wire, baseUrl: server.origin }, { model: id, contextWindow });
  const agent = new Agent({ model: chosen, journal: { append: (entry) => void entries.push(entry) }, ...options });
  agent.on((event) => events.push(event));
  return {
    agent,
    server,
    entries,
    events,
    of: (type) => events.filter((event) => event.type === type),
    /** The results that the model got, in order. */
    results: () => agent.state.messages.filter(({ role }) => role === "tool").map(({ content }) => content[0].text),
    lastSent: () => server.requests.at(-1).body.messages.at(-1).content,
  };
}

export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
