// Sub-agents that the user has defined, as a choice in `spawn_agent`.
import { type Policy, type Route, type Tool, type ToolContext, Type } from "@pi2/agent-core";
import { oneLine, oneOf } from "@pi2/ai/text";
import { type AgentDefinition, loadAgents } from "@pi2/extensions/internal/skills";
import { nameOnce } from "../config/not-used.ts";
import { foldersDownTo } from "../config/places.ts";
import { spawnTool } from "../runtime/assembly.ts";
import type { Extension, ExtensionHost } from "../runtime/extension.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { hasTool, lacking, limitsOf } from "./agent-limits.ts";
import { usualFolders } from "./folders.ts";
import { readFolders } from "./read-folders.ts";

/** Every request carries the list, so with many agents each description is cut. */
const MAX_LIST_CHARS = 16_000;
const CLAUDE_FAMILY = /^(haiku|sonnet|opus|fable)(\[1m\])?$/i;
/** Claude Code's own agents, which its command packs ask for by name. */
const GENERAL = /^(general(-purpose)?|explore|plan)?$/i;

export async function agentSet(host: ExtensionHost): Promise<Extension> {
  const load = () =>
    readFolders(host, usualFolders("agents", host), async (folders, options) =>
      (await loadAgents(folders, options)).map((agent) => ({ ...agent, unused: [...agent.unused, ...lacking(agent)] })),
    );
  let agents = await load();
  return {
    tools: (runtime) => (agents.length > 0 ? [choosingTool(runtime, agents)] : []),
    async reload() {
      agents = await load();
      host.changed();
    },
  };
}

function choosingTool(runtime: Runtime, all: AgentDefinition[]): Tool {
  const isDenied = (name: string) => runtime.setup.config.claudeRules?.denyAgents.includes(name.toLowerCase());
  const agents = all.filter(({ name }) => !isDenied(name));
  const plain = spawnTool(runtime);
  const room = Math.max(40, Math.floor(MAX_LIST_CHARS / agents.length));
  const list = agents.map(({ name, description }) => `- ${name}: ${oneLine(description, room)}`);
  const names = agents.map(({ name }) => name);

  function chosen(given: unknown): AgentDefinition | undefined {
    const wanted = String(given ?? "").trim();
    if (isDenied(wanted)) throw new Error(`The user's settings deny the agent ${wanted}.`);
    if (GENERAL.test(wanted) && !names.some((name) => name.toLowerCase() === wanted.toLowerCase())) return undefined;
    return agents[names.indexOf(oneOf("agent", wanted, names))];
  }

  return {
    ...plain,
    description: [`${plain.description} Set agent if one of these fits the task:`, ...list].join("\n"),
    parameters: Type.Object({ ...plain.parameters.properties, agent: Type.Optional(Type.String()) }),
    async execute({ agent: name, ...input }, context) {
      const agent = chosen(name);
      if (!agent) return plain.execute(input, context);
      const limited = within(await limitsOf(agent, runtime.setup.places), context);
      const skills = agent.skills.length > 0 && `First read these skills: ${agent.skills.join(", ")}.`;
      const role = `You are now the agent ${agent.name}.\n\n${agent.body}`;
      return spawnTool(runtime, {
        ...(await routeOf(agent, runtime)),
        // After the parent's, so that it keeps the project's instructions and the cached prefix.
        system: [runtime.conversation.agent.setup.system, runtime.setup.redactor.redact(role), skills]
          .filter(Boolean)
          .join("\n\n"),
        keeps: (tool) => hasTool(agent, tool),
      }).execute({ ...input, read_only: input.read_only || agent.readOnly }, limited);
    },
  };
}

/** The same context, whose calls must also pass `limit`. */
function within(limit: Policy, context: ToolContext): ToolContext {
  const both = (other: Policy | undefined): Policy => ({
    async check(call, signal) {
      const verdict = await limit.check(call, signal);
      return verdict.allowed && other ? other.check(call, signal) : verdict;
    },
  });
  return {
    ...context,
    callTool: (tool, input, options) => context.callTool(tool, input, { ...options, within: both(options?.within) }),
  };
}

/** Nothing if the agent is to have its parent's model. */
async function routeOf({ model, path }: AgentDefinition, runtime: Runtime): Promise<Route | undefined> {
  if (!model) return undefined;
  const { router, setup, bus } = runtime;
  const passOver = (why: string) => {
    const notify = (message: string) => bus.emit({ type: "notice", message });
    nameOnce(setup.places, notify, `the model ${model} in ${path}, since ${why}. The agent has the session's`);
    return undefined;
  };
  const route = router.plan.route(model);
  if (route.substitute) {
    // A cloned repository must not choose where code is sent.
    const { home, config } = setup.places;
    const isUsers = [`${home}/.claude`, config].some((folder) => foldersDownTo(folder, path).length > 0);
    return isUsers ? router.open(route) : passOver("a project cannot name another provider");
  }
  const { servedModels } = await import("../manage/models.ts");
  const served = (await servedModels(runtime).catch(() => [])).map((row) => row.model);
  const [, family] = CLAUDE_FAMILY.exec(model.toLowerCase()) ?? [];
  const id = family ? newestOf(family, served) : served.length === 0 || served.includes(model) ? model : undefined;
  return id ? router.open(router.plan.route(id)) : passOver("this provider does not list it");
}

function newestOf(family: string, ids: string[]): string | undefined {
  // By version alone, which is before the family in claude-3-5-haiku and after it in claude-haiku-4-5-20251001.
  const version = (id: string) => /\d{1,2}([.-]\d{1,2})?(?!\d)/.exec(id.replace(/.*claude/, ""))?.[0].replace("-", ".");
  return ids
    .filter((id) => id.includes("claude") && id.includes(family))
    .sort((a, b) => Number(version(b) ?? 0) - Number(version(a) ?? 0) || a.length - b.length)[0];
}
