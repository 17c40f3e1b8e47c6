import type { Agent, Hooks, Listener, Tool } from "@pi2/agent-core";
import type { SessionEvent } from "../session/events.ts";
import type { SessionOptions } from "../session/options.ts";
import type { Setup } from "../setup/setup.ts";
import type { Runtime } from "./runtime.ts";

/** What a skill, a plugin or a server adds to a session. Each checkout of a goal calls it with its own runtime. */
export interface Extension {
  /** One that has the name of a built-in tool replaces it. */
  tools?(runtime: Runtime): readonly Tool[];
  /** Called once for each lead agent. The calls of its sub-agents pass through these too. */
  hooks?(runtime: Runtime): readonly Hooks[];
  /** Called once for each sub-agent and summariser. */
  childHooks?(runtime: Runtime): readonly Hooks[];
  /** Called with each new agent, including those whose events the session does not forward. */
  watch?(agent: Agent, runtime: Runtime, parentCall?: ParentCall): void;
  /** A paragraph for the system prompt. */
  system?(runtime: Runtime): string | undefined;
  /** Sees what the user has typed before it is stored or sent, and rejects to refuse it. */
  admitPrompt?(text: string, runtime: Runtime): Promise<void> | undefined;
  /** A sentence on each guard of the user's that it could not load, and on how to mend that. */
  missingGuards?(): readonly string[];
  commands?(): readonly AddedCommand[];
  shortcuts?(): readonly Shortcut[];
  /** Called once, when it is loaded and the session is open. */
  opened?(): void;
  /** Reads its files again. */
  reload?(): Promise<void>;
  /** The user has aborted, or the session is closing and waits for the commands that are running. */
  interrupt?(): void;
  /** A goal has finished with the checkout in which `runtime` worked. */
  leaveCheckout?(runtime: Runtime): Promise<void>;
  dispose?(): Promise<void>;
  /** Ends its processes at once. */
  kill?(): void;
}

/** A child agent's parent. A sub-agent has the id of the call that started it, and a summariser has none. */
export interface ParentCall {
  parent: Agent;
  callId?: string;
}

/** What a command leaves for the front end to do: show `text`, and send `prompt` as if the user had typed it. */
export interface CommandResult {
  text?: string;
  prompt?: string;
}

export interface AddedCommand {
  /** In lower case, without the slash. */
  name: string;
  help: string;
  /** How its argument is written. */
  argument?: string;
  /** Set on each further name of one command. */
  aliasOf?: string;
  /** Any other command that has this name comes first, pi2's own too. */
  isFallback?: boolean;
  /** It only fills its argument into a text, so it is safe in any mode. */
  isPrompt?: boolean;
  run(argument: string, runtime: Runtime): CommandResult | Promise<CommandResult>;
}

export interface Shortcut {
  /** Such as `ctrl+t` or `alt+shift+x`: in lower case, with the modifiers in the order ctrl, alt, shift. */
  key: string;
  help: string;
  run(runtime: Runtime): CommandResult | Promise<CommandResult>;
}

export interface ExtensionHost {
  setup: Setup;
  options: SessionOptions;
  emit(event: SessionEvent): void;
  /** Listens to every event of the session. Returns the function that stops listening. */
  on(listener: Listener<SessionEvent>): () => void;
  notify(message: string): void;
  /** Call it when `tools` or `system` would answer otherwise. It takes effect at the next request. */
  changed(): void;
}

/** Runs at every start, so it imports nothing large until it has found something to load. */
export type Loader = (host: ExtensionHost) => Extension | undefined | Promise<Extension | undefined>;
