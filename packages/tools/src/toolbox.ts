import type { Exec, Tool } from "@pi2/agent-core";
import type { ScriptOptions, ScriptResult } from "./commands/run-script.ts";
import { commandTools } from "./commands/tools.ts";
import type { Job, LeftJob, SandboxLimits, ToolboxContext, ToolOptions } from "./context.ts";
import { editTools } from "./edit/tools.ts";
import { readTools } from "./files/tools.ts";
import { minimalTools } from "./minimal/tools.ts";
import { AllowRules } from "./policy/allow-rules.ts";
import { DenyRules } from "./policy/deny-rules.ts";
import { policyFor, type ToolPolicy } from "./policy/policy.ts";
import { confinesAll, sandboxesOf, sandboxFor, sandboxState, withOwnTmp } from "./sandbox/confinement.ts";
import { searchTools } from "./search/tools.ts";
import { createMasking } from "./secrets/masking.ts";
import type { Redactor } from "./text/redactor.ts";

/** Every request carries these tools' descriptions and schemas, so keep them short. */
const BUILT_IN = [readTools, editTools, searchTools, commandTools];

export interface Toolbox {
  tools: Tool[];
  /** @internal A `bash` whose shell lasts between calls, and `str_replace_editor`. */
  minimalTools: Tool[];
  /** Judges by the same workspace, rules and sandbox as these tools work with. The default mode is `normal`. */
  policy: ToolPolicy;
  /** @internal Masks keys, and in every mode but `yolo` the user's other secrets. */
  redactor: Redactor;
  /** @internal Replaces the rules. A sandbox with a job in it starts afresh only for a new deny rule. */
  useRules(rules: Pick<ToolOptions, "allow" | "deny" | "further">): void;
  /** Runs a command for your own code, in the sandbox if that is on. No policy is asked. */
  exec: Exec;
  /** @internal Runs a shell hook. No policy is asked. */
  runScript(argv: string[], options: ScriptOptions): Promise<ScriptResult | undefined>;
  /** @internal The files under the working folder, from there, as the search tools see them. */
  files(limit: number): Promise<string[]>;
  /** @internal Writes exactly this text to a real path, as safely as the tools do, and resolves to the diff. No policy is asked. */
  replaceFile(path: string, text: string, options?: { dryRun?: boolean }): Promise<string>;
  /** @internal Makes the `path` of another tool mean what it does for these, which share the sandbox's `/tmp`. */
  withOwnTmp(tool: Tool): Tool;
  jobs(): Job[];
  /** False if there is no such job. */
  stopJob(id: number): Promise<boolean>;
  /** @internal For the model: a line on each job whose end it has not heard of. */
  takeJobNews(): string[];
  /** @internal Whether a deny rule keeps this absolute path from being read. */
  isDenied(path: string): boolean;
  /** @internal Whether the policy would let this command run without a question. */
  runsUnasked(command: string): Promise<boolean>;
  /** @internal Whether `all` commands are confined just now. That the sandbox is `missing` shows only once it is tried. */
  confinement(): "all" | "missing" | "off";
  /** Starts the sandbox. Resolves to the reason, with its fix, if there can be none. */
  probeSandbox(): Promise<string | undefined>;
  /** @internal Starts the sandbox. Resolves to nothing if commands are not confined. */
  sandboxLimits(): Promise<SandboxLimits | undefined>;
  /** Call it just before `dispose`. What the model's commands have left running outside the sandbox then goes on. */
  keepJobs(): Promise<LeftJob[]>;
  /** Ends whatever the commands left running, with SIGTERM and then SIGKILL, and waits for it. */
  dispose(): Promise<void>;
  /** Sends SIGKILL at once, for an `exit` handler, which cannot wait. */
  kill(): void;
}

export function createTools(options: ToolOptions): Toolbox {
  const { cwd, home, cacheDir, sandbox, closed, mode = "normal" } = options;
  if (sandbox !== undefined && typeof sandbox.enabled !== "function")
    throw new TypeError("The option sandbox must be an object, such as { enabled: () => true, required: true }.");
  const places = { cwd, home, workspace: options.workspace ?? [cwd], secretPaths: options.secretPaths ?? [] };
  const denied = new DenyRules({ ...places, deny: options.deny, closed });
  const allowing = (rules: string[] = []) => new AllowRules(rules, places.workspace[0] ?? cwd, home);
  const running: ToolboxContext["running"] = { jobs: new Map(), lastJobId: 0 };
  const masking = createMasking(options, () => toolbox);
  const { redactor } = masking;
  const toolbox: ToolboxContext = {
    ...places,
    cacheDir,
    redactor,
    sandbox,
    denied,
    further: options.further,
    running,
    seen: new Map(),
    allowed: allowing(options.allow),
    askToConnect: (connection, signal) => policy.askToConnect(connection, signal),
    envOverrides: options.envOverrides,
    coverage: options.coverage,
    onJob: options.onJob,
    get env() {
      return options.env;
    },
  };
  const isScratch = (path: string) => running.sandboxes?.holds(path) ?? false;
  const neverLeft = sandbox?.neverLeft;
  const policy = policyFor({ ...options, ...places, mode, isScratch, neverLeft, grantsPaths: true }, toolbox, () =>
    sandboxState(toolbox),
  );

  return {
    redactor,
    tools: BUILT_IN.flatMap((define) => define(toolbox)).map((tool) => withOwnTmp(toolbox, tool)),
    minimalTools: minimalTools(toolbox).map((tool) => withOwnTmp(toolbox, tool)),
    policy: { ...masking.around(() => policy), readOnly: masking.around(() => policy.readOnly) },
    useRules({ allow, deny, further }) {
      toolbox.further = further;
      toolbox.allowed = allowing(allow);
      toolbox.denied = new DenyRules({ ...places, deny, closed });
      running.sandboxes?.outdate();
    },
    async exec(command, options) {
      await masking.findSecrets();
      return (await import("./commands/exec.ts")).exec(toolbox, command, options);
    },
    async runScript(argv, options) {
      await masking.findSecrets();
      return (await import("./commands/run-script.ts")).runScript(toolbox, argv, options);
    },
    files: async (limit) => (await import("./search/glob.ts")).listFiles(toolbox, limit),
    replaceFile: async (path, text, { dryRun } = {}) =>
      (await import("./edit/write-file.ts")).replaceFile(toolbox, path, text, dryRun),
    withOwnTmp: (tool) => withOwnTmp(toolbox, tool),
    jobs: () => [...running.jobs.values()].flatMap(({ info, ending }) => (ending ? [] : info)),
    async stopJob(id) {
      const job = running.jobs.get(id);
      if (!job || job.ending) return false;
      await job.stop();
      return true;
    },
    takeJobNews: () => [...running.jobs.values()].flatMap((job) => job.takeNews() ?? []),
    isDenied: (path) => toolbox.denied.path("read", path) !== undefined,
    runsUnasked: policy.runsUnasked,
    confinement: () => (!confinesAll(toolbox) ? "off" : running.sandboxes?.isMissing ? "missing" : "all"),
    probeSandbox: async () => (await sandboxesOf(toolbox)).probe(),
    async sandboxLimits() {
      const sandbox = await sandboxFor(toolbox);
      sandbox?.release();
      return sandbox?.limits;
    },
    keepJobs: async () => (await import("./commands/keep-jobs.ts")).keepJobs(toolbox),
    async dispose() {
      // Whoever listens may have said goodbye by the time they have ended.
      toolbox.onJob = undefined;
      await running.sandboxes?.close();
      await running.processes?.dispose();
    },
    kill: () => running.processes?.kill(),
  };
}
