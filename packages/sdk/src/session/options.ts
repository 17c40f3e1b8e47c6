import type { Budget, Hooks, Listener, TokenBudget, Tool } from "@pi2/agent-core";
import type { LeftJob, Mode } from "@pi2/tools";
import type { Config } from "../config/schema.ts";
import type { Choices } from "../config/settings.ts";
import type { SetupOptions } from "../setup/setup.ts";
import type { SessionEvent } from "./events.ts";
import type { GoalCluster } from "./goal-cluster.ts";
import type { SessionChoice } from "./project-sessions.ts";

/** These override a resumed session's settings, which override the config file. */
export interface SessionOptions extends Choices, SessionChoice, SetupOptions {
  mode?: Mode;
  maxCalls?: number;
  /** In USD: no request is made once this session object has spent that much. Sessions can share a `Budget`. */
  budget?: number | Budget;
  /** The same in tokens, which needs no price. */
  maxTokensTotal?: number | TokenBudget;
  /**
   * For a goal whose operator is whoever starts the process, as on the command line: its commands need no approval,
   * and the mode defaults to `auto`, which needs a working sandbox.
   */
  unattended?: boolean;
  /** Without it, no goal is started or resumed on a cluster. */
  goalCluster?: GoalCluster;
  /** Agree to downloads, such as a local model, without being asked. */
  yes?: boolean;
  /** Rules such as `bash(npm test)`, beside those of the config. */
  allow?: readonly string[];
  deny?: readonly string[];
  /** @internal Gets each rule that is answered with "always", which is then not saved for the project. */
  remember?(rule: string): void;
  /** By default, commands run in the sandbox in mode `auto`. True refuses to start without one. */
  sandbox?: boolean;
  /** @internal Use the sandbox, where there is one, in whatever mode the session is set to later. */
  keepSandbox?: boolean;
  /** With `packages`, confined commands reach the package registries, and nothing else. */
  sandboxNetwork?: boolean | "packages";
  /**
   * Work in a clone of the project's last commit, which is kept in this folder and made if there is none. The project's
   * own files stay as they are, and its config and rules hold.
   */
  checkout?: string;
  /**
   * Keeps the session apart from the others of this machine. Of pi2's data and config it can read only this folder, which
   * must be in the data home and gets its cache, and of the home folder only toolchains.
   * A command runs in the sandbox or fails, whatever is answered.
   */
  privateFolder?: string;
  /** Offers the tool `send_file`, and gets each file that the model sends: one that it may read, with secrets masked. */
  sendFile?(file: { name: string; data: Uint8Array }): Promise<void>;
  /** With it, jobs outlive the session. It is told of them when the session closes. The sandbox must be off. */
  keepJobs?(jobs: LeftJob[]): void;
  /** More folders of plugins, and of skills, relative to `cwd`. */
  plugins?: readonly string[];
  skills?: readonly string[];
  /** Run plugins without asking whether they are trusted. */
  trustPlugins?: boolean;
  /** Write traces, whatever the config says. */
  trace?: boolean;
  /**
   * Questions are events, which the commands `permission` and `answer` settle. A `prompter` is then only asked
   * what comes up while the session opens.
   */
  askByEvents?: boolean;
  /** Whether a person follows the work, for `ask_user` and `update_plan`. By default, as `askByEvents` is. */
  interactive?: boolean;
  /** Beside those of the config. */
  mcpServers?: Config["mcpServers"];
  /** @internal For a session that is only looked at: its MCP servers are declared and checked, but not started. */
  startServers?: false;
  /** Offered beside the built-in tools, or in place of one that has the same name. */
  extraTools?: readonly Tool[];
  hooks?: readonly Hooks[];
  /** Like `session.on`, but also hears what happens while the session opens. */
  onEvent?: Listener<SessionEvent>;
  /** Answers with a promise while the front end is behind. The model's stream and a command's output wait for it. */
  drained?(): Promise<void> | undefined;
}
