import {
  CONTRACT_VERSION,
  FREE,
  type Model,
  type ModelInfo,
  type ModelRequest,
  ProviderError,
  type ProviderSettings,
  type Reply,
  type ServedModel,
  type StreamEvent,
  streamReply,
} from "@pi2/ai";
import type { Runner } from "./engine/runner.ts";
import { DEFAULT_MODEL } from "./weights/default-model.ts";

export class LocalModel implements Model {
  readonly contract = CONTRACT_VERSION;
  readonly info: ModelInfo;
  readonly #settings: ProviderSettings;
  /** The engine holds one conversation's state, so its jobs run one at a time. */
  readonly #queue = new Queue();
  #runner?: Runner;
  #agreed = false;

  constructor(settings: ProviderSettings) {
    const { instance, model, contextWindow } = settings;
    this.#settings = settings;
    this.info = {
      provider: instance,
      wire: "local",
      model: model || DEFAULT_MODEL,
      contextWindow,
      images: false,
      price: FREE,
    };
  }

  async ready(signal?: AbortSignal): Promise<void> {
    if (!this.#runner) await this.#queue.run(signal, (stop) => this.#start(stop));
  }

  async list(): Promise<ServedModel[]> {
    const { storedModels } = await import("./weights/store.ts");
    const { model: id, contextWindow } = this.info;
    const others = storedModels(this.#settings.host.cacheDir, id);
    return [{ id, loaded: Boolean(this.#runner), contextWindow }, ...others.map((name) => ({ id: name }))];
  }

  stream(request: ModelRequest): AsyncIterable<StreamEvent> {
    return streamReply(this, request.signal, (reply) => this.#answer(request, reply));
  }

  dispose(): Promise<void> {
    this.#queue.abortAll(new ProviderError("other", "The local model was unloaded before it had answered."));
    return this.#queue.run(undefined, async () => {
      const runner = this.#runner;
      this.#runner = undefined;
      await runner?.dispose();
    });
  }

  /** Generation is buffered, so that a slow reader does not block the queue. */
  async *#answer(request: ModelRequest, reply: Reply): AsyncGenerator<void> {
    const left = new AbortController();
    const signal = AbortSignal.any([left.signal, request.signal ?? left.signal]);
    let wake = () => {};
    let over = false;
    const work = this.#queue.run(signal, async (stop) => {
      const runner = await this.#start(stop);
      for await (const _ of runner.answer({ ...request, signal: stop }, this.info, reply)) wake();
    });
    const end = () => {
      over = true;
      wake();
    };
    work.then(end, end);
    try {
      while (!over) {
        const written = new Promise<void>((resolve) => {
          wake = resolve;
        });
        yield;
        await written;
      }
      await work;
    } finally {
      left.abort();
    }
  }

  async #start(signal: AbortSignal): Promise<Runner> {
    if (this.#runner) return this.#runner;
    const { setUp } = await import("./set-up.ts");
    this.#runner = await setUp(this.info.model, this.#settings, signal, async (what) => {
      // A retry after a broken download must not ask again.
      if (!this.#agreed) await this.#settings.host.confirmDownload(what, signal);
      this.#agreed = true;
    });
    this.info.contextWindow = this.#runner.contextWindow;
    return this.#runner;
  }
}

/** Runs jobs one at a time. An aborted job rejects at once, but the next still waits until it has really stopped. */
class Queue {
  #last: Promise<unknown> = Promise.resolve();
  #all = new AbortController();

  run<T>(signal: AbortSignal | undefined, job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const stop = AbortSignal.any([this.#all.signal, signal ?? this.#all.signal]);
    return new Promise((resolve, reject) => {
      stop.throwIfAborted();
      const abort = () => reject(stop.reason);
      stop.addEventListener("abort", abort);
      this.#last = this.#last
        .then(() => (stop.aborted ? abort() : job(stop).then(resolve)))
        .catch(reject)
        .finally(() => stop.removeEventListener("abort", abort));
    });
  }

  /** Aborts the jobs so far, running or waiting. */
  abortAll(reason: Error): void {
    this.#all.abort(reason);
    this.#all = new AbortController();
  }
}
