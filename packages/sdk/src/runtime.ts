import {
  type Agent,
  Budget,
  type Compaction,
  type Entry,
  type Hooks,
  type Stop,
  TokenBudget,
  type Tool,
} from "@pi2/agent-core";
import { Bus, forwardSpend, Stopped } from "@pi2/agent-core/internal";
import type { OpenSession, SessionJournal } from "@pi2/session";
import type { Toolbox } from "@pi2/tools";
import { allTools, leadAgent, newCompaction, promptAndTools } from "./assembly.ts";
import { type Choices, choicesEntry, choicesInEnvironment, overlay, savedChoices } from "./choices.ts";
import type { SessionEvent } from "./events.ts";
import { Extensions } from "./extensions/extensions.ts";
import { type Instructions, startingInstructions } from "./instructions.ts";
import { withoutKeys } from "./keys/secrets.ts";
import { requireKnownEndpoint, withoutQuery } from "./known-endpoints.ts";
import { Ledger } from "./ledger.ts";
import { createHost } from "./models/host.ts";
import { Router } from "./models/router.ts";
import { OpenQuestions } from "./open-questions.ts";
import type { SessionOptions } from "./options.ts";
import { Permissions } from "./permissions.ts";
import { findPlaces } from "./places.ts";
import { ProjectSessions, type SessionChoice } from "./project-sessions.ts";
import { readSetup, type Setup } from "./setup.ts";

interface Parts {
  options: SessionOptions;
  bus: Bus<SessionEvent>;
  setup: Setup;
  permissions: Permissions;
  toolbox: Toolbox;
  extensions: Extensions;
  questions: OpenQuestions;
  /** The runtime that this one works for, in a checkout of its project. */
  owner?: Runtime;
  /** Of a goal's task. */
  agentId?: string;
  /** What commands need in a checkout, in place of the variables that name the project itself. */
  envOverrides?: Record<string, string>;
}

/** A conversation in a folder, with all that it needs. Commands act on this. */
export class Runtime {
  readonly options: SessionOptions;
  readonly bus: Bus<SessionEvent>;
  readonly setup: Setup;
  readonly permissions: Permissions;
  readonly toolbox: Toolbox;
  readonly extensions: Extensions;
  readonly questions: OpenQuestions;
  readonly sessions: ProjectSessions;
  readonly router: Router;
  readonly ledger: Ledger;
  readonly instructions: Instructions[];
  compaction: Compaction;
  choices: Choices;
  agent: Agent;
  journal: SessionJournal;
  snapshots: ReturnType<ProjectSessions["snapshotsOf"]>;
  /** More hooks for each summariser and sub-agent, while a goal runs. */
  childHooks?: () => Hooks[];
  /** More tools for one turn of a goal. They are kept here so that they outlast a change of the others. */
  goalTools: readonly Tool[] = [];
  readonly owner?: Runtime;
  readonly agentId?: string;
  readonly envOverrides?: Record<string, string>;
  #command?: AbortController;

  static async start(given: SessionOptions): Promise<Runtime> {
    const bus = new Bus<SessionEvent>();
    const questions = new OpenQuestions((event) => bus.emit(event));
    const asked = given.askByEvents ? { ...given, prompter: questions.prompter } : given;
    const options = asked.ofGoal === undefined ? asked : (await import("./goal/store.ts")).optionsOfGoal(asked);
    if (options.onEvent) bus.on(options.onEvent);
    const notify = (message: string) => bus.emit({ type: "notice", message });
    const setup = await readSetup(options, notify);
    const permissions = new Permissions(options, setup, (event) => bus.emit(event));
    const extensions = new Extensions({
      setup,
      options,
      notify,
      emit: (event) => bus.emit(event),
      on: (listener) => bus.on(listener),
    });
    let toolbox: Toolbox | undefined;
    let session: OpenSession | undefined;
    try {
      await extensions.load();
      // After the plugins, since the key of a provider that one adds must be kept from commands too.
      toolbox = await permissions.firstToolbox();
      // The first prompt is traced before any call has led to a search for secrets.
      if (options.trace ?? setup.config.trace?.enabled) await toolbox.redactor.source?.findFor([], "before");
      session = await new ProjectSessions(setup).open(options, notify);
      const runtime = new Runtime({ options, bus, setup, permissions, toolbox, extensions, questions }, session);
      permissions.rules.checkToolNames(allTools(runtime).map(({ name }) => name));
      const { budget, maxTokensTotal: tokens } = options;
      if (tokens !== undefined) runtime.ledger.watch(typeof tokens === "number" ? new TokenBudget(tokens) : tokens);
      if (budget !== undefined) await runtime.ledger.requirePrices();
      if (budget !== undefined) runtime.ledger.watch(typeof budget === "number" ? new Budget(budget) : budget);
      await runtime.#chosen();
      questions.answerable = true;
      return runtime;
    } catch (error) {
      session?.journal.close();
      await Promise.all([toolbox?.dispose(), extensions.dispose()]);
      throw error;
    }
  }

  private constructor(
    { options, bus, setup, permissions, toolbox, extensions, questions, owner, agentId, envOverrides }: Parts,
    { journal, history }: OpenSession,
  ) {
    this.options = options;
    this.bus = bus;
    this.setup = setup;
    this.permissions = permissions;
    this.toolbox = toolbox;
    this.extensions = extensions;
    this.questions = questions;
    this.owner = owner;
    this.agentId = agentId;
    this.envOverrides = envOverrides;
    this.sessions = new ProjectSessions(setup);
    this.choices =
      owner?.choices ?? [choicesInEnvironment(setup.env), options].reduce(overlay, savedChoices(history) ?? {});
    if (!owner) requireKnownEndpoint(this.choices, options, setup.places);
    this.router =
      owner?.router.another() ??
      new Router(this.choices, setup, createHost(setup, { ...options, emit: (event) => bus.emit(event) }));
    this.ledger = owner?.ledger ?? new Ledger(() => this.router.usualRoutes());
    this.compaction = newCompaction(this);
    this.instructions = startingInstructions(setup.places, owner ? () => {} : this.#notify);
    this.journal = journal;
    // A checkout's snapshots outlast its conversation, which starts afresh when a goal is resumed.
    this.snapshots = this.sessions.snapshotsOf(owner ? { id: "checkout" } : journal);
    if (!owner) permissions.coverage = () => this.snapshots.coverage;
    this.agent = this.#newAgent(history);
    extensions.listeners.add(this.#equip);
  }

  /** Whether a command that needs the conversation to itself is running. */
  get busy(): boolean {
    return this.#command !== undefined;
  }

  /** Aborted when that command is. */
  get commandSignal(): AbortSignal {
    return (this.#command ?? new AbortController()).signal;
  }

  get commandEnvironment() {
    return withoutKeys(this.setup, this.setup.config.bash?.passEnv);
  }

  async exclusively<Result>(command: () => Promise<Result>): Promise<Result> {
    this.#command = new AbortController();
    return command().finally(() => {
      this.#command = undefined;
    });
  }

  /** Stops the running command, and hands back the queued messages that the model has not seen. */
  abort(stop: Stop = { outcome: "aborted", reason: "Interrupted." }) {
    const queued = this.agent.abort(stop);
    this.questions.declineAll();
    if (!this.owner) this.extensions.interrupt();
    this.#command?.abort(new Stopped(stop));
    return queued;
  }

  /** Changes the provider, model or anything else that was chosen, from the next request on. */
  async choose(change: Choices): Promise<void> {
    const choices = overlay(this.choices, change);
    this.router.choose(choices);
    this.choices = choices;
    this.agent.configure({ ...this.router.first, ...promptAndTools(this, this.agent.state.custom) });
    await this.#chosen();
  }

  /** Goes on, with the same model and settings, in another session: by default a new one. */
  async open(choice: SessionChoice = { noSession: this.options.noSession }): Promise<void> {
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

  /** A fresh conversation in a checkout of this project, with the same models, permissions and budget. */
  async inCheckout(cwd: string, agentId?: string, envOverrides: Record<string, string> = {}): Promise<Runtime> {
    const places = findPlaces(cwd, [], this.setup.env);
    const bus = new Bus<SessionEvent>();
    bus.on((event) => this.bus.emit(agentId === undefined ? event : { ...event, agent_id: agentId }));
    const parts = {
      options: this.options,
      bus,
      setup: { ...this.setup, places },
      permissions: this.permissions,
      extensions: this.extensions,
      questions: this.questions,
      owner: this,
      agentId,
      envOverrides,
    };
    return new Runtime(
      { ...parts, toolbox: this.permissions.toolboxIn(places, { env: envOverrides }) },
      { journal: this.journal.child(), history: [], damaged: [] },
    );
  }

  async dispose(): Promise<void> {
    this.extensions.listeners.delete(this.#equip);
    const owned = this.owner ? [] : [this.router, this.extensions];
    await Promise.all([this.toolbox, ...owned].map((part) => part.dispose()));
    await this.#closeSession();
  }

  #notify = (message: string) => this.bus.emit({ type: "notice", message });

  #equip = () => this.agent.configure(promptAndTools(this, this.agent.state.custom));

  async #closeSession(): Promise<void> {
    if (!this.journal.path) await this.snapshots.discard();
    this.journal.close();
  }

  #newAgent(history: Entry[]): Agent {
    const { journal, ledger } = this;
    const counted = {
      append(entry: Entry) {
        journal.append(entry);
        ledger.count(entry);
      },
    };
    // A checkout has git for a history, and its spend is counted where its owner logs it.
    const owner = this.owner;
    const agent = leadAgent(this, history, owner ? forwardSpend(owner.agent, journal) : counted, {
      checkpoints: !owner,
    });
    this.extensions.watch(agent, this);
    agent.on((event) => this.bus.emit(event));
    return agent;
  }

  /** Logs the choices. What the config filled in counts as chosen, since a resumed session beats the config. */
  async #chosen(): Promise<void> {
    for (const warning of this.router.fallbackWarnings()) this.#notify(warning);
    const entry = choicesEntry({
      ...this.choices,
      ...this.router.plan.settled,
      endpoint: withoutQuery(this.choices.endpoint),
    });
    if (JSON.stringify(savedChoices(this.agent.state.custom)) !== JSON.stringify(entry.data))
      await this.agent.record(entry);
  }
}
