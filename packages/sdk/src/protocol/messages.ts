// What the RPC protocol adds to the command table and the event union.
import type { Answer, Command, CommandName } from "../commands/table.ts";
import type { SessionEvent } from "../session/events.ts";

export const PROTOCOL = 1;

export type RequestId = string | number;
export type RequestName = CommandName | "shutdown";

export type RpcRequest<Name extends RequestName = RequestName> = { id?: RequestId } & (Name extends CommandName
  ? Command<Name>
  : { type: Name });

export interface ReadyEvent {
  type: "ready";
  /** Empty until a server that is left to choose has been asked. */
  model: string;
  provider: string;
  protocol: typeof PROTOCOL;
}

export interface ByeEvent {
  type: "bye";
}

/** The one event that answers a request carries its `id`. */
export type RpcEvent = (SessionEvent | ReadyEvent | ByeEvent) & { request_id?: RequestId; agent_id?: string };

export type RpcAnswer<Name extends RequestName> = Name extends CommandName ? Answer<Name> : ByeEvent;
