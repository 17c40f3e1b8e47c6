import type { Exec, Tool } from "@pi2/agent-core";
import { builtInTools } from "./definitions.ts";
import { minimalTools } from "./minimal-definitions.ts";
import { DenyRules } from "./policy/deny-rules.ts";
import { policyFor, type ToolPolicy } from "./policy/policy.ts";
import { sandboxesOf, sandboxFor } from "./sandbox/confinement.ts";
import { Redactor } from "./text/redactor.ts";
import type { Job, ToolOptions, Workbench } from "./workbench.ts";

export interface Toolbox {
  tools: Tool[];
  /** A `bash` whose shell lasts between calls, and `str_replace_editor`. */
  minimalTools: Tool[];
  /** Judges by the same workspace, rules and sandbox as these tools work with. The default mode is `normal`. */
  policy: ToolPolicy;
  /** Runs a command for the harness itself. No policy is asked. */
  exec: Exec;
  jobs(): Job[];
  /** False if there is no such job. */
  stopJob(id: number): Promise<boolean>;
  /** Starts the sandbox. Resolves to the reason, with its fix, if there can be none. */
  probeSandbox(): Promise<string | undefined>;
  /** Ends whatever the commands left running, with SIGTERM and then SIGKILL, and waits for it. */
  dispose(): Promise<void>;
  /** Sends SIGKILL at once, for an `exit` handler, which cannot wait. */
  kill(): void;
}

export function createTools(options: ToolOptions): Toolbox {
  const { cwd, env, home, cacheDir, sandbox, redactor = new Redactor(), mode = () => "normal" } = options;
  const places = { cwd, home, workspace: options.workspace ?? [cwd], secretPaths: options.secretPaths ?? [] };
  const denied = new DenyRules({ ...places, deny: options.deny });
  const running: Workbench["running"] = { jobs: new Map() };
  const bench: Workbench = { ...places, env, cacheDir, redactor, sandbox, denied, running, seen: new Map() };
  const confinement = async () => (await sandboxFor(bench)) && { network: sandbox?.network === true };

  return {
    tools: builtInTools(bench),
    minimalTools: minimalTools(bench),
    policy: policyFor({ ...options, ...places, mode }, denied, confinement),
    exec: async (command, options) => (await import("./commands/exec.ts")).exec(bench, command, options),
    jobs: () => [...running.jobs.values()],
    stopJob: async (id) => (await import("./commands/jobs.ts")).stopJob(bench, id),
    probeSandbox: async () => (await sandboxesOf(bench, sandbox ?? { enabled: () => false })).probe(),
    async dispose() {
      await running.sandboxes?.close();
      await running.processes?.dispose();
    },
    kill: () => running.processes?.kill(),
  };
}
