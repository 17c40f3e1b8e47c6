import type { Exec, Policy, Tool } from "@pi2/agent-core";
import { builtInTools } from "./definitions.ts";
import { minimalTools } from "./minimal-definitions.ts";
import { DenyRules } from "./policy/deny-rules.ts";
import { policyFor, type ToolPolicy } from "./policy/policy.ts";
import { secretTest } from "./policy/secret-files.ts";
import { sandboxesOf, sandboxFor } from "./sandbox/confinement.ts";
import type { KnownSecrets } from "./secrets/known-secrets.ts";
import { Redactor } from "./text/redactor.ts";
import type { Job, SandboxLimits, ToolOptions, Workbench } from "./workbench.ts";

export interface Toolbox {
  tools: Tool[];
  /** @internal A `bash` whose shell lasts between calls, and `str_replace_editor`. */
  minimalTools: Tool[];
  /** Judges by the same workspace, rules and sandbox as these tools work with. The default mode is `normal`. */
  policy: ToolPolicy;
  /** @internal Masks keys, and in every mode but `yolo` the user's other secrets. */
  redactor: Redactor;
  /** @internal Replaces the rules. A sandbox that has started keeps the masks that it has. */
  useRules(rules: Pick<ToolOptions, "allow" | "deny">): void;
  /** Runs a command for your own code, in the sandbox if that is on. No policy is asked. */
  exec: Exec;
  /** @internal The files under the working folder, from there, as the search tools see them. */
  files(limit: number): Promise<string[]>;
  /** @internal Writes exactly this text, as safely as the tools do, and resolves to the diff. No policy is asked. */
  replaceFile(path: string, text: string, options?: { dryRun?: boolean }): Promise<string>;
  jobs(): Job[];
  /** False if there is no such job. */
  stopJob(id: number): Promise<boolean>;
  /** Starts the sandbox. Resolves to the reason, with its fix, if there can be none. */
  probeSandbox(): Promise<string | undefined>;
  /** @internal Starts the sandbox. Resolves to nothing if commands are not confined. */
  sandboxLimits(): Promise<SandboxLimits | undefined>;
  /** Ends whatever the commands left running, with SIGTERM and then SIGKILL, and waits for it. */
  dispose(): Promise<void>;
  /** Sends SIGKILL at once, for an `exit` handler, which cannot wait. */
  kill(): void;
}

export function createTools(options: ToolOptions): Toolbox {
  const { cwd, home, cacheDir, sandbox, mode = "normal" } = options;
  if (sandbox !== undefined && typeof sandbox.enabled !== "function")
    throw new TypeError("The option sandbox must be an object, such as { enabled: () => true, required: true }.");
  const places = { cwd, home, workspace: options.workspace ?? [cwd], secretPaths: options.secretPaths ?? [] };
  const denied = new DenyRules({ ...places, deny: options.deny });
  const running: Workbench["running"] = { jobs: new Map() };
  let secrets: KnownSecrets | undefined;
  const isMasking = () => (typeof mode === "function" ? mode() : mode) !== "yolo";
  const redactor = new Redactor(options.redactor, () => (isMasking() ? secrets?.masks : undefined));
  const bench: Workbench = {
    ...{ ...places, cacheDir, redactor, sandbox, denied, running, seen: new Map() },
    allow: options.allow ?? [],
    envOverrides: options.envOverrides,
    coverage: options.coverage,
    get env() {
      return options.env;
    },
  };
  const sandboxLimits = async () => (await sandboxFor(bench, {}, "harness"))?.limits;
  let policy = policyFor({ ...options, ...places, mode }, denied, sandboxLimits);

  /** Before anything runs, since a result is masked while it is made. */
  async function findSecrets(): Promise<KnownSecrets | undefined> {
    if (!isMasking()) return undefined;
    const { KnownSecrets } = await import("./secrets/known-secrets.ts");
    secrets ??= new KnownSecrets(bench);
    secrets.refresh();
    return secrets;
  }

  const masking = (inner: () => Policy): Policy => ({
    async check(call, ...rest) {
      // First, since a question shows the diff of an edit.
      const known = await findSecrets();
      const verdict = await inner().check(call, ...rest);
      // The policy admits the reading of a secret file only if the user has agreed.
      const read = call.effects.flatMap((effect) => (verdict.allowed && effect.kind === "read" ? effect.path : []));
      for (const path of read) if (known && secretTest(bench)(path)) known.reveal(path);
      return verdict;
    },
  });

  return {
    redactor,
    tools: builtInTools(bench),
    minimalTools: minimalTools(bench),
    policy: { ...masking(() => policy), readOnly: masking(() => policy.readOnly) },
    useRules({ allow, deny }) {
      bench.allow = allow ?? [];
      bench.denied = new DenyRules({ ...places, deny });
      policy = policyFor({ ...options, ...places, mode, allow, deny }, bench.denied, sandboxLimits);
    },
    async exec(command, options) {
      await findSecrets();
      return (await import("./commands/exec.ts")).exec(bench, command, options);
    },
    files: async (limit) => (await import("./search/list-files.ts")).listFiles(bench, limit),
    replaceFile: async (path, text, { dryRun } = {}) =>
      (await import("./files/replace-file.ts")).replaceFile(bench, path, text, dryRun),
    jobs: () => [...running.jobs.values()],
    stopJob: async (id) => (await import("./commands/jobs.ts")).stopJob(bench, id),
    probeSandbox: async () => (await sandboxesOf(bench, sandbox ?? { enabled: () => false })).probe(),
    sandboxLimits,
    async dispose() {
      await running.sandboxes?.close();
      await running.processes?.dispose();
    },
    kill: () => running.processes?.kill(),
  };
}
