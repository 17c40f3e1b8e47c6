import type { Hooks, Listener, Prompter, Tool } from "@pi2/agent-core";
import type { Mode } from "@pi2/tools";
import type { Choices } from "./choices.ts";
import type { SessionEvent } from "./events.ts";
import type { SetupOptions } from "./setup.ts";

/** What is given here beats a continued session's choices, which beat the config file. */
export interface SessionOptions extends Choices, SetupOptions {
  mode?: Mode;
  maxCalls?: number;
  /** In USD: no request is made once this session object has spent that much. */
  budget?: number;
  /** Agree to downloads, such as a local model, without being asked. */
  yes?: boolean;
  /** Continue this project's latest session. */
  continue?: boolean;
  /** Without one, whatever needs approval is refused. */
  prompter?: Prompter;
  /** Offered beside the built-in tools. */
  extraTools?: readonly Tool[];
  hooks?: readonly Hooks[];
  /** Like `session.on`, but also hears what happens while the session opens. */
  onEvent?: Listener<SessionEvent>;
}
