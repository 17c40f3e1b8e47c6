import { messageOf } from "@pi2/agent-core/internal";
import { stripEscapes } from "@pi2/tools";
import { addGrant, readGrants } from "../config/grants.ts";
import type { ExtensionHost } from "../runtime/extension.ts";

export interface PluginVersion {
  /** Its path. */
  plugin: string;
  hash: string;
}

/** Removes keys and escape sequences from a plugin's text or name before it is shown. */
export const plainText = ({ setup }: ExtensionHost, text: string) =>
  setup.redactor.withSecrets().redact(stripEscapes(text));

export function grantsOf({ setup }: ExtensionHost, plugin: string) {
  return readGrants(setup.places, () => {}).filter((grant) => grant.plugin === plugin);
}

export function remember(host: ExtensionHost, grant: PluginVersion & { capability?: string }): void {
  try {
    addGrant(host.setup.places, grant);
  } catch (error) {
    host.notify(`That answer holds only until pi2 exits: ${messageOf(error)}.`);
  }
}

/**
 * A plugin's version, with the packages that it imports from the workspace. A yes that named none, as release 0.1 stored
 * it, is for the packages as they are first seen.
 */
export function withPackages(host: ExtensionHost, own: PluginVersion, packages: string): PluginVersion {
  if (!packages) return own;
  const version = { ...own, hash: `${own.hash}+${packages}` };
  const known = grantsOf(host, own.plugin).flatMap(({ hash = "" }) => (hash.startsWith(own.hash) ? hash : []));
  if (known.length > 0 && known.every((hash) => hash === own.hash)) remember(host, version);
  return version;
}

/** Whether this very version may run. `risk` says what it could then do. A refusal is also a notice. */
export async function isTrusted(host: ExtensionHost, version: PluginVersion, risk: string): Promise<boolean> {
  if (host.options.trustPlugins) return true;
  const trusted = grantsOf(host, version.plugin).flatMap(({ hash, capability }) => (capability ? [] : hash));
  if (trusted.includes(version.hash)) return true;
  const state = `The plugin ${version.plugin} ${trusted.length > 0 ? "has changed since you trusted it" : "is not trusted yet"}`;
  if (await host.options.prompter?.confirm?.(plainText(host, `${state}. ${risk} Trust it?`))) {
    remember(host, version);
    return true;
  }
  const remedy = "Read it, then trust it in a terminal or pass --trust-plugins.";
  host.notify(plainText(host, `${state}, so it was not loaded. ${remedy}`));
  return false;
}
