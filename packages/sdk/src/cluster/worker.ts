import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { Budget, eventUsage, type Hooks, TokenBudget } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import type { Reasoning } from "@pi2/ai";
import { oneOf, UsageError } from "@pi2/ai/text";
import { type GoalAgent, GoalError, type GoalSpec } from "@pi2/goal";
import { removeFolder } from "@pi2/goal/internal";
import { Mirror, RemoteError, RemoteJobs } from "@pi2/goal/internal/remote";
import type { JobRequest, Jobs, Spend } from "@pi2/goal/workflow";
import { MODES, type Mode } from "@pi2/tools";
import { commandsOf, goalAgent, logGoalMessage, requirePermitted } from "../goal/agents.ts";
import { loaders } from "../loaders.ts";
import { overlay } from "../models/choices.ts";
import { checkoutRuntime, closeRuntime, killRuntime, startRuntime } from "../runtime/lifecycle.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { SessionOptions } from "../session/options.ts";
import { commandEnvironment } from "../setup/secrets.ts";

export interface ClusterWorkerOptions extends SessionOptions {
  /** The only git remote to use, whatever a goal names. */
  remote?: string;
  /** The `setup` commands that a goal may have, which no rule could let out of the sandbox. */
  setups?: readonly string[];
  /** More keys, by name, to keep from the model and from every answer. */
  secrets?: Record<string, string>;
}

/** How a job reports to the goal that it is part of. */
export interface JobContext {
  signal: AbortSignal;
  onRound(round: number): void;
  /** Adds to the goal's spend. */
  spend(spend: Spend): void;
  /** Resolves when all that was added has been stored. */
  stored(): Promise<void>;
  /** What the whole goal has spent, in USD. */
  total(): Promise<{ usd: number; tokens: number }>;
}

/** Does the jobs of other people's goals on this machine, with its own keys, and never above its own mode. */
export class ClusterWorker {
  readonly mode: Mode;
  readonly #options: ClusterWorkerOptions;
  /** Validates the options at start-up, and supplies the environment and redactor for jobs that use no model. */
  readonly #own: Runtime;
  readonly #folders: { private: string; checkouts: string };
  readonly #mirrors = new Map<string, Mirror>();
  readonly #busy = new Set<Runtime>();

  static async open(options: ClusterWorkerOptions): Promise<ClusterWorker> {
    const own = await startUnattended({ ...options, noSession: true });
    const { data } = own.setup.places;
    // A holdout's logs must lie under goals/, which no model may read.
    const [secret, checkouts] = await Promise.all([
      processFolder(join(data, "goals")),
      processFolder(join(data, "checkouts")),
    ]);
    return new ClusterWorker(options, own, { private: secret, checkouts });
  }

  private constructor(options: ClusterWorkerOptions, own: Runtime, folders: { private: string; checkouts: string }) {
    this.mode = own.permissions.mode;
    this.#options = options;
    this.#own = own;
    this.#folders = folders;
  }

  /** Rejects with a `UsageError` if another try would end the same. No answer and no error holds a key. */
  async run<Name extends keyof Jobs>(name: Name, request: Parameters<Jobs[Name]>[0], context: JobContext) {
    const folder = mkdtempSync(join(this.#folders.private, "job-"));
    const checkouts = mkdtempSync(join(this.#folders.checkouts, "job-"));
    let runtime: Runtime | undefined;
    let agent: GoalAgent | undefined;
    const redact = (text: string) => (runtime ?? this.#own).setup.redactor.redact(text);
    const jobs = new RemoteJobs({
      folder,
      checkouts,
      signal: context.signal,
      onRound: context.onRound,
      mirrorOf: ({ url }) => this.#mirrorOf(url),
      openAgent: async (request, { cwd, id }) => {
        runtime = await this.#runtimeFor(request);
        this.#busy.add(runtime);
        await this.#admit(runtime, request, name, context.signal);
        const child = checkoutRuntime(runtime, cwd, id);
        const hooks = [meter(runtime, request.spec, context)];
        agent = goalAgent(child, { folder, spec: request.spec, hooks, close: () => closeRuntime(child) });
        return agent;
      },
    });
    try {
      const job = jobs[name] as (given: typeof request) => ReturnType<Jobs[Name]>;
      const answer = await job({
        ...request,
        gitRemote: { ...request.gitRemote, url: this.#options.remote ?? request.gitRemote.url },
      });
      return JSON.parse(redact(JSON.stringify(answer))) as typeof answer;
    } catch (error) {
      const isFinal = error instanceof UsageError || (error instanceof GoalError && !(error instanceof RemoteError));
      throw new (isFinal ? UsageError : Error)(redact(messageOf(error)));
    } finally {
      await agent?.close();
      if (runtime) await closeRuntime(runtime);
      if (runtime) this.#busy.delete(runtime);
      await Promise.all([removeFolder(folder), removeFolder(checkouts), context.stored()]);
    }
  }

  async close(): Promise<void> {
    await closeRuntime(this.#own);
    await Promise.all(Object.values(this.#folders).map(removeFolder));
  }

  /** Ends at once whatever its jobs have running. */
  kill(): void {
    for (const runtime of [this.#own, ...this.#busy]) killRuntime(runtime);
  }

  #mirrorOf(url: string): Mirror {
    const root = join(this.#folders.private, createHash("sha256").update(url).digest("hex").slice(0, 16));
    const mirror = this.#mirrors.get(url) ?? new Mirror(root, commandEnvironment(this.#own.setup));
    this.#mirrors.set(url, mirror);
    return mirror;
  }

  /** A goal can tighten this machine's restrictions, but never loosen them. */
  #runtimeFor({ confinement, model: { provider, model, reasoning } }: JobRequest): Promise<Runtime> {
    const own = this.#options;
    return startUnattended({
      ...own,
      ...overlay({ provider, model, reasoning: reasoning as Reasoning | undefined }, own),
      mode: this.mode,
      deny: [...(own.deny ?? []), ...confinement.deny],
      sandbox: confinement.sandbox || own.sandbox,
      keepSandbox: this.mode === "auto",
    });
  }

  /** The goal's commands come from another machine, so they pass this one's policy. Then the stricter mode holds. */
  async #admit(
    runtime: Runtime,
    { spec, confinement }: JobRequest,
    job: keyof Jobs,
    signal: AbortSignal,
  ): Promise<void> {
    const works = job === "task" || job === "lead";
    const setup = this.#options.setups?.includes(spec.setup ?? "") ? undefined : spec.setup;
    const commands = commandsOf(works ? { setup } : { until: spec.until, holdout: spec.holdout, setup }, runtime);
    const advice = setup ? " To allow its --setup, give pi2-worker the same --setup." : "";
    await requirePermitted(runtime, commands, signal).catch((error: unknown) => {
      throw new UsageError(`The worker on ${hostname()} refuses a command of this goal. ${messageOf(error)}${advice}`);
    });
    const asked = oneOf("mode", confinement.mode, MODES);
    if (MODES.indexOf(asked) < MODES.indexOf(this.mode)) runtime.permissions.mode = asked;
    if (works) await logGoalMessage(runtime, spec.goal);
  }
}

async function startUnattended({ secrets = {}, ...options }: ClusterWorkerOptions): Promise<Runtime> {
  const runtime = await startRuntime({ ...options, unattended: true }, loaders());
  for (const [name, key] of Object.entries(secrets)) runtime.setup.redactor.add(name, key);
  return runtime;
}

/** Stores the cost of each reply before it is acted on, and holds each request to the budget of the whole goal. */
function meter({ ledger }: Runtime, { budget, maxTokensTotal }: GoalSpec, context: JobContext): Hooks {
  ledger.watch(undefined, ({ usage, cost }) => context.spend({ usage: eventUsage(usage), cost }));
  return {
    name: "goal budget",
    beforeToolCall: () => context.stored(),
    async beforeRequest(attempt, turn) {
      if (budget === undefined && maxTokensTotal === undefined) return undefined;
      await context.stored();
      const { usd, tokens } = await context.total();
      const budgets = [
        budget === undefined ? undefined : new Budget(budget, usd),
        maxTokensTotal === undefined ? undefined : new TokenBudget(maxTokensTotal, tokens),
      ];
      return budgets.map((one) => one?.beforeRequest(attempt, turn)).find((advice) => advice?.stop);
    },
  };
}

/** A folder for this process in `parent`. Those of workers that were killed on this machine are removed. */
async function processFolder(parent: string): Promise<string> {
  const all = join(parent, "workers", hostname());
  for (const name of existsSync(all) ? readdirSync(all) : []) {
    if (!isRunning(Number.parseInt(name, 10))) await removeFolder(join(all, name));
  }
  mkdirSync(all, { recursive: true, mode: 0o700 });
  return mkdtempSync(join(all, `${process.pid}-`));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
