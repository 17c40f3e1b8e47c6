import type { Agent, Hooks, Tool } from "@pi2/agent-core";
import type { AddedCommand, Extension, ExtensionHost, Loader, ParentCall, Shortcut } from "./extension.ts";
import type { Runtime } from "./runtime.ts";

/** The loaded extensions of one session, combined. */
export class Extensions {
  readonly #loaders: readonly Loader[];
  readonly #listeners = new Set<() => void>();
  readonly #loaded = new Map<Loader, Extension>();
  readonly #host: ExtensionHost;
  #opened = false;

  constructor(loaders: readonly Loader[], host: Omit<ExtensionHost, "changed">) {
    this.#loaders = loaders;
    this.#host = { ...host, changed: () => this.#changed() };
  }

  /** Called again, it reloads them and finds new ones. They load one at a time, since each may ask the user. */
  async load(): Promise<void> {
    for (const loader of this.#loaders) {
      await this.#loaded.get(loader)?.reload?.();
      const extension = this.#loaded.has(loader) ? undefined : await loader(this.#host);
      if (extension) this.#loaded.set(loader, extension);
      if (this.#opened) extension?.opened?.();
    }
  }

  /** Calls `listener` when the tools or the system prompt have changed. Returns the function that stops that. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  opened(): void {
    this.#opened = true;
    for (const each of this.#all) each.opened?.();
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
    const missing = this.#all.flatMap((each) => each.missingGuards?.() ?? []);
    const first: Hooks = {
      name: "missing guards",
      async beforeTurn(_, { signal }) {
        const reason = await (await import("./missing-guards.ts")).unlessWaived(runtime, missing, signal);
        return reason === undefined ? undefined : { stop: { outcome: "failed", reason } };
      },
    };
    return [...(missing.length > 0 ? [first] : []), ...this.#all.flatMap((each) => each.hooks?.(runtime) ?? [])];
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

  /** One promise for each extension that has something to check. */
  admitPrompt(text: string, runtime: Runtime): Promise<void>[] {
    return this.#all.flatMap((each) => each.admitPrompt?.(text, runtime) ?? []);
  }

  commands(): AddedCommand[] {
    const all = this.#all.flatMap((each) => each.commands?.() ?? []);
    const taken = new Set(all.flatMap(({ name, isFallback }) => (isFallback ? [] : name)));
    return lastOfEach(
      all.filter(({ name, isFallback }) => !isFallback || !taken.has(name)),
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

  async leaveCheckout(runtime: Runtime): Promise<void> {
    await Promise.allSettled(this.#all.map((each) => each.leaveCheckout?.(runtime)));
  }

  async dispose(): Promise<void> {
    await Promise.allSettled(this.#all.map((each) => each.dispose?.()));
  }

  kill(): void {
    for (const each of this.#all) each.kill?.();
  }

  get #all(): Extension[] {
    return this.#loaders.flatMap((loader) => this.#loaded.get(loader) ?? []);
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}

function lastOfEach<Item>(items: Item[], key: keyof Item): Item[] {
  return [...new Map(items.map((item) => [item[key], item])).values()];
}
