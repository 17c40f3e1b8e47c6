import type { Command, Session, SessionOptions, Stop } from "@pi2/sdk";
import { SETTINGS } from "./command-terms.ts";

export type CreateSession = (options: SessionOptions) => Promise<Session>;

/** A session that is in memory only from `open` until `release`, and comes back with its settings. */
export class SessionHandle {
  /** The last that has opened. After `release` it is closed, and can only be looked at. */
  session?: Session;
  readonly #options: SessionOptions;
  readonly #create: CreateSession;
  readonly #settings = new Map<string, Command>();
  #opening?: Promise<Session>;
  #closing: Promise<unknown> = Promise.resolve();

  constructor(options: SessionOptions, create: CreateSession) {
    this.#options = options;
    this.#create = create;
  }

  get inMemory(): boolean {
    return this.#opening !== undefined;
  }

  get hasSettings(): boolean {
    return this.#settings.size > 0;
  }

  open(): Promise<Session> {
    if (this.#opening) return this.#opening;
    this.session = undefined;
    const opening = this.#closing.then(() => this.create());
    this.#opening = opening;
    const settle = (session?: Session) => {
      if (this.#opening !== opening) return;
      this.session = session;
      if (!session) this.#opening = undefined;
    };
    opening.then(settle, () => settle());
    return opening;
  }

  /** Closes the session and unlocks its file. */
  release(stop?: Stop): Promise<unknown> {
    const close = (session: Session) => session.close(stop);
    // At once where it can, so that nothing else gets to abort the turn first.
    const closed = this.#opening && (this.session ? close(this.session) : this.#opening.then(close));
    this.#opening = undefined;
    this.#closing = Promise.allSettled([this.#closing, closed]);
    return this.#closing;
  }

  /** Call it with each command that has been carried out. */
  keep(command: Command): void {
    if (!SETTINGS.includes(command.type)) return;
    // To the end, since a later setting may depend on an earlier one.
    this.#settings.delete(command.type);
    this.#settings.set(command.type, command);
  }

  async create(more: SessionOptions = {}): Promise<Session> {
    const options = { ...this.#options, ...more };
    const session = await this.#create(options);
    for (const setting of this.#settings.values()) {
      await session.execute(setting).catch((error: Error) => {
        options.onEvent?.({ type: "notice", message: `"${setting.type}" no longer holds: ${error.message}` });
        this.#settings.delete(setting.type);
      });
    }
    return session;
  }
}
