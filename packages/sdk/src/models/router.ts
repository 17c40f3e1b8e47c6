import { autoMode, FallbackChain, type Hooks, type Route } from "@pi2/agent-core";
import { escalateOnFailures, messageOf, nextStrongerRoute } from "@pi2/agent-core/internal";
import type { Host } from "@pi2/ai";
import { didYouMean } from "@pi2/ai/text";
import type { Choices } from "../config/settings.ts";
import { profileNames } from "../providers/registry.ts";
import type { Setup } from "../setup/setup.ts";
import { type Connected, connect } from "./connect.ts";
import { type PlannedRoute, planRouting, type RoutingPlan } from "./routing-plan.ts";

/** Holds a session's models, and makes the hooks that move a turn between them. */
export class Router {
  plan: RoutingPlan;
  readonly #setup: Setup;
  readonly #host: Host;
  /** A model remembers what it has found out, and a local one holds its weights. */
  readonly #models: Map<string, Connected>;
  /** During a goal: where the last turn ended, and so where the next starts. */
  #held?: { route?: Route };
  #chain?: FallbackChain;
  #choices: Choices;

  constructor(choices: Choices, setup: Setup, host: Host, models = new Map<string, Connected>()) {
    this.#models = models;
    this.#choices = choices;
    this.#setup = setup;
    this.#host = host;
    this.plan = this.#checked(choices);
  }

  get choices(): Choices {
    return this.#choices;
  }

  get first(): Route {
    return this.open(this.plan.first);
  }

  /** Throws, and changes nothing, if the choices cannot be used. */
  choose(choices: Choices): void {
    this.plan = this.#checked(choices);
    this.#choices = choices;
    this.#chain?.reset();
    if (this.#held) this.#held = {};
  }

  /** For another conversation, on the same models. */
  another(): Router {
    return new Router(this.#choices, this.#setup, this.#host, this.#models);
  }

  /** Keeps the rung from one turn to the next. Returns the function that ends that. */
  hold(): () => void {
    this.#held = {};
    return () => {
      this.#held = undefined;
    };
  }

  /** While it is held: makes the next turn start with the model of this name. */
  startWith(name: string): void {
    this.#held &&= { route: this.open(this.plan.route(name)) };
  }

  nextRung(): Route | undefined {
    const rungs = this.plan.ladder.map((rung) => this.open(rung));
    return this.#chain?.away ? undefined : nextStrongerRoute(this.#held?.route ?? this.first, rungs);
  }

  /** Makes the next turn start a rung higher, if there is one. */
  climb(): Route | undefined {
    const route = this.nextRung();
    if (route) this.#held = { route };
    return route;
  }

  open({ reasoning, ...target }: PlannedRoute): Route & { model: Connected } {
    const { provider, endpoint, model, contextWindow, substitute } = target;
    const key = JSON.stringify([provider?.toLowerCase(), endpoint, model, contextWindow, substitute]);
    const connected = this.#models.get(key) ?? connect(target, this.#setup, this.#host);
    this.#models.set(key, connected);
    return { model: connected, reasoning };
  }

  /** The routes that a turn may take while nothing fails. */
  usualRoutes(plan = this.plan): Route[] {
    return [plan.first, ...Object.values(plan.auto ?? {}), ...plan.ladder].map((route) => this.open(route));
  }

  /** Problems with the fallback chain, to report before a failure needs it. */
  fallbackWarnings(): string[] {
    return this.plan.fallback.flatMap((name) => {
      try {
        const route = this.plan.route(name);
        this.open(route);
        const hint = route.model === name ? didYouMean(name, profileNames(this.#setup.config)) : "";
        return hint && /^[a-z]+$/i.test(name) ? `The fallback ${name} is taken for a model's id.${hint}` : [];
      } catch (error) {
        return `The fallback ${name} cannot be used: ${messageOf(error)}`;
      }
    });
  }

  /** For the session's own agent. Each turn starts from the first choice. */
  hooks(): Hooks[] {
    const chain = this.fallbackChain();
    this.#chain = chain;
    const pair = async () => {
      const { auto } = this.plan;
      return auto && !chain.away && !this.#held?.route
        ? { light: this.open(auto.light), pro: this.open(auto.pro) }
        : undefined;
    };
    const ladder = async () => (chain.away ? [] : this.plan.ladder.map((rung) => this.open(rung)));
    const firstChoice: Hooks = {
      name: "first choice",
      beforeTurn: (_, context) => context.configure(this.#held?.route ?? this.first),
      afterTurn: (_, { setup: { model, reasoning } }) => {
        if (this.#held && !chain.away) this.#held = { route: { model, reasoning } };
      },
    };
    return [firstChoice, chain, autoMode(pair), escalateOnFailures(ladder)];
  }

  fallbackChain(): FallbackChain {
    return new FallbackChain({
      chain: () => this.plan.fallback,
      stays: true,
      open: async (name) => this.open(this.plan.route(name)),
    });
  }

  async dispose(): Promise<void> {
    await Promise.allSettled([...this.#models.values()].map((model) => model.dispose?.()));
    this.#models.clear();
  }

  #checked(choices: Choices): RoutingPlan {
    const plan = planRouting(choices, this.#setup);
    this.usualRoutes(plan);
    return plan;
  }
}
