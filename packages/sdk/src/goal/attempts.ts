// What a session does for a goal with `--attempts`.
import type { Agent, Input, Stop } from "@pi2/agent-core";
import { messageOf } from "@pi2/agent-core/internal";
import { UsageError } from "@pi2/ai/text";
import type { Conversation, Recipient } from "../runtime/conversation.ts";
import type { Runtime } from "../runtime/runtime.ts";

/** A model that cannot be used is better found now than when the other attempts have been paid for. */
export async function checkModels({ router, ledger }: Runtime, models: readonly string[], hasBudget: boolean) {
  const routes = models.map((name) => {
    try {
      return router.open(router.plan.route(name));
    } catch (error) {
      throw new UsageError(`--attempts cannot use ${name}: ${messageOf(error)}`);
    }
  });
  if (hasBudget) await ledger.requirePrices(routes);
}

/** Gives each message from the user to all the attempts. It counts as queued until one of them has read it. */
export class AllAttempts implements Recipient {
  readonly #conversation: Conversation;
  readonly #agents = new Set<Agent>();
  #stopReceiving?: () => void;

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  /** Returns the function that takes it out again. All join before any has a turn. */
  join(agent: Agent): () => void {
    const queued = this.takeBack();
    this.#agents.add(agent);
    for (const { content } of queued) this.steer(content);
    this.#stopReceiving ??= this.#conversation.sendMessagesTo(this);
    return () => {
      this.#stopReceiving?.();
      this.#stopReceiving = undefined;
      this.#agents.delete(agent);
    };
  }

  get state(): Recipient["state"] {
    const [shortest = []] = [...this.#agents]
      .map(({ state }) => state.queued.steering)
      .sort((a, b) => a.length - b.length);
    return { queued: { steering: shortest, followUps: [] } };
  }

  steer(input: Input): void {
    for (const agent of this.#agents) agent.steer(input);
  }

  followUp(input: Input): void {
    this.steer(input);
  }

  takeBack() {
    const unread = this.state.queued.steering.length;
    const taken = [...this.#agents].map((agent) => {
      const queued = agent.takeBack();
      for (const { content } of queued.splice(0, queued.length - unread)) agent.steer(content);
      return queued;
    });
    return taken[0] ?? [];
  }

  abort(stop?: Stop) {
    const queued = this.takeBack();
    for (const agent of this.#agents) agent.abort(stop);
    return queued;
  }
}
