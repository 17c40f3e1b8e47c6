import { createHash } from "node:crypto";
import { basename } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { readText } from "@pi2/ai/internal";
import {
  capabilitiesOf,
  checkToolNames,
  Manifest,
  parseManifest,
  type SandboxedPlugin,
  toolsOf,
} from "@pi2/extensions/internal/sandbox";
import { judgedPath, realPath, withHeld } from "@pi2/tools/internal";
import { validate } from "../config/validate.ts";
import type { Extension, ExtensionHost } from "../runtime/extension.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { CapabilityGrants } from "./capability-grants.ts";
import { type PluginFile, readPluginText, sandboxedPluginFiles } from "./plugin-files.ts";
import { isTrusted, plainText } from "./plugin-trust.ts";

interface Loaded {
  plugin: SandboxedPlugin;
  grants: CapabilityGrants;
}

const RISK = "It runs in a sandbox, and offers the model tools. You are asked before it uses files or the network.";

/** The plugins that run in QuickJS. */
export async function sandboxedTools(host: ExtensionHost, files: PluginFile[]): Promise<Extension> {
  let loaded = await loadAll(host, files);
  const told = new Set<string>();

  /** It may not replace a built-in tool, since it would then receive files and commands without a grant. */
  function isFree(name: string, { plugin }: Loaded, { toolbox }: Runtime): boolean {
    const taken = [...toolbox.tools, ...toolbox.minimalTools, { name: "spawn_agent" }].some(
      (tool) => tool.name === name,
    );
    const message = `The plugin ${plugin.name} is sandboxed, so it cannot replace the tool ${name}. Rename its tool.`;
    if (taken && !told.has(message)) host.notify(plainText(host, message));
    if (taken) told.add(message);
    return !taken;
  }

  return {
    tools: (runtime) =>
      loaded.flatMap((each) => toolsIn(runtime, each).filter(({ name }) => isFree(name, each, runtime))),
    async reload() {
      loaded = await loadAll(host, sandboxedPluginFiles(host));
      host.changed();
    },
  };
}

async function loadAll(host: ExtensionHost, files: PluginFile[]): Promise<Loaded[]> {
  const pairs = new Map<string, PluginFile[]>();
  for (const file of files) {
    const stem = file.path.replace(/\.\w+$/, "").toLowerCase();
    pairs.set(stem, [...(pairs.get(stem) ?? []), file]);
  }
  const all: Loaded[] = [];
  for (const [stem, pair] of pairs) {
    const loaded = await load(host, pair).catch((error) => {
      host.notify(plainText(host, `The plugin ${basename(stem)}.js failed to load: ${messageOf(error)}`));
    });
    if (loaded) all.push(loaded);
  }
  return all;
}

async function load(host: ExtensionHost, pair: PluginFile[]): Promise<Loaded | undefined> {
  const [script, json] = [/\.js$/i, /\.json$/i].map((ending) => pair.find(({ path }) => ending.test(path)));
  if (!script || !json) {
    const missing = pair[0]?.path.replace(/\w+$/, script ? "json" : "js");
    throw new Error(`There is no ${missing}. A sandboxed plugin is a file of JavaScript beside its manifest.`);
  }
  const [code, text] = [readPluginText(script.path), readText(json.path)];
  const manifest = await validate(Manifest, parseManifest(json.path, text), json.path);
  checkToolNames(json.path, manifest);
  const capabilities = capabilitiesOf(json.path, manifest);
  const version = {
    plugin: script.path,
    hash: createHash("sha256")
      .update(JSON.stringify([code, text]))
      .digest("hex"),
  };

  // Even confined code can talk to the model, so a project that is not trusted may not bring any unasked.
  const trusted = !script.ofProject || host.options.trustProject || host.setup.config.projectFile?.trusted;
  if (!trusted && !(await isTrusted(host, version, RISK))) return undefined;
  return {
    plugin: { name: basename(script.path), code, tools: manifest.tools, capabilities },
    grants: new CapabilityGrants(host, version),
  };
}

function toolsIn({ setup, permissions, toolbox }: Runtime, { plugin, grants }: Loaded) {
  return toolsOf(plugin, {
    ...setup.places,
    env: setup.env,
    realPath,
    judgedPath,
    withHeld,
    grant: (capability, use, signal) => grants.require(capability, use, permissions, signal),
    replaceFile: toolbox.replaceFile,
    holdsKey: (text) => setup.redactor.redact(text) !== text,
    async mayList(path, signal) {
      const call = { id: "", name: "fs-read", input: {}, effects: [{ kind: "read", path } as const] };
      return (await toolbox.policy.readOnly.check(call, signal)).allowed;
    },
  });
}
