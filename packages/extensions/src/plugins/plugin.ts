import type { Hooks, Tool } from "@pi2/agent-core";
import { isJsonObject } from "@pi2/ai";
import type { TObject } from "@sinclair/typebox";
import type {
  DeclaredPlugin,
  HookName,
  PluginApi,
  PluginCommand,
  PluginContext,
  PluginShortcut,
  PluginTool,
  Reply,
} from "./api.ts";
import { asHooks, type PluginHook } from "./as-hooks.ts";
import { asTool } from "./as-tool.ts";
import { evaluate, type PluginGlobals } from "./evaluate.ts";
import { type PluginUi, Runner, within } from "./runner.ts";
import * as shapes from "./shapes.ts";
import type { PluginSources } from "./sources.ts";
import { outsidePlugins } from "./stray-errors.ts";

/** What the program that loads a plugin provides to it. */
export interface PluginHost<Session> extends PluginUi<Session> {
  cwd: string;
  modules: PluginGlobals["modules"];
  /** The types of the events that `hear` will be given. */
  events: readonly string[];
  /** Throws if it is not a provider. Returns the function that takes it away again. */
  addProvider(provider: unknown): () => void;
  /** It has registered a tool after loading. */
  changed(): void;
}

type Answer = Promise<Exclude<Reply, string>>;
type Handler = (...args: unknown[]) => unknown;

const LOAD_MS = 10_000;
const CLOSE_MS = 2000;

/** A trusted plugin that is running, and all that it has registered. */
export class Plugin<Session> {
  readonly commands: (Omit<PluginCommand, "run"> & { run(argument: string): Answer })[] = [];
  readonly shortcuts: (Omit<PluginShortcut, "run"> & { run(): Answer })[] = [];
  readonly #tools: PluginTool<TObject, Session>[] = [];
  readonly #hooks: PluginHook<Session>[] = [];
  readonly #listeners = new Map<string, Handler[]>();
  readonly #removals: (() => void)[] = [];
  readonly #host: PluginHost<Session>;
  readonly #runner: Runner<Session>;
  #state: "loading" | "loaded" | "ended" = "loading";
  /** For the commands that are running. */
  #commands = new AbortController();

  /** Runs its code. If that fails, the error names it, and nothing that it registered remains. */
  static async load<Session>(name: string, sources: PluginSources, host: PluginHost<Session>) {
    const runner = new Runner(name, sources, host);
    const plugin = new Plugin(runner, host);
    const start = async () => {
      const exported = await evaluate(sources, { modules: host.modules, console: runner.newConsole() });
      await (typeof exported === "function" ? exported(plugin.#api) : declare(exported, plugin.#api));
    };
    await runner
      .named("to load", () => within(LOAD_MS, start()))
      .catch((error) => {
        plugin.#end();
        throw error;
      });
    plugin.#state = "loaded";
    return plugin;
  }

  private constructor(runner: Runner<Session>, host: PluginHost<Session>) {
    this.#runner = runner;
    this.#host = host;
  }

  tools(cwd: string): Tool[] {
    return this.#tools.map((tool) => asTool(tool, this.#runner, cwd));
  }

  hooks(cwd: string): Hooks[] {
    return this.#hooks.map((hook) => asHooks(hook, this.#runner, cwd));
  }

  open(): void {
    void this.#tell("open");
  }

  hear(event: { type: string }): void {
    if (this.#listeners.has(event.type)) void this.#tell(event.type, structuredClone(event));
  }

  interrupt(): void {
    const running = this.#commands;
    this.#commands = new AbortController();
    this.#runner.run(() => running.abort());
  }

  async close(): Promise<void> {
    await within(CLOSE_MS, this.#tell("close")).catch((error) => this.#runner.complain("in close", error));
    this.#end();
  }

  #end(): void {
    this.#state = "ended";
    for (const remove of this.#removals.splice(0).reverse()) remove();
    this.#runner.end();
  }

  #tell(name: string, ...subject: unknown[]): Promise<unknown> {
    const told = (this.#listeners.get(name) ?? []).map(async (handler) => {
      try {
        await this.#runner.run(() => handler(...subject, this.#runner.context(this.#host.cwd)));
      } catch (error) {
        this.#runner.complain(`in ${name}`, error);
      }
    });
    return Promise.all(told);
  }

  #answer(place: string, work: (context: PluginContext<Session>) => unknown): Answer {
    const { signal } = this.#commands;
    const context = this.#runner.context(this.#host.cwd, signal);
    return this.#runner.named(`in ${place}`, async () => {
      const reply = (await this.#runner.interruptibly(signal, () => work(context))) ?? {};
      if (typeof reply === "string") return { text: reply };
      shapes.requireExactly("Its answer", reply, shapes.REPLY);
      return reply;
    });
  }

  /** An agent has its hooks from the start, and a session its providers. */
  #requireLoading(what: string): void {
    if (this.#state !== "loading") throw new Error(`${what} can be registered only while the plugin loads.`);
  }

  readonly #api: PluginApi<Session> = {
    registerTool: (tool) => {
      shapes.requireShape("A tool", tool as unknown, shapes.TOOL);
      this.#tools.push(tool as unknown as PluginTool<TObject, Session>);
      if (this.#state === "loaded") outsidePlugins(this.#host.changed);
    },
    registerCommand: (command) => {
      shapes.requireShape("A command", command as unknown, shapes.COMMAND);
      const name = command.name.replace(/^\//, "").toLowerCase();
      const run = (argument: string) => this.#answer(`/${name}`, (context) => command.run(argument, context));
      this.commands.push({ name, help: command.help, argument: command.argument, run });
    },
    registerShortcut: (shortcut) => {
      shapes.requireShape("A shortcut", shortcut as unknown, shapes.SHORTCUT);
      const key = normalKey(shortcut.key);
      this.shortcuts.push({
        key,
        help: shortcut.help,
        run: () => this.#answer(key, (context) => shortcut.run(context)),
      });
    },
    registerProvider: (provider) => {
      this.#requireLoading("A provider");
      this.#removals.push(this.#host.addProvider(provider));
    },
    on: (name: string, given: unknown) => {
      shapes.requireShape(name, { handler: given }, shapes.HANDLER);
      const handler = given as Handler;
      if (Object.hasOwn(shapes.ANSWERS, name)) {
        this.#requireLoading("A hook");
        this.#hooks.push({ name: name as HookName, handler });
        return;
      }
      const heard = ["open", "close", ...this.#host.events];
      if (!heard.includes(name)) {
        const hooks = Object.keys(shapes.ANSWERS).join(", ");
        throw new Error(`There is no "${name}". The hooks are: ${hooks}. The events are: ${heard.join(", ")}.`);
      }
      this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), handler]);
    },
  };
}

function declare<Session>(exported: unknown, api: PluginApi<Session>): void {
  if (!isJsonObject(exported) || Object.keys(exported).length === 0) {
    throw new Error(
      "Its default export must be a function, or come from definePlugin. If it is not a plugin, start its name with _.",
    );
  }
  shapes.requireExactly("Its default export", exported, shapes.DECLARATION);
  const { tools = [], commands = [], shortcuts = [], providers = [] } = exported as DeclaredPlugin;
  for (const tool of tools) api.registerTool(tool);
  for (const command of commands) api.registerCommand(command);
  for (const shortcut of shortcuts) api.registerShortcut(shortcut);
  for (const provider of providers) api.registerProvider(provider);
  const on = api.on as (name: string, handler: unknown) => void;
  for (const [name, handler] of Object.entries(exported.hooks ?? {})) if (handler) on(name, handler);
}

const MODIFIERS = ["ctrl", "alt", "shift"];
const SPELLINGS = new Map(Object.entries({ control: "ctrl", meta: "alt", option: "alt", opt: "alt", return: "enter" }));
const NAMED = /^(.|f\d\d?|enter|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right)$/u;

/** `Shift-Control-X` as `ctrl+shift+x`. Throws for a key that a terminal cannot send, or that is needed for typing. */
export function normalKey(given: string): string {
  const words = given
    .trim()
    .toLowerCase()
    .split(/(?<=\w)\s*[+-]\s*(?=\S)/)
    .map((word) => SPELLINGS.get(word) ?? word);
  const key = words.pop() ?? "";
  const held = words.includes("ctrl") || words.includes("alt") || /^f\d/.test(key);
  if (held && NAMED.test(key) && words.every((word) => MODIFIERS.includes(word)))
    return [...MODIFIERS.filter((modifier) => words.includes(modifier)), key].join("+");
  throw new Error(`The shortcut "${given}" must be a key with ctrl or alt, such as ctrl+t, or a function key.`);
}
