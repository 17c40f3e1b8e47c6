import { basename } from "node:path";
import type { Capability } from "@pi2/extensions/internal/sandbox";
import type { Permissions } from "../permissions/permissions.ts";
import type { ExtensionHost } from "../runtime/extension.ts";
import { grantsOf, type PluginVersion, plainText, remember } from "./plugin-trust.ts";

const VERBS = { "fs-read": "read", "fs-write": "write", net: "connect to" };

/** What the user has said to each capability of one version of a sandboxed plugin. Each is asked at its first use. */
export class CapabilityGrants {
  /** The reason for a refusal, or nothing for a grant. */
  readonly #answers = new Map<string, Promise<string | undefined>>();
  readonly #host: ExtensionHost;
  readonly #version: PluginVersion;

  constructor(host: ExtensionHost, version: PluginVersion) {
    this.#host = host;
    this.#version = version;
    for (const { hash, capability } of grantsOf(host, version.plugin))
      if (capability && hash === version.hash) this.#answers.set(capability, Promise.resolve(undefined));
  }

  /** Rejects unless it is granted. `use` is the path or address that is wanted now. */
  async require(capability: Capability, use: string, permissions: Permissions, signal: AbortSignal): Promise<void> {
    if (this.#host.options.trustPlugins) return;
    const text = `${capability.kind} ${capability.pattern}`;
    const answer = this.#answers.get(text) ?? this.#ask(capability, text, use, permissions, signal);
    this.#answers.set(text, answer);
    const refusal = await answer.catch((error) => {
      this.#answers.delete(text);
      throw error;
    });
    if (refusal) throw new Error(`The capability ${text} is not granted: ${refusal}`);
  }

  async #ask({ kind, pattern }: Capability, text: string, use: string, permissions: Permissions, signal: AbortSignal) {
    const host = this.#host;
    const name = basename(this.#version.plugin);
    const wish = plainText(host, `The sandboxed plugin ${name} wants to ${VERBS[kind]} ${pattern}`);
    const prompt = `${wish}, starting with ${plainText(host, use)}. A yes or a no holds for this session.`;
    const question = { prompt, tool: name, input: { [kind]: pattern }, rules: [text], fixed_rules: true };
    const answer = await permissions.ask(question, signal);
    // A question that was withdrawn has not been answered.
    signal.throwIfAborted();
    if (!answer) {
      host.notify(`${wish}, and there is nobody to ask. Answer "always" in a terminal, or pass --trust-plugins.`);
      return "there is nobody to ask.";
    }
    if (answer.decision === "always" && !host.options.remember) remember(host, { ...this.#version, capability: text });
    if (answer.decision === "yes" || answer.decision === "always") return undefined;
    return answer.decision === "no-reason" ? `the user refused it: ${answer.reason}` : "the user refused it.";
  }
}
