import { messageOf } from "@pi2/agent-core/internal";
import type { ContentPart } from "@pi2/ai";
import { UsageError } from "@pi2/ai/text";
import type { Runtime } from "../runtime/runtime.ts";

/** A file as the model would get it by reading it: bounded, redacted, and only if the policy lets it. */
export async function attach(runtime: Runtime, path: string): Promise<ContentPart[]> {
  const { toolbox, router } = runtime;
  const { agent } = runtime.conversation;
  const { signal } = runtime.lock;
  const autoRoutes = Object.values(router.plan.auto ?? {}).map((route) => router.open(route));
  const reader = toolbox.tools.find(({ name }) => name === "read_file");
  try {
    if (!reader) throw new Error("there is no tool to read it with.");
    const input = { path };
    const call = { id: "attachment", name: reader.name, input, effects: (await reader.effects?.(input)) ?? [] };
    const verdict = await toolbox.policy.check(call, signal);
    if (!verdict.allowed) throw new Error(verdict.reason);
    const output = await reader.execute(input, {
      callId: call.id,
      signal,
      // Auto mode has yet to pick the model, and picks one that can see.
      model: { ...agent.state.model, images: [agent.setup, ...autoRoutes].some(({ model }) => model.info.images) },
      progress() {},
      callTool: () => Promise.reject(new Error("An attachment calls no tools.")),
    });
    const content = typeof output === "string" ? output : output.content;
    const parts: ContentPart[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
    return parts.map((part) =>
      part.type === "text"
        ? { ...part, text: `<attached path=${JSON.stringify(path)}>\n${part.text}\n</attached>` }
        : part,
    );
  } catch (error) {
    throw new UsageError(`${path} cannot be attached: ${messageOf(error)}`);
  }
}
