import type { Agent, AgentState, Compaction, Entry, Hooks, Tool } from "@pi2/agent-core";
import { forwardSpend } from "@pi2/agent-core/internal";
import type { GitSnapshots, OpenSession, SessionJournal } from "@pi2/session";
import type { Choices } from "../config/settings.ts";
import { choicesEntry, overlay, savedChoices, withoutQuery } from "../models/choices.ts";
import { ProjectSessions, type SessionChoice } from "../session/project-sessions.ts";
import { redactJson } from "../setup/secrets.ts";
import { leadAgent, newCompaction, promptAndTools } from "./assembly.ts";
import { type Instructions, startingInstructions } from "./instructions.ts";
import type { Runtime, Services } from "./runtime.ts";

/** Whoever gets the messages that the user sends in mid-turn. */
export interface Recipient extends Pick<Agent, "steer" | "followUp" | "takeBack" | "abort"> {
  readonly state: Pick<AgentState, "queued">;
}

/** The open session's log, checkpoints and agent. Resuming, forking and undoing replace them. */
export class Conversation {
  readonly sessions: ProjectSessions;
  readonly instructions: readonly Instructions[];
  /** Messages that are queued once their files are read and their hooks have answered. */
  readonly arriving = new Set<Promise<unknown>>();
  readonly #runtime: Runtime;
  readonly #stopListening: () => void;
  #journal: SessionJournal;
  #snapshots: GitSnapshots;
  #compaction: Compaction;
  #agent: Agent;
  #turnTools: readonly Tool[] = [];
  #childHooks?: () => Hooks[];
  #recipient?: Recipient;

  /** Completes `services` to a runtime. */
  static open(services: Services, session: OpenSession): Runtime {
    return new Conversation(services, session).#runtime;
  }

  private constructor(services: Services, { journal, history }: OpenSession) {
    const { setup, checkout, extensions } = services;
    this.#runtime = { ...services, conversation: this };
    this.sessions = new ProjectSessions(setup);
    this.instructions = startingInstructions(services, checkout ? () => {} : this.#notify);
    this.#journal = journal;
    // A checkout's snapshots outlast its conversation, which starts afresh when a goal is resumed.
    this.#snapshots = this.sessions.snapshotsOf(checkout ? { id: "checkout" } : journal);
    this.#compaction = newCompaction(this.#runtime);
    this.#agent = this.#newAgent(history);
    this.#stopListening = extensions.onChange(() => this.#agent.configure(this.#promptAndTools()));
  }

  get journal(): SessionJournal {
    return this.#journal;
  }

  get snapshots(): GitSnapshots {
    return this.#snapshots;
  }

  get compaction(): Compaction {
    return this.#compaction;
  }

  get agent(): Agent {
    return this.#agent;
  }

  /** The agent that a message in mid-turn is for: the session's, or that of its goal in a checkout. */
  get recipient(): Recipient {
    return this.#recipient ?? this.#agent;
  }

  /** Makes `agent` the recipient, also of what is queued. Returns the function that ends that. */
  sendMessagesTo(agent: Recipient): () => void {
    const earlier = this.#recipient;
    const handOver = (to?: Recipient) => {
      const queued = this.recipient.takeBack();
      this.#recipient = to;
      for (const { content } of queued) this.recipient.steer(content);
    };
    handOver(agent);
    return () => handOver(earlier);
  }

  /** Those of a running `withTools`. They are kept here so that they survive a change of the other tools. */
  get turnTools(): readonly Tool[] {
    return this.#turnTools;
  }

  /** Offers more tools while `turn` runs. */
  async withTools<Result>(tools: readonly Tool[], turn: () => Promise<Result>): Promise<Result> {
    this.#turnTools = tools;
    this.updateTools();
    return turn().finally(() => {
      this.#turnTools = [];
      this.updateTools();
    });
  }

  /** Call it when other tools may be on offer, as when a goal has ended. */
  updateTools(): void {
    this.#agent.configure({ tools: this.#promptAndTools().tools });
  }

  childHooks(): Hooks[] {
    return this.#childHooks?.() ?? [];
  }

  /** Gives each new summariser and sub-agent more hooks. Returns the function that ends that. */
  useChildHooks(create: () => Hooks[]): () => void {
    this.#childHooks = create;
    return () => {
      this.#childHooks = undefined;
    };
  }

  /** Changes the provider, the model or another choice, from the next request on. */
  async choose(change: Choices): Promise<void> {
    const { router, setup } = this.#runtime;
    try {
      router.choose(overlay(router.choices, change));
    } catch (error) {
      // Another process may have stored the key that was missing.
      await setup.keyring.reread().catch(() => Promise.reject(error));
      router.choose(overlay(router.choices, change));
    }
    this.#agent.configure({ ...router.first, ...this.#promptAndTools() });
    await this.logChoices();
  }

  /** What the config filled in counts as chosen, since a resumed session overrides the config. */
  async logChoices(): Promise<void> {
    const { router } = this.#runtime;
    const { choices, plan } = router;
    for (const warning of router.fallbackWarnings()) this.#notify(warning);
    const entry = choicesEntry({ ...choices, ...plan.settled, endpoint: withoutQuery(choices.endpoint) });
    if (JSON.stringify(savedChoices(this.#agent.state.custom)) !== JSON.stringify(entry.data))
      await this.#agent.record(entry);
  }

  /** Switches, with the same model and settings, to another session: by default a new one. */
  async open(choice: SessionChoice = { noSession: this.#runtime.options.noSession }): Promise<void> {
    await this.switchTo(await this.sessions.open(choice, this.#notify));
  }

  async switchTo({ journal, history }: OpenSession): Promise<void> {
    await this.#closeLog();
    this.#journal = journal;
    this.#snapshots = this.sessions.snapshotsOf(journal);
    await this.continueFrom(history);
  }

  /** Continues from another point of this session's tree, to which the journal has moved. */
  async continueFrom(history: Entry[]): Promise<void> {
    this.#agent = this.#newAgent(history);
    await this.logChoices();
  }

  /** Assembles the agent again, after the config or the extensions have changed. */
  async rebuild(): Promise<void> {
    this.#compaction = newCompaction(this.#runtime);
    const tree = await this.#journal.tree();
    await this.continueFrom(tree.history(tree.tip));
  }

  async close(): Promise<void> {
    this.#stopListening();
    await this.#closeLog();
  }

  #notify = (message: string) => this.#runtime.bus.emit({ type: "notice", message });

  #promptAndTools() {
    return promptAndTools(this.#runtime, this.#agent.state.custom);
  }

  async #closeLog(): Promise<void> {
    if (!this.#journal.path && !this.#runtime.checkout?.isAttempt) await this.#snapshots.discard();
    this.#journal.close();
  }

  #newAgent(history: Entry[]): Agent {
    const { ledger, checkout, extensions, bus, toolbox } = this.#runtime;
    const journal = this.#journal;
    // A goal's own agent is shown as the session's, also when it works in a checkout.
    const shownIn = checkout && checkout.taskId === undefined ? checkout.owner.conversation.journal : journal;
    const own = {
      append(entry: Entry) {
        journal.append(entry);
        if (!checkout) ledger.count(entry);
        if (shownIn !== journal && entry.type === "message")
          shownIn.appendForDisplay({ ...entry, type: "goal_message" });
      },
    };
    // A checkout's spend is counted where its owner logs it.
    const agent = leadAgent(
      this.#runtime,
      history,
      checkout ? forwardSpend(checkout.owner.conversation.agent, own) : own,
    );
    agent.on((event) => {
      if (event.type !== "turn_complete" || "agent_id" in event) return;
      const { outcome, reason, denied } = event;
      try {
        shownIn.appendForDisplay(redactJson({ type: "ending", of: "turn", outcome, reason, denied }, toolbox.redactor));
      } catch {
        // A log that cannot be written has failed this turn, or will fail the next, and says so there.
      }
    });
    extensions.watch(agent, this.#runtime);
    agent.on((event) => bus.emit(event));
    return agent;
  }
}
