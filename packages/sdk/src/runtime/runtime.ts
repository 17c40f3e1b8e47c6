import type { Bus } from "@pi2/agent-core/internal";
import type { Toolbox } from "@pi2/tools";
import type { Ledger } from "../models/ledger.ts";
import type { Router } from "../models/router.ts";
import type { OpenQuestions } from "../permissions/open-questions.ts";
import type { Permissions } from "../permissions/permissions.ts";
import type { SessionEvent } from "../session/events.ts";
import type { SessionOptions } from "../session/options.ts";
import type { Setup } from "../setup/setup.ts";
import type { CommandLock } from "./command-lock.ts";
import type { Conversation } from "./conversation.ts";
import type { Extensions } from "./extensions.ts";

/** The parts that are made once, when a session starts. */
export interface Services {
  readonly options: SessionOptions;
  readonly setup: Setup;
  readonly bus: Bus<SessionEvent>;
  readonly lock: CommandLock;
  readonly permissions: Permissions;
  readonly questions: OpenQuestions;
  readonly toolbox: Toolbox;
  readonly extensions: Extensions;
  readonly router: Router;
  readonly ledger: Ledger;
  readonly checkout?: Checkout;
}

/** Set for a runtime that works on a goal in a checkout of the project. */
export interface Checkout {
  /** The runtime that the goal was started in. */
  readonly owner: Runtime;
  readonly taskId?: string;
  /** Its checkpoints tell what it has changed, so they last until the goal discards them, even without a session. */
  readonly isAttempt?: boolean;
  /** Replaces the variables that point into the project itself. */
  readonly env: Record<string, string>;
}

/** What commands and extensions act on. It has no state of its own: each part keeps its own. */
export interface Runtime extends Services {
  readonly conversation: Conversation;
}
