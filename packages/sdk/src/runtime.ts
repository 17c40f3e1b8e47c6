import {
  Agent,
  type AgentOptions,
  Budget,
  Bus,
  Compaction,
  type Entry,
  forwardSpend,
  type Hooks,
  subAgentTool,
  turnWindow,
} from "@pi2/agent-core";
import { checkpointHooks, type OpenSession, type SessionJournal } from "@pi2/session";
import { MODES, type Mode, type Toolbox } from "@pi2/tools";
import { type Choices, choicesEntry, choicesInEnvironment, overlay, savedChoices } from "./choices.ts";
import { equipment } from "./equipment.ts";
import type { SessionEvent } from "./events.ts";
import { deeperInstructions, type Instructions, startingInstructions } from "./instructions.ts";
import { cleanResults } from "./keys/secrets.ts";
import { isPromoted, promotion } from "./minimal-start.ts";
import { failureAdvice } from "./models/failure-advice.ts";
import { createHost } from "./models/host.ts";
import { LOCAL_SERVERS } from "./models/local-servers.ts";
import { Router } from "./models/router.ts";
import type { SessionOptions } from "./options.ts";
import { guardedToolbox } from "./permissions.ts";
import { ProjectSessions, type SessionChoice } from "./project-sessions.ts";
import { readSetup, type Setup } from "./setup.ts";
import { oneOf, UsageError } from "./usage-error.ts";

interface Parts {
  options: SessionOptions;
  bus: Bus<SessionEvent>;
  setup: Setup;
  sessions: ProjectSessions;
  toolbox: Toolbox;
  /** Shared with the toolbox, which reads it at every call. */
  permission: { mode: Mode };
}

/** The one place where the layers are put together. Commands act on this. */
export class Runtime {
  readonly bus: Bus<SessionEvent>;
  readonly setup: Setup;
  readonly sessions: ProjectSessions;
  readonly toolbox: Toolbox;
  readonly permission: { mode: Mode };
  readonly router: Router;
  readonly compaction: Compaction;
  agent: Agent;
  journal: SessionJournal;
  snapshots: ReturnType<ProjectSessions["snapshotsOf"]>;
  /** A command that must have the conversation to itself is running. */
  busy = false;
  readonly #options: SessionOptions;
  readonly #budget?: Budget;
  readonly #instructions: Instructions[];
  #choices: Choices;

  static async start(options: SessionOptions): Promise<Runtime> {
    const bus = new Bus<SessionEvent>();
    if (options.onEvent) bus.on(options.onEvent);
    const notify = (message: string) => bus.emit({ type: "notice", message });
    const setup = await readSetup(options, notify);
    const permission = { mode: oneOf("mode", options.mode ?? setup.config.mode ?? "normal", MODES) };
    const sessions = new ProjectSessions(setup);
    const toolbox = await guardedToolbox(
      options,
      setup,
      () => permission.mode,
      (event) => bus.emit(event),
    );
    let session: OpenSession | undefined;
    try {
      session = await sessions.open(options, notify);
      const runtime = new Runtime({ options, bus, setup, sessions, toolbox, permission }, session);
      await runtime.#chosen();
      return runtime;
    } catch (error) {
      session?.journal.close();
      await toolbox.dispose();
      throw error;
    }
  }

  private constructor(
    { options, bus, setup, sessions, toolbox, permission }: Parts,
    { journal, history }: OpenSession,
  ) {
    this.#options = options;
    this.bus = bus;
    this.setup = setup;
    this.sessions = sessions;
    this.toolbox = toolbox;
    this.permission = permission;
    this.#choices = [choicesInEnvironment(setup.env), options].reduce(overlay, savedChoices(history) ?? {});
    this.router = new Router(this.#choices, setup, createHost(setup, { ...options, emit: (event) => bus.emit(event) }));
    this.#budget = options.budget === undefined ? undefined : new Budget(options.budget);
    for (const { model } of this.#budget ? this.router.usualRoutes() : []) {
      const objection = model.info.model && Budget.objectionTo(model.info);
      if (objection) throw new UsageError(objection);
    }
    this.compaction = this.#newCompaction();
    this.#instructions = startingInstructions(setup.places, this.#notify);
    this.journal = journal;
    this.snapshots = sessions.snapshotsOf(journal);
    this.agent = this.#newAgent(history);
  }

  /** Changes the provider, model or anything else that was chosen, from the next request on. */
  async choose(change: Choices): Promise<void> {
    const choices = overlay(this.#choices, change);
    this.router.choose(choices);
    this.#choices = choices;
    this.agent.configure({ ...this.router.first, ...this.#equipment(this.agent.state.custom) });
    await this.#chosen();
  }

  /** Goes on, with the same model and settings, in another session: by default a new one. */
  async open(choice: SessionChoice = { noSession: this.#options.noSession }): Promise<void> {
    await this.switchTo(await this.sessions.open(choice, this.#notify));
  }

  async switchTo({ journal, history }: OpenSession): Promise<void> {
    await this.#closeSession();
    this.journal = journal;
    this.snapshots = this.sessions.snapshotsOf(journal);
    await this.continueFrom(history);
  }

  /** Goes on from another point of this session's tree, to which the journal has moved. */
  async continueFrom(history: Entry[]): Promise<void> {
    this.agent = this.#newAgent(history);
    await this.#chosen();
  }

  async dispose(): Promise<void> {
    await Promise.all([this.toolbox.dispose(), this.router.dispose()]);
    await this.#closeSession();
  }

  #notify = (message: string) => this.bus.emit({ type: "notice", message });

  async #closeSession(): Promise<void> {
    if (!this.journal.path) await this.snapshots.discard();
    this.journal.close();
  }

  #newAgent(history: Entry[]): Agent {
    const { setup, router, journal } = this;
    const { temperature, maxTokens, maxCalls, memory } = setup.config;
    const custom = () => agent.state.custom;
    const hooks: Hooks[] = [
      ...router.hooks(),
      promotion({
        pending: () => router.plan.minimal && !isPromoted(custom()),
        trigger: () => this.#choices.promote,
        equipment: () => this.#equipment(custom()),
      }),
      ...(memory?.window ? [turnWindow(memory.window)] : []),
      this.compaction,
      deeperInstructions(setup.places),
      ...(this.#options.hooks ?? []),
      // After the hooks that can change a call, so that they see what it will really write.
      checkpointHooks(this.snapshots),
      ...this.#lastHooks(),
      cleanResults(setup.redactor),
      { name: "sync", afterTurn: () => journal.sync() },
    ];
    const agent: Agent = new Agent({
      ...router.first,
      ...this.#equipment(history),
      ...{ temperature, maxTokens, hooks, history },
      maxCalls: this.#options.maxCalls ?? maxCalls,
      policy: this.toolbox.policy,
      journal: {
        append: (entry) => {
          this.#budget?.count(entry);
          journal.append(entry);
        },
      },
    });
    agent.on((event) => this.bus.emit(event));
    return agent;
  }

  /** For every agent of the session. They come last, when the model for a request, or its failure, is settled. */
  #lastHooks(): Hooks[] {
    const advice = failureAdvice(this.setup, () => this.router.plan.first.provider === undefined);
    return this.#budget ? [this.#budget, advice] : [advice];
  }

  /** An agent that works for the session's own: a summariser or a sub-agent. */
  #newWorker = ({ hooks = [], ...options }: AgentOptions): Agent =>
    new Agent({ ...options, hooks: [this.router.fallbackChain(), ...hooks, ...this.#lastHooks()] });

  #newCompaction(): Compaction {
    const howToEnlarge = (provider: string) => LOCAL_SERVERS[provider]?.enlarge;
    return new Compaction({ ...this.setup.config.compaction, createAgent: this.#newWorker, howToEnlarge });
  }

  #equipment(entries: readonly Entry[]) {
    const spawn = subAgentTool({
      tools: () => this.agent.setup.tools ?? [],
      create: ({ readOnly, ...limits }) => {
        const own = this.journal.child();
        const agent = this.#newWorker({
          ...this.agent.setup,
          ...limits,
          hooks: [this.#newCompaction()],
          policy: readOnly ? this.toolbox.policy.readOnly : undefined,
          journal: forwardSpend(this.agent, own),
        });
        return { agent, close: () => own.close() };
      },
    });
    const stage = this.router.plan.minimal ? (isPromoted(entries) ? "promoted" : "minimal") : "usual";
    const more = [spawn, ...(this.#options.extraTools ?? [])];
    return equipment(this.setup, {
      choices: this.#choices,
      instructions: this.#instructions,
      builtIn: this.toolbox,
      more,
      stage,
    });
  }

  /** Logs the choices. What the config filled in counts as chosen, since a resumed session beats the config. */
  async #chosen(): Promise<void> {
    for (const warning of this.router.fallbackWarnings()) this.#notify(warning);
    const entry = choicesEntry({ ...this.#choices, ...this.router.plan.settled });
    if (JSON.stringify(savedChoices(this.agent.state.custom)) !== JSON.stringify(entry.data))
      await this.agent.record(entry);
  }
}
