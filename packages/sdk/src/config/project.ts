import { messageOf, repairValue } from "@pi2/agent-core/internal";
import { isJsonObject } from "@pi2/ai";
import { readText } from "@pi2/ai/internal";
import type { LoadedConfig, Trust } from "./load.ts";
import type { Environment, Places } from "./places.ts";
import { trusts } from "./project-trust.ts";
import { parseConfig } from "./read.ts";
import { Config } from "./schema.ts";
import { parseYaml } from "./yaml.ts";

/**
 * Lays a project's config over the user's. It could switch off every question or send keys elsewhere, so until the
 * user has trusted this very text, only its deny rules count.
 */
export async function withProjectConfig(
  user: LoadedConfig,
  file: string,
  places: Places,
  env: Environment,
  trust: Trust,
): Promise<LoadedConfig> {
  const text = readText(file);
  const risk = "It can allow commands, and send your code and keys elsewhere.";
  let losesGuards = false;
  const onLapse = () => {
    losesGuards = /pre.?tool.?use|prompt.?submit/i.test(text);
  };
  if (!(await trusts({ file, text, risk, otherwise: "only its deny rules apply", onLapse }, places, trust))) {
    const deny = [...(user.permissions?.deny ?? []), ...denyRules(file, text, trust.notify)];
    return {
      ...user,
      projectFile: { path: file, trusted: false, losesGuards },
      permissions: { ...user.permissions, deny },
    };
  }
  // Its hooks add to the user's, and run under other terms.
  const { hooks, ...project } = await parseConfig(file, text, places.root, places, env);
  return { ...merge(user, project), projectFile: { path: file, trusted: true, hooks } };
}

function denyRules(file: string, text: string, notify: Trust["notify"]): string[] {
  try {
    const config = repairValue(Config, parseYaml(file, text));
    const deny = isJsonObject(config) && isJsonObject(config.permissions) ? config.permissions.deny : undefined;
    return [deny ?? []].flat().map(String);
  } catch (error) {
    notify(`${messageOf(error)} None of it applies.`);
    return [];
  }
}

function merge(user: LoadedConfig, project: LoadedConfig): LoadedConfig {
  // The user's model names belong to the user's provider.
  const moved = project.provider !== undefined && project.provider.toLowerCase() !== user.provider?.toLowerCase();
  const under = moved ? { ...user, model: undefined, auto: undefined, escalate: undefined } : user;
  const both = (kind: "allow" | "deny") => [
    ...(user.permissions?.[kind] ?? []),
    ...(project.permissions?.[kind] ?? []),
  ];
  return {
    ...deepMerge(under, project),
    file: user.file,
    // Whole, or a project's address would be sent the user's headers.
    mcpServers: { ...user.mcpServers, ...project.mcpServers },
    permissions: { allow: both("allow"), deny: both("deny") },
    unusable: new Map([...user.unusable, ...project.unusable]),
  };
}

/** Sections are merged key by key; a list or a value replaces the other. */
function deepMerge<Value>(under: Value, over: Value): Value {
  if (!isJsonObject(under) || !isJsonObject(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [key, deepMerge(under[key], value)]);
  return { ...under, ...Object.fromEntries(merged) };
}
