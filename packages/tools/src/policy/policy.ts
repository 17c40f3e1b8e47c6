import type { Coverage, Policy, Prompter } from "@pi2/agent-core";
import type { ToolboxContext } from "../context.ts";
import type { HostAnswer } from "../sandbox/network/refusal.ts";
import { AllowRules } from "./allow-rules.ts";
import type { SandboxState } from "./assessment.ts";
import { DenyRules } from "./deny-rules.ts";
import { MODES, type Mode } from "./modes.ts";

export interface PermissionOptions {
  /** A function is asked at every call, so that the mode can change in mid-session. */
  mode: Mode | (() => Mode);
  prompter?: Required<Pick<Prompter, "permission">>;
  allow?: string[];
  deny?: string[];
  /** Gets each rule that the user has answered "always" to. The policy applies it at once. */
  remember?(rule: string): void;
  /** What undo has no copy of, as `gitSnapshots` tells it. That is guarded, and read-only in the sandbox. */
  coverage?: Coverage;
}

export interface PolicyOptions extends PermissionOptions {
  /** Absolute roots. The first is the project's, and what the paths in rules are relative to. */
  workspace: string[];
  /** What `~` stands for. */
  home: string;
  /** More files or folders that count as secret, such as the credentials file. */
  secretPaths?: string[];
  /** Where a command starts unless its effect says otherwise. The default is the first root. */
  cwd?: string;
  /** @internal What commands get. It decides which of git's hooks would run. */
  env?: ToolboxContext["env"];
  /** @internal Whether a file of this machine is in the sandbox's own `/tmp`. */
  isScratch?(path: string): boolean;
  /** @internal As the sandbox's option. */
  neverLeft?: boolean;
  /** @internal Each grant says where the call's paths led, for the tools to keep to. */
  grantsPaths?: boolean;
}

export interface ToolPolicy extends Policy {
  /** The same deny rules, in mode `read-only` whatever the mode is. It never asks. */
  readOnly: Policy;
}

/** What a running command in the sandbox wants to reach. */
export interface Connection {
  command: string;
  host: string;
  isRegistry: boolean;
}

/** They are read at every call, since the user can change them in mid-session. */
export type Rules = Pick<ToolboxContext, "allowed" | "denied" | "further">;

export type SandboxSource = () => Promise<SandboxState | undefined>;

export interface FullPolicy extends ToolPolicy {
  askToConnect(connection: Connection, signal: AbortSignal): Promise<HostAnswer>;
  runsUnasked(command: string): Promise<boolean>;
}

export function createPolicy(options: PolicyOptions): ToolPolicy {
  const { allow = [], workspace, home, cwd = home } = options;
  const rules = { allowed: new AllowRules(allow, workspace[0] ?? cwd, home), denied: new DenyRules(options) };
  const { check, readOnly } = policyFor(options, rules, async () => undefined);
  return { check, readOnly };
}

/** Its code is loaded with the first call. */
export function policyFor(options: PolicyOptions, rules: Rules, sandboxState: SandboxSource): FullPolicy {
  const { mode } = options;
  if (!MODES.includes(typeof mode === "function" ? mode() : mode))
    throw new TypeError(`The mode must be one of: ${MODES.join(", ")}.`);
  let loading: Promise<FullPolicy> | undefined;
  const judge = () => {
    loading ??= import("./judge.ts").then(({ createJudge }) => createJudge(options, rules, sandboxState));
    return loading;
  };
  return {
    check: async (...args) => (await judge()).check(...args),
    readOnly: { check: async (...args) => (await judge()).readOnly.check(...args) },
    askToConnect: async (...args) => (await judge()).askToConnect(...args),
    runsUnasked: async (command) => (await judge()).runsUnasked(command),
  };
}
