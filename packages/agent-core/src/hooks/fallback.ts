import type { ErrorKind, Model } from "@pi2/ai";
import {
  type HookContext,
  type Hooks,
  messageOf,
  type Recovery,
  type RequestFailure,
  type Route,
  routeOf,
} from "../hooks.ts";

export interface FallbackOptions {
  /** The targets, in order. */
  chain(): readonly string[];
  /** Rejects if the target cannot be used, for want of a key, say. */
  open(target: string): Promise<Route>;
  /** @internal Something else sets the model for each turn, so the last one used stays until then. */
  stays?: boolean;
}

/** An outage or a plan's limit may be over by the next turn; a wrong key or an empty account will not be. */
const FAILURES: Record<ErrorKind, "outage" | "lasting" | undefined> = {
  rate: "outage",
  transient: "outage",
  auth: "lasting",
  quota: "lasting",
  overflow: undefined,
  other: undefined,
};

const FIRST_CHOICE = -1;

/**
 * Falls back to the next model in a chain when one fails for good. After an outage, the next turn starts from the first
 * again.
 */
export class FallbackChain implements Hooks {
  readonly name = "fallback";
  readonly #options: FallbackOptions;
  /** Where in the chain each turn starts, and where this one is. */
  #start = FIRST_CHOICE;
  #position = FIRST_CHOICE;
  #away = false;
  #firstChoice?: Route;
  /** The chain index of each model that has failed in this turn, in case another hook switches back to it. */
  readonly #left = new Map<Model, number>();

  constructor(options: FallbackOptions) {
    this.#options = options;
  }

  /** @internal Whether the turn has fallen back. Other hooks should then leave the model alone. */
  get away(): boolean {
    return this.#away;
  }

  /** Forgets the failures so far, as when the user has chosen anew. */
  reset(): void {
    this.#start = this.#position = FIRST_CHOICE;
    this.#away = false;
  }

  /** Comes after whatever sets the first choice for the turn. */
  async beforeTurn(_: unknown, context: HookContext): Promise<void> {
    const target = this.#options.chain()[this.#start];
    this.#position = this.#start;
    this.#left.clear();
    if (target === undefined) this.#firstChoice = routeOf(context.setup);
    this.#away = target !== undefined;
    if (target !== undefined) context.configure(await this.#options.open(target));
  }

  afterTurn(_: unknown, context: HookContext): undefined {
    if (this.#away && this.#start === FIRST_CHOICE && !this.#options.stays) context.configure(this.#firstChoice ?? {});
  }

  async onRequestError({ error, recovery }: RequestFailure, context: HookContext): Promise<Recovery | undefined> {
    if (recovery.action !== "fail" || !FAILURES[error.kind]) return undefined;
    const target = await this.#next(context);
    return target === undefined ? undefined : { action: "fallback", target };
  }

  async recover({ error, recovery }: RequestFailure, context: HookContext): Promise<Recovery | undefined> {
    const target = recovery.action === "fallback" ? (recovery.target ?? (await this.#next(context))) : undefined;
    if (target === undefined) return undefined;
    context.configure(await this.#options.open(target));
    const position = this.#options.chain().indexOf(target, this.#position + 1);
    const lasts = FAILURES[error.kind] === "lasting" && !error.resets;
    if (position >= 0 && this.#position === this.#start && lasts) this.#start = position;
    this.#position = Math.max(this.#position, position);
    this.#away = true;
    return { action: "fallback", target };
  }

  async #next(context: HookContext): Promise<string | undefined> {
    const { model } = context.setup;
    this.#position = this.#left.get(model) ?? this.#position;
    this.#left.set(model, this.#position);
    const failed = model.info;
    for (const target of this.#options.chain().slice(this.#position + 1)) {
      try {
        const { info } = (await this.#options.open(target)).model;
        if (info.provider !== failed.provider || info.model !== failed.model) return target;
      } catch (error) {
        context.emit({ type: "notice", message: `Passing over the fallback ${target}: ${messageOf(error)}` });
      }
    }
    return undefined;
  }
}
