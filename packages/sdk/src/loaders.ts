// Decides which extensions a session has. This runs at every start, so each is imported only if it is configured.
import { existsSync } from "node:fs";
import { recallTool } from "@pi2/agent-core";
import { webFetchTool } from "@pi2/extensions/web-fetch";
import type { Session } from "./commands/session-interface.ts";
import { isMcpTool, projectServerFile, userServerFiles } from "./config/mcp-files.ts";
import { claudeSettingsFiles, projectPlaces } from "./config/places.ts";
import { sandboxedPluginFiles, trustedPluginFiles } from "./plugins/plugin-files.ts";
import type { Loader } from "./runtime/extension.ts";
import { sessionFolder } from "./session/project-sessions.ts";
import { agents, otherAgentsFiles, prompts, ruleFiles, skills } from "./skills/loaders.ts";

/**
 * Of two tools, commands or shortcuts with one name, the later wins, so a sandboxed plugin replaces nothing.
 * `session` is what trusted plugins are given, once it is open.
 */
export function loaders(session: () => Session | undefined = () => undefined): Loader[] {
  const plugins: Loader = async (host) => {
    const files = trustedPluginFiles(host);
    if (files.length === 0) return undefined;
    const { trustedPlugins } = await import("./plugins/trusted-plugins.ts");
    return trustedPlugins(host, files, session);
  };
  return [
    sandboxedPlugins,
    ownCheckout,
    sendFile,
    webFetch,
    recall,
    afterEdit,
    ruleFiles,
    skills,
    prompts,
    agents,
    otherAgentsFiles,
    mcp,
    plugins,
    shellHooks,
    traces,
  ];
}

const sandboxedPlugins: Loader = async (host) => {
  const files = sandboxedPluginFiles(host);
  return files.length === 0 ? undefined : (await import("./plugins/sandboxed-tools.ts")).sandboxedTools(host, files);
};

const ownCheckout: Loader = async ({ setup }) =>
  setup.ownCheckout && (await import("./runtime/apart.ts")).dependenciesOnFirstUse(setup, setup.ownCheckout);

const sendFile: Loader = async ({ options: { sendFile: send } }) => {
  if (!send) return undefined;
  const { sendFileTool } = await import("./runtime/send-file.ts");
  return { tools: (runtime) => [sendFileTool(runtime, send)] };
};

/** A resumed session may have chosen it, which is not known yet, so only the tool's description is loaded here. */
const webFetch: Loader = ({ setup, options: { prompter, unattended, interactive = true } }) => {
  const tool = webFetchTool(setup.env);
  const canBeApproved = prompter?.permission !== undefined && interactive && !unattended;
  return {
    tools: ({ router: { choices }, setup: { config } }) =>
      ((choices.tools ?? config.tools)?.some((name) => name.trim().toLowerCase() === tool.name) ?? canBeApproved)
        ? [tool]
        : [],
  };
};

const recall: Loader = ({ setup, options }) => {
  if (!setup.config.memory?.recall || options.privateFolder !== undefined) return undefined;
  return {
    tools: (runtime) => [
      recallTool({
        async search(query, options) {
          const { sessionRetriever } = await import("@pi2/session/recall");
          const except = (runtime.checkout?.owner ?? runtime).conversation.journal.id;
          return sessionRetriever(sessionFolder(setup), setup.places.root, { except }).search(query, options);
        },
      }),
    ],
  };
};

const afterEdit: Loader = async ({ setup }) => {
  if (!setup.config.afterEdit) return undefined;
  const { afterEditHook } = await import("./runtime/after-edit.ts");
  return { hooks: (runtime) => [afterEditHook(runtime)] };
};

/** After the plugins, so that a guard sees a call as they have left it. */
const shellHooks: Loader = async (host) => {
  const { places, config } = host.setup;
  const find = () => claudeSettingsFiles(projectPlaces(places));
  const { hooks, losesGuards } = config.projectFile ?? {};
  if (!config.hooks && !hooks && !losesGuards && find().length === 0) return undefined;
  return (await import("./hooks/extension.ts")).shellHooks(host, find);
};

const mcp: Loader = async (host) => {
  const { setup, options } = host;
  if (options.tools && !options.tools.some(isMcpTool)) return undefined;
  const named = Object.keys({ ...setup.config.mcpServers, ...options.mcpServers }).length > 0;
  const found = named || [...userServerFiles(setup.places), projectServerFile(setup.places)].some(existsSync);
  return found ? (await import("./mcp/extension.ts")).mcpExtension(host) : undefined;
};

const traces: Loader = async (host) =>
  (host.options.trace ?? host.setup.config.trace?.enabled)
    ? (await import("./traces/tracer.ts")).tracer(host)
    : undefined;
