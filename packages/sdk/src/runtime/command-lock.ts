import type { Stop } from "@pi2/agent-core";
import { Stopped } from "@pi2/agent-core/internal";

/** Held by the one command that needs the conversation to itself, such as a turn, a goal or an undo. */
export class CommandLock {
  #holder?: AbortController;

  get busy(): boolean {
    return this.#holder !== undefined;
  }

  /** Aborted when the running command is. */
  get signal(): AbortSignal {
    return (this.#holder ?? new AbortController()).signal;
  }

  /** The caller checks `busy` first. */
  async hold<Result>(command: () => Promise<Result>): Promise<Result> {
    this.#holder = new AbortController();
    return command().finally(() => {
      this.#holder = undefined;
    });
  }

  abort(stop: Stop): void {
    this.#holder?.abort(new Stopped(stop));
  }
}
