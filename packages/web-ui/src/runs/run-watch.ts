import { type HttpClient, HttpError, messageOf, type RunInfo } from "@pi2/client";

/** A browser has few connections for all its tabs, so the list is polled, and a stream is kept for what is on show. */
const SHOWN_EVERY_MS = 2000;
const OTHERWISE_EVERY_MS = 5000;

export const isUnderWay = ({ state }: RunInfo) => state === "running" || state === "waiting";

const watches = new WeakMap<HttpClient, RunWatch>();

/** The runs of a server. All the elements that have the same client share one. */
export class RunWatch {
  runs?: RunInfo[];
  /** Why the list may be out of date. */
  problem = "";
  readonly #client: HttpClient;
  /** Each with whether it shows the runs. */
  readonly #listeners = new Map<() => void, boolean>();
  #timer?: ReturnType<typeof setTimeout>;
  #requests = 0;

  static of(client: HttpClient): RunWatch {
    const watch = watches.get(client) ?? new RunWatch(client);
    watches.set(client, watch);
    return watch;
  }

  private constructor(client: HttpClient) {
    this.#client = client;
  }

  /** Returns the function that stops listening. */
  listen(listener: () => void, shown = true): () => void {
    this.#listeners.set(listener, shown);
    this.refresh();
    return () => this.#listeners.delete(listener);
  }

  async refresh(): Promise<void> {
    clearTimeout(this.#timer);
    if (this.#listeners.size === 0) return;
    const mine = ++this.#requests;
    const shown = !document.hidden && [...this.#listeners.values()].includes(true);
    const outcome = await this.#client.runs().catch((error: Error) => error);
    if (mine !== this.#requests) return;
    if (outcome instanceof Error) this.problem = messageOf(outcome);
    else [this.runs, this.problem] = [outcome, ""];
    // Until there is another token, which brings a `refresh`.
    if (!(outcome instanceof HttpError && outcome.status === 401))
      this.#timer = setTimeout(() => this.refresh(), shown ? SHOWN_EVERY_MS : OTHERWISE_EVERY_MS);
    for (const listener of [...this.#listeners.keys()]) listener();
  }
}
