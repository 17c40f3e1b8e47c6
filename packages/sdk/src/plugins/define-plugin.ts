// The types of plugins, bound to this package's session and events. It loads nothing.
import type * as Generic from "@pi2/extensions/plugins";
import type { TObject } from "@sinclair/typebox";
import type { Session } from "../commands/session-interface.ts";
import type { HistoryEvent, OkEvent, SessionEvent, StateEvent } from "../session/events.ts";

/** Without the answers to commands, which go only to the command's caller. */
export type PluginEvent = Exclude<SessionEvent, StateEvent | HistoryEvent | OkEvent>;
/** Only whoever opened a session may end it. */
export type PluginSession = Pick<Session, "state" | "busy" | "file" | "execute">;

export type PluginApi = Generic.PluginApi<PluginSession, PluginEvent>;
export type PluginContext = Generic.PluginContext<PluginSession>;
type Declaration<Schemas extends TObject[]> = Generic.DeclaredPlugin<Schemas, PluginSession, PluginEvent>;
/** An interface, so that a plugin's own declarations can name it. */
export interface DeclaredPlugin extends Declaration<TObject[]> {}

/** Infers the input of each tool from its `parameters`. */
export function definePlugin<Schemas extends TObject[]>(plugin: Declaration<Schemas>): DeclaredPlugin {
  return plugin as DeclaredPlugin;
}
