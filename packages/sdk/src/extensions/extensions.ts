import type { Agent, Hooks, Tool } from "@pi2/agent-core";
import type { Runtime } from "../runtime.ts";
import type { Session } from "../session.ts";
import { afterEdit } from "./after-edit.ts";
import type { AddedCommand, Extension, ExtensionHost, Loader, ParentCall, Shortcut } from "./extension.ts";
import { mcp } from "./mcp.ts";
import { plugins } from "./plugins.ts";
import { prompts } from "./prompts.ts";
import { recall } from "./recall.ts";
import { sandboxedPlugins } from "./sandboxed-plugins.ts";
import { skills } from "./skills.ts";
import { traces } from "./traces.ts";
import { webFetch } from "./web-fetch.ts";

/** Of two tools, commands or shortcuts with one name, the later wins. So a sandboxed plugin replaces nothing. */
const LOADERS: Loader[] = [sandboxedPlugins, webFetch, recall, afterEdit, skills, prompts, mcp, plugins, traces];

/** All that extends one session. */
export class Extensions {
  /** Each runtime that is open listens here. */
  readonly listeners = new Set<() => void>();
  readonly #loaded = new Map<Loader, Extension>();
  readonly #host: ExtensionHost;
  #session?: Session;

  constructor(host: Omit<ExtensionHost, "changed">) {
    this.#host = { ...host, changed: () => this.#changed() };
  }

  /** Also to reload, when it finds what has been added since. One at a time, since each may ask the user. */
  async load(): Promise<void> {
    for (const loader of LOADERS) {
      await this.#loaded.get(loader)?.reload?.();
      const extension = this.#loaded.has(loader) ? undefined : await loader(this.#host);
      if (extension) this.#loaded.set(loader, extension);
      if (this.#session) extension?.opened?.(this.#session);
    }
  }

  opened(session: Session): void {
    this.#session = session;
    for (const each of this.#all) each.opened?.(session);
  }

  /** What `loader` has loaded, for the commands that belong to it. */
  of<Loaded extends Extension>(loader: (host: ExtensionHost) => Promise<Loaded | undefined>): Loaded | undefined {
    return this.#loaded.get(loader) as Loaded | undefined;
  }

  tools(runtime: Runtime): Tool[] {
    return lastOfEach(
      this.#all.flatMap((each) => each.tools?.(runtime) ?? []),
      "name",
    );
  }

  hooks(runtime: Runtime): Hooks[] {
    return this.#all.flatMap((each) => each.hooks?.(runtime) ?? []);
  }

  childHooks(runtime: Runtime): Hooks[] {
    return this.#all.flatMap((each) => each.childHooks?.(runtime) ?? []);
  }

  watch(agent: Agent, runtime: Runtime, parentCall?: ParentCall): void {
    for (const each of this.#all) each.watch?.(agent, runtime, parentCall);
  }

  system(runtime: Runtime): string[] {
    return this.#all.flatMap((each) => each.system?.(runtime) || []);
  }

  commands(): AddedCommand[] {
    return lastOfEach(
      this.#all.flatMap((each) => each.commands?.() ?? []),
      "name",
    );
  }

  shortcuts(): Shortcut[] {
    return lastOfEach(
      this.#all.flatMap((each) => each.shortcuts?.() ?? []),
      "key",
    );
  }

  interrupt(): void {
    for (const each of this.#all) each.interrupt?.();
  }

  async dispose(): Promise<void> {
    await Promise.allSettled(this.#all.map((each) => each.dispose?.()));
  }

  kill(): void {
    for (const each of this.#all) each.kill?.();
  }

  get #all(): Extension[] {
    return LOADERS.flatMap((loader) => this.#loaded.get(loader) ?? []);
  }

  #changed(): void {
    for (const listener of this.listeners) listener();
  }
}

function lastOfEach<Item>(items: Item[], key: keyof Item): Item[] {
  return [...new Map(items.map((item) => [item[key], item])).values()];
}
