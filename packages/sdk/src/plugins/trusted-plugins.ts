import { basename, dirname, join, relative } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { Plugin, type PluginSources, packagesHash, readSources } from "@pi2/extensions/internal/plugins";
import { isWithin } from "@pi2/tools/internal";
import type { Session } from "../commands/session-interface.ts";
import { projectPlaces } from "../config/places.ts";
import type { CommandResult, Extension, ExtensionHost } from "../runtime/extension.ts";
import type { PluginSession } from "./define-plugin.ts";
import { type PluginFile, readPluginText, trustedPluginFiles } from "./plugin-files.ts";
import { MODULES, PluginHosts } from "./plugin-host.ts";
import { grantsOf, isTrusted, plainText, withPackages } from "./plugin-trust.ts";

interface Running {
  hash: string;
  plugin: Plugin<PluginSession>;
}

const MAX_NAMED = 8;
const REMEDY = "Mend it and trust it again, or start its name with _ to turn it off.";

/** The plugins that run in pi2's own process. */
export async function trustedPlugins(
  host: ExtensionHost,
  files: PluginFile[],
  session: () => Session | undefined,
): Promise<Extension> {
  const hosts = new PluginHosts(host);
  // Not in the cache, which commands may be allowed to write.
  const compiledFolder = join(host.setup.places.data, "compiled-plugins");
  const tell = (message: string) => void host.notify(plainText(host, message));
  const isInWorkspace = (path: string) =>
    projectPlaces(host.setup.places).workspace.some((root) => isWithin(root, path));
  let running = new Map<string, Running>();
  let missing: string[] = [];
  const all = () => [...running.values()].map(({ plugin }) => plugin);

  /** One that has not changed keeps running, with whatever it holds. */
  async function start(path: string, old?: Running): Promise<Running | undefined> {
    const sources = await readSources(path, { readText: readPluginText, compiledFolder }).catch((error) =>
      tell(`The plugin ${basename(path)} failed to load: ${messageOf(error)}`),
    );
    if (old && old.hash === sources?.hash) return old;
    running.delete(path);
    await old?.plugin.close();
    if (!sources) return undefined;
    const packages = host.options.trustPlugins ? "" : packagesHash(sources, Object.keys(MODULES), isInWorkspace);
    const version = withPackages(host, { plugin: path, hash: sources.hash }, packages);
    if (!(await isTrusted(host, version, riskOf(sources)))) return undefined;
    const plugin = await Plugin.load(basename(path), sources, hosts.for(path)).catch((error) => tell(messageOf(error)));
    return plugin && { hash: sources.hash, plugin };
  }

  async function load(files: PluginFile[]): Promise<void> {
    const before = all();
    const next = new Map<string, Running>();
    missing = [];
    for (const [path, { plugin }] of running) if (!files.some((file) => file.path === path)) await plugin.close();
    for (const { path } of files) {
      const started = await start(path, running.get(path));
      if (started) next.set(path, started);
      // Any plugin that has run may be a guard, through its hooks or through a tool that it replaces.
      else if (host.options.trustPlugins || grantsOf(host, path).length > 0)
        missing.push(
          plainText(host, `The plugin ${path} is not loaded, so nothing that it guards is guarded. ${REMEDY}`),
        );
    }
    running = next;
    for (const plugin of all()) if (hosts.session && !before.includes(plugin)) plugin.open();
  }

  async function shown(answer: Promise<CommandResult>): Promise<CommandResult> {
    const { text, prompt } = await answer.catch((error) => {
      throw new Error(plainText(host, messageOf(error)));
    });
    return { text: text && plainText(host, text), prompt };
  }

  await load(files);
  return {
    tools: ({ setup }) => all().flatMap((plugin) => plugin.tools(setup.places.cwd)),
    hooks: ({ setup }) => all().flatMap((plugin) => plugin.hooks(setup.places.cwd)),
    missingGuards: () => missing,
    commands: () =>
      all().flatMap(({ commands }) => commands.map((each) => ({ ...each, run: (text) => shown(each.run(text)) }))),
    shortcuts: () =>
      all().flatMap(({ shortcuts }) => shortcuts.map((each) => ({ ...each, run: () => shown(each.run()) }))),
    opened() {
      hosts.session = session();
      host.on((event) => {
        for (const { plugin } of hosts.emitted.has(event) ? [] : running.values()) plugin.hear(event);
      });
      for (const plugin of all()) plugin.open();
    },
    interrupt() {
      for (const plugin of all()) plugin.interrupt();
    },
    async reload() {
      await load(trustedPluginFiles(host));
      host.changed();
    },
    async dispose() {
      const closing = all();
      running.clear();
      await Promise.all(closing.map((plugin) => plugin.close()));
    },
  };
}

function riskOf({ entry, files }: PluginSources): string {
  const names = [...files.keys()].slice(1).map((path) => relative(dirname(entry), path));
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  const imports = names.length > 0 ? `It imports ${names.slice(0, MAX_NAMED).join(", ")}${more}. ` : "";
  return `${imports}It can do all that you can on this machine, and read your keys.`;
}
