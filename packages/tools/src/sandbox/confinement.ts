// The only part of the sandbox that is loaded at start-up.
import type { Tool } from "@pi2/agent-core";
import type { JsonObject } from "@pi2/ai";
import type { ToolboxContext } from "../context.ts";
import type { SandboxState } from "../policy/assessment.ts";
import type { Sandbox } from "./sandbox.ts";
import type { Sandboxes } from "./sandboxes.ts";

/**
 * `full` has its own processes, loopback and `/tmp`. So has `git`, in which git may change `.pi2/`, and `hooks`, which
 * lasts for one command. `online` has the machine's network. `files` confines only file access.
 */
export type SandboxKind = "full" | "online" | "git" | "hooks" | "files";

/** What the policy grants a call beyond letting it run. */
export type Grant = { unconfined?: true; sandbox?: SandboxKind; packages?: true; paths?: Record<string, string> };

/** Whether every command is meant to run in the sandbox just now. */
export const confinesAll = ({ sandbox, allowed }: ToolboxContext) =>
  sandbox !== undefined && (sandbox.enabled() || (sandbox.confinesUnasked?.() === true && allowed.has("confined")));

/** The sandbox in which a call with this grant runs, if any. Nothing is loaded until one is wanted. */
export async function sandboxFor(toolbox: ToolboxContext, given: JsonObject = {}): Promise<Sandbox | undefined> {
  const grant = given as Grant;
  const leaves = grant.unconfined && !toolbox.sandbox?.neverLeft;
  const kind = leaves ? undefined : (grant.sandbox ?? (confinesAll(toolbox) ? "full" : undefined));
  const sandbox = kind && (await (await sandboxesOf(toolbox)).get(kind));
  if (!sandbox || kind === "files") toolbox.running.sandboxes?.beforeLeaving();
  return sandbox;
}

/** How commands would be confined just now. Nothing if they are not meant to be. */
export async function sandboxState(toolbox: ToolboxContext): Promise<SandboxState | undefined> {
  if (!confinesAll(toolbox) && !toolbox.sandbox?.confinesUnasked?.()) return undefined;
  return (await sandboxesOf(toolbox)).state(confinesAll(toolbox));
}

/** Wraps a tool so that a path in /tmp refers to the sandbox's /tmp. */
export function withOwnTmp(toolbox: ToolboxContext, tool: Tool): Tool {
  if (!("path" in tool.parameters.properties)) return tool;
  type Input = Parameters<Tool["execute"]>[0];
  const isConcerned = ({ path }: Input) => typeof path === "string" && path.startsWith("/tmp") && confinesAll(toolbox);
  const redirected = async () => (await import("./own-tmp.ts")).inOwnTmp(toolbox, await sandboxesOf(toolbox), tool);
  const { effects, preview } = tool;
  return {
    ...tool,
    effects:
      effects && ((input) => (isConcerned(input) ? redirected().then((one) => one.effects(input)) : effects(input))),
    preview: preview && (async (input) => (isConcerned(input) ? (await redirected()).preview(input) : preview(input))),
    execute: async (input, context) => (isConcerned(input) ? await redirected() : tool).execute(input, context),
  };
}

export async function sandboxesOf(toolbox: ToolboxContext): Promise<Sandboxes> {
  if (toolbox.running.sandboxes) return toolbox.running.sandboxes;
  const { Sandboxes } = await import("./sandboxes.ts");
  toolbox.running.sandboxes ??= new Sandboxes(toolbox, toolbox.sandbox ?? { enabled: () => false });
  return toolbox.running.sandboxes;
}
