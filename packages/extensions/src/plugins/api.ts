// What a plugin is written against. `Session` and `Event` are those of the program that loads it.
import type {
  Advice,
  AgentEvent,
  HookContext,
  Hooks,
  Static,
  Tool,
  ToolContext,
  ToolOutput,
  ToolView,
} from "@pi2/agent-core";
import type { Message, Provider } from "@pi2/ai";
import type { TObject } from "@sinclair/typebox";

// biome-ignore lint/suspicious/noConfusingVoidType: a handler with nothing to say returns nothing.
type Maybe<Answer> = Answer | void | Promise<Answer | void>;

/** The last argument of every handler. */
export interface PluginContext<Session = unknown> {
  readonly session: Session;
  /** The working folder. For a goal's worker, that is its checkout. */
  readonly cwd: string;
  /** In a listener, aborted when the plugin is unloaded. Elsewhere, when the user aborts. */
  readonly signal: AbortSignal;
  notify(message: string): void;
  /** Resolves to nothing if the user declines, or nobody is there. */
  select<Option extends string>(question: string, options: readonly Option[]): Promise<Option | undefined>;
  /** False if nobody is there. */
  confirm(question: string): Promise<boolean>;
  /** Sets the plugin's line in the status area. No text removes it. */
  status(text?: string): void;
  /** Sets the plugin's panel above the input box. A string is a `body`, and nothing removes it. */
  panel(view?: ToolView | string): void;
}

export interface PluginTool<Schema extends TObject = TObject, Session = unknown>
  extends Pick<
    Tool<Schema>,
    "name" | "description" | "parameters" | "effects" | "runsAlone" | "preview" | "view" | "loggedDetails"
  > {
  execute(
    input: Static<Schema>,
    context: ToolContext & PluginContext<Session>,
  ): string | ToolOutput | Promise<string | ToolOutput>;
}

/** `text` is shown, and `prompt` is sent as if the user had typed it. A string is a `text`. */
export type Reply = string | { text?: string; prompt?: string };

export interface PluginCommand<Session = unknown> {
  /** Without the slash. */
  name: string;
  help: string;
  /** How its argument is written, such as `[BRANCH]`. */
  argument?: string;
  run(argument: string, context: PluginContext<Session>): Maybe<Reply>;
}

export interface PluginShortcut<Session = unknown> {
  /** Such as `ctrl+t`, `alt+shift+x` or `f5`. */
  key: string;
  help: string;
  run(context: PluginContext<Session>): Maybe<Reply>;
}

type CoreHooks = Required<
  Pick<Hooks, "beforeTurn" | "onRequestError" | "beforeToolCall" | "afterToolResult" | "afterStep" | "afterTurn">
> & {
  /** `messages` is a copy. To answer with other messages replaces the conversation's, from then on. */
  beforeRequest(request: { attempt: number; messages: Message[] }): Advice & { messages?: Message[] };
};

export type HookName = keyof CoreHooks;

type HookHandler<Name extends HookName, Session> = (
  subject: Parameters<CoreHooks[Name]>[0],
  context: HookContext & PluginContext<Session>,
) => Maybe<Awaited<ReturnType<CoreHooks[Name]>>>;
type Listener<Event, Session> = (event: Event, context: PluginContext<Session>) => unknown;
type Moment = "open" | "close";

export type PluginHandlers<Session = unknown, Event extends { type: string } = AgentEvent> = {
  [Name in HookName]?: HookHandler<Name, Session>;
} & { [Name in Event["type"]]?: Listener<Event & { type: Name }, Session> } & {
  [Name in Moment]?: (context: PluginContext<Session>) => unknown;
};

export interface PluginApi<Session = unknown, Event extends { type: string } = AgentEvent> {
  /** One that has the name of a built-in tool replaces it. */
  registerTool<Schema extends TObject>(tool: PluginTool<Schema, Session>): void;
  registerCommand(command: PluginCommand<Session>): void;
  registerShortcut(shortcut: PluginShortcut<Session>): void;
  registerProvider(provider: Provider): void;
  /** A hook is awaited, and its answer changes what happens. */
  on<Name extends HookName>(hook: Name, handler: HookHandler<Name, Session>): void;
  /** An event listener cannot change what happens. */
  on<Name extends Event["type"]>(event: Name, listener: Listener<Event & { type: Name }, Session>): void;
  /** When the plugin has loaded and the session is open, and before the plugin is unloaded. */
  on(moment: Moment, handler: (context: PluginContext<Session>) => unknown): void;
}

export interface DeclaredPlugin<
  Schemas extends TObject[] = TObject[],
  Session = unknown,
  Event extends { type: string } = AgentEvent,
> {
  tools?: { [Index in keyof Schemas]: PluginTool<Schemas[Index], Session> };
  commands?: PluginCommand<Session>[];
  shortcuts?: PluginShortcut<Session>[];
  providers?: Provider[];
  /** Whatever `api.on` takes. */
  hooks?: PluginHandlers<Session, Event>;
}
