import { type Mode, UsageError } from "@pi2/sdk";

export type HostErrorKind =
  /** The command needs a higher mode than the ceiling; `needs` names it. */
  | "above_ceiling"
  /** The request's signal was aborted before it ran. */
  | "cancelled"
  /** The request is sound: a lock, the session's file or the config stands in its way. */
  | "cannot_open"
  | "closed"
  /** Another session of the project is working on a goal in the project's own files. */
  | "goal_running"
  /** The events that a subscriber asked for are no longer kept. */
  | "missed_events"
  /** Too many requests are waiting, or too many sessions are in use. */
  | "overloaded";

/** A request that the host did not carry out. Each front end words its `kind` in its own protocol. */
export class HostError extends UsageError {
  readonly kind: HostErrorKind;
  readonly needs?: Mode;

  constructor(kind: HostErrorKind, message: string, needs?: Mode) {
    super(message);
    this.kind = kind;
    this.needs = needs;
  }
}

export const closedError = () => new HostError("closed", "This session is closed.");
