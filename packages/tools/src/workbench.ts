import type { Processes } from "./commands/processes.ts";
import type { PersistentShell } from "./minimal/persistent-shell.ts";
import type { Redactor } from "./text/redactor.ts";

export interface ToolOptions {
  cwd: string;
  /** What commands get, but for the few variables that turn off editors, pagers and prompts. */
  env: Record<string, string | undefined>;
  /** What `~` stands for. */
  home: string;
  /** Long output and the logs of background jobs go under it. */
  cacheDir: string;
  redactor?: Redactor;
  /** The same list that the policy has, so that a search skips what a read would have to ask for. */
  secretPaths?: string[];
}

/** What the tools of one toolbox share. */
export interface Workbench extends Required<ToolOptions> {
  /** By real path, a fingerprint of each file as the model last saw it. */
  seen: Map<string, string>;
  /** Absent until something has been run. */
  processes?: Processes;
  /** Absent until the minimal `bash` has been used. */
  shell?: PersistentShell;
}
