import type { Coverage } from "@pi2/agent-core";
import type { RunningJob } from "./commands/running-job.ts";
import type { PersistentShell } from "./minimal/persistent-shell.ts";
import type { AllowRules } from "./policy/allow-rules.ts";
import type { ClosedFolders, DenyRules } from "./policy/deny-rules.ts";
import type { FullPolicy, PermissionOptions } from "./policy/policy.ts";
import type { Processes } from "./processes/processes.ts";
import type { Sandboxes } from "./sandbox/sandboxes.ts";
import type { Redactor } from "./text/redactor.ts";

export interface ToolOptions extends Partial<PermissionOptions> {
  cwd: string;
  /** What commands get, but for the few variables that turn off editors, pagers and prompts. */
  env: Record<string, string | undefined>;
  /** @internal On top of `env`, for commands alone: bubblewrap must not be found on a PATH that they can write to. */
  envOverrides?: Record<string, string>;
  /** What `~` stands for. */
  home: string;
  /** Long output, the logs of background jobs and the sandbox's `/tmp` go under it. */
  cacheDir: string;
  /** Absolute roots, the project's first. The default is `cwd`. */
  workspace?: string[];
  /** @internal */
  redactor?: Redactor;
  /** More files or folders that count as secret, such as the credentials file. */
  secretPaths?: string[];
  /** @internal Folders that are denied in every mode, but for the workspace and the `open` folders in them. */
  closed?: ClosedFolders;
  /** @internal */
  further?: FurtherRules;
  sandbox?: SandboxOptions;
  /** Hears when a job starts and ends. */
  onJob?(event: JobEvent): void;
}

/** Both kinds are read as widely as deny rules. */
export interface FurtherRules {
  /** What they match needs approval in every mode but `yolo`. */
  ask: string[];
  /** Paths that file tools may not touch, while commands may. */
  denyFileTools: string[];
}

export interface SandboxOptions {
  /** Asked at every command, so that it can follow the mode. */
  enabled(): boolean;
  /**
   * Asked while `enabled` is false. True confines the file access of read-only and git commands, and lets a `confined`
   * rule turn the sandbox on.
   */
  confinesUnasked?(): boolean;
  /** Where there is no sandbox, commands fail rather than run without one. */
  required?: boolean;
  /** With `packages`, confined commands reach the package registries, and nothing else. */
  network?: boolean | "packages";
  /** @internal No answer lets a command out, or lets a file tool write outside the workspace. */
  neverLeft?: boolean;
  /** @internal It is one of many in its process, which keeps only a few that are idle. */
  pooled?: boolean;
  /** More absolute folders that commands may write to. */
  writable?: string[];
  /** More absolute folders that look empty from inside. Those that are absent are made. */
  hidden?: string[];
  /** @internal Folders in the hidden ones that can be read all the same. */
  shown?: string[];
  /** @internal A work tree to hide, but for its git objects, if the workspace is a clone of it. */
  original?: string;
  /** @internal Secret files, by real path, that can be read as if a rule allowed it. */
  unmasked?: string[];
  /** Whether the ports that jobs listen on are forwarded to this machine's loopback. */
  forwardPorts?(): boolean;
  /** Ports that forwarding must leave free, such as those of model servers. */
  reservedPorts?(): number[];
  /** @internal Whose private caches it uses, and the folder that holds them, if not the workspace and `cacheDir`. */
  project?: { root: string; cache: string };
  /** Told what the sandbox has blocked or forwarded, and if it will not start. */
  notify?(message: string): void;
}

/** What a running sandbox keeps from its commands, by real path. */
export interface SandboxLimits {
  network: boolean;
  writable: string[];
  workspaceSecrets: string[];
  homeSecrets: string[];
  /** What deny rules make unreadable. */
  denied: string[];
  /** What is read-only because undo has no copy of it. */
  unsaved: string[];
  /** The work tree that is hidden because the workspace is a clone of it. */
  original?: string;
}

/** Something that a command has left running. */
export interface Job {
  id: number;
  command: string;
  /** Where its output goes, if that is kept. */
  log?: string;
  /** It runs on a pseudo-terminal. */
  terminal?: true;
}

/** What was still running when the toolbox was told to keep its jobs. */
export interface LeftJob {
  command: string;
  /** Its process groups, which `kill -- -ID` stops. Empty if it runs in the sandbox, and so ends with the toolbox. */
  groups: number[];
}

/** In the shapes that go out as JSON. A job is `stopped` if the model or the user asked for its end. */
export type JobEvent = { job_id: number; command: string } & (
  | { type: "job_start"; log?: string; terminal?: true }
  | { type: "job_end"; exit_code: number | null; signal: string | null; stopped: boolean; ms: number }
);

/** What the tools of one toolbox share. */
export interface ToolboxContext extends Required<Pick<ToolOptions, RequiredOption>> {
  redactor: Redactor;
  sandbox?: SandboxOptions;
  envOverrides?: Record<string, string>;
  coverage?: Coverage;
  onJob?: ToolOptions["onJob"];
  allowed: AllowRules;
  denied: DenyRules;
  further?: FurtherRules;
  askToConnect: FullPolicy["askToConnect"];
  /** The optional parts are absent until they are needed. */
  running: { jobs: Map<number, RunningJob>; lastJobId: number; processes?: Processes; sandboxes?: Sandboxes };
  /** By real path, a fingerprint of each file as the model last saw it. */
  seen: Map<string, string>;
  /** Absent until the minimal `bash` has been used. */
  shell?: PersistentShell;
}

type RequiredOption = "cwd" | "env" | "home" | "cacheDir" | "workspace" | "secretPaths";
