import { setMaxListeners } from "node:events";
import {
  type ContentPart,
  type Message,
  type ModelInfo,
  type Reasoning,
  textOf,
  type UserMessage,
  untilAborted,
} from "@pi2/ai";
import { checkedHooks, checkedSetup, userMessage } from "./arguments.ts";
import { Bus, type Listener } from "./bus.ts";
import { applyEntry, type Conversation, type Entry, foldEntries } from "./conversation.ts";
import type { AgentEvent, TurnComplete } from "./events.ts";
import { Budget } from "./hooks/budget.ts";
import { callLimit } from "./hooks/call-limit.ts";
import { rejectedContent } from "./hooks/rejected-content.ts";
import { repeatGuard } from "./hooks/repeat-guard.ts";
import { retry } from "./hooks/retry.ts";
import { unusableReply } from "./hooks/unusable-reply.ts";
import type { AgentSetup, HookContext, Hooks, Stop } from "./hooks.ts";
import { runTurn } from "./loop.ts";
import type { Journal, Policy } from "./ports.ts";
import type { Tool } from "./tool.ts";
import { Stopped, type Turn } from "./turn.ts";

export type Input = string | ContentPart[];

export interface AgentOptions extends AgentSetup {
  /** These run after the built-in hooks, so their choice of recovery wins. */
  hooks?: readonly Hooks[];
  /** Without one, every call runs. */
  policy?: Policy;
  journal?: Journal;
  /** The entries of the conversation to continue. */
  history?: Iterable<Entry>;
  /** Tool calls a turn, after which the model gets one request to wrap up. */
  maxCalls?: number;
  /** Returns a promise while a listener is slow. The model's stream and the tools' output wait for it. */
  drained?(): Promise<void> | undefined;
}

export interface RunOptions {
  signal?: AbortSignal;
  /** For this run only, after the agent's own. */
  hooks?: readonly Hooks[];
  /** @internal A program wrote the input, so it is not shown as the user's. */
  generated?: boolean;
}

export interface AgentState extends Readonly<Omit<Conversation, "messages">> {
  messages: readonly Message[];
  model: ModelInfo;
  reasoning?: Reasoning;
  tools: readonly Tool[];
  isStreaming: boolean;
  /** The ids of the calls that have started and not ended. */
  pendingToolCalls: string[];
  /** The texts that the model has not seen yet. */
  queued: { steering: string[]; followUps: string[] };
}

/** Creates a child agent, adding what it shares with its parent, such as a budget. */
export type AgentFactory = (options: AgentOptions) => Agent;

/** A child agent's journal: its spend goes to `owner`, and all its entries to `own`. */
export function forwardSpend(owner: Pick<HookContext, "record">, own?: Journal): Journal {
  return {
    async append(entry) {
      if (entry.type === "spend") await owner.record(entry);
      await own?.append(entry);
    },
  };
}

/** The options that a child agent shares with `owner`: its budgets and its record of spend. */
export function sharedWith(owner: HookContext): Pick<AgentOptions, "hooks" | "journal"> {
  return { hooks: owner.hooks?.filter((hook) => hook instanceof Budget), journal: forwardSpend(owner) };
}

/** One conversation with a model and tools. Two agents share nothing. */
export class Agent {
  readonly #bus = new Bus<AgentEvent>();
  readonly #setup: AgentSetup;
  readonly #conversation: Conversation;
  readonly #hooks: readonly Hooks[];
  readonly #policy?: Policy;
  readonly #journal?: Journal;
  readonly #drained: AgentOptions["drained"];
  readonly #steering: UserMessage[] = [];
  readonly #followUps: UserMessage[] = [];
  readonly #pendingCalls = new Set<string>();
  #running?: AbortController;

  constructor({ hooks = [], policy, journal, history = [], maxCalls, drained, ...setup }: AgentOptions) {
    this.#setup = checkedSetup(setup);
    this.#conversation = foldEntries(history);
    const limit = maxCalls === undefined ? [] : [callLimit(maxCalls)];
    this.#hooks = [retry, rejectedContent, ...limit, unusableReply(), repeatGuard(), ...checkedHooks(hooks)];
    this.#policy = policy;
    this.#journal = journal;
    this.#drained = drained;
    this.on((event) => {
      if (event.type === "tool_start") this.#pendingCalls.add(event.id);
      else if (event.type === "tool_end") this.#pendingCalls.delete(event.id);
      else if (event.type === "turn_complete") this.#pendingCalls.clear();
    });
  }

  /** What the next request will be made with. */
  get setup(): Readonly<AgentSetup> {
    return this.#setup;
  }

  get state(): AgentState {
    return {
      ...this.#conversation,
      model: this.#setup.model.info,
      reasoning: this.#setup.reasoning,
      tools: this.#setup.tools ?? [],
      isStreaming: this.#running !== undefined,
      pendingToolCalls: [...this.#pendingCalls],
      queued: { steering: this.#steering.map(textOf), followUps: this.#followUps.map(textOf) },
    };
  }

  /** Listens to every event. Returns the function that stops listening. */
  on(listener: Listener<AgentEvent>): () => void {
    return this.#bus.on(listener);
  }

  /** Runs a turn, and then any follow-ups, yielding their events. Leaving the loop early aborts. */
  prompt(input: Input): AsyncIterable<AgentEvent> {
    return this.#bus.during(
      () => this.run(input),
      () => this.abort(),
    );
  }

  /** Like `prompt`, but resolves to how the last turn ended. A turn that fails resolves too. */
  run(input: Input, options: RunOptions = {}): Promise<TurnComplete> {
    const { signal, hooks = [], generated } = options;
    return this.#exclusively(signal, async (running) => {
      for (let next: UserMessage = { ...userMessage(input), ...(generated && { generated }) }; ; ) {
        const complete = await runTurn(this.#turn(running, hooks), next);
        const queued = complete.outcome === "done" && (this.#steering.shift() ?? this.#followUps.shift());
        if (!queued) return complete;
        next = queued;
      }
    });
  }

  /** Runs `work` between turns, with a HookContext, as for a compaction on request. `abort` cancels it. */
  between<Result>(work: (context: HookContext) => Promise<Result>): Promise<Result> {
    return this.#exclusively(undefined, (running) => work(this.#turn(running)));
  }

  /** Queues a message that the model reads before its next request. */
  steer(input: Input): void {
    this.#steering.push(userMessage(input));
  }

  /** Queues a message that starts a turn of its own, once a turn has ended with an answer. */
  followUp(input: Input): void {
    this.#followUps.push(userMessage(input));
  }

  /** Stops the running turn, and hands back the queued messages that the model has not seen. */
  abort(stop: Stop = { outcome: "aborted", reason: "Interrupted." }): UserMessage[] {
    this.#running?.abort(new Stopped(stop));
    return this.takeBack();
  }

  /** Removes and returns the queued messages that the model has not seen. The turn goes on. */
  takeBack(): UserMessage[] {
    return [...this.#steering.splice(0), ...this.#followUps.splice(0)];
  }

  /** Takes effect at the next request, also within a turn. */
  configure(change: Partial<AgentSetup>): void {
    Object.assign(this.#setup, checkedSetup({ ...this.#setup, ...change }));
  }

  /** Stores an entry, then applies it to the conversation. */
  record(entry: Entry): Promise<void> {
    return this.#record(entry, this.#hooks);
  }

  async #record(entry: Entry, hooks: readonly Hooks[]): Promise<void> {
    await this.#journal?.append(entry);
    applyEntry(this.#conversation, entry);
    if (entry.type === "spend") for (const hook of hooks) hook.onSpend?.(entry);
  }

  async #exclusively<Result>(
    outer: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    if (this.#running) throw new Error("A turn is running. Use steer() or followUp(), or wait for it to end.");
    this.#running = new AbortController();
    const abort = () => void this.abort(outer?.reason instanceof Stopped ? outer.reason.stop : undefined);
    outer?.addEventListener("abort", abort);
    if (outer?.aborted) abort();
    // Calls that run together each listen to it.
    setMaxListeners(0, this.#running.signal);
    try {
      return await work(this.#running.signal);
    } finally {
      outer?.removeEventListener("abort", abort);
      this.#running = undefined;
    }
  }

  #turn(signal: AbortSignal, more: readonly Hooks[] = []): Turn {
    const hooks = [...this.#hooks, ...checkedHooks(more)];
    return {
      signal,
      setup: this.#setup,
      conversation: this.#conversation,
      hooks,
      policy: this.#policy,
      steering: this.#steering,
      denied: [],
      configure: (change) => this.configure(change),
      record: (entry) => this.#record(entry, hooks),
      emit: (event) => this.#bus.emit(event),
      drained: () => {
        const behind = signal.aborted ? undefined : this.#drained?.();
        return behind && untilAborted(behind, signal).catch(() => {});
      },
    };
  }
}
