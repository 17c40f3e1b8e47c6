import type { Hooks, Listener, Prompter, Tool } from "@pi2/agent-core";
import type { Mode } from "@pi2/tools";
import type { Choices } from "./choices.ts";
import type { SessionEvent } from "./events.ts";
import type { Environment } from "./places.ts";

/** What is given here beats a continued session's choices, which beat the config file. */
export interface SessionOptions extends Choices {
  /** By default, the process's. */
  cwd?: string;
  /** By default, the process's. */
  env?: Environment;
  /** More folders of the workspace, relative to `cwd`. */
  addDirs?: readonly string[];
  mode?: Mode;
  maxCalls?: number;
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
