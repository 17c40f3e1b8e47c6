import {
  FREE,
  type Model,
  type ModelInfo,
  type ModelRequest,
  model,
  ProviderError,
  type ProviderSettings,
  type ServedModel,
  type StreamEvent,
  untilAborted,
} from "@pi2/ai";
import { messageOf } from "@pi2/ai/text";
import { PodError, type Pods, type Tunnel } from "@pi2/pods";
import { openPods, podsFolder } from "./open-pods.ts";

interface SharedTunnel {
  id: string;
  key: string;
  opened: Promise<Tunnel>;
  users: number;
}

/** The sessions of a server, and a session's fallbacks, use one connection for each model. */
const TUNNELS = new Map<string, SharedTunnel>();

/** A model on the Chat wire, behind a tunnel. */
export class PodModel {
  readonly #settings: ProviderSettings;
  readonly #pods: Pods;
  readonly #name: string;
  #tunnel?: SharedTunnel;
  #current?: { id: string; model: Model };

  constructor(settings: ProviderSettings) {
    this.#settings = settings;
    this.#pods = openPods(settings.env ?? {});
    this.#name = settings.instance.slice(settings.profile.length + 1, -1);
  }

  get info(): ModelInfo | undefined {
    return this.#current?.model.info;
  }

  async ready(signal?: AbortSignal): Promise<void> {
    await this.#connected(signal);
  }

  /** As it was started, so that a list needs no connection. */
  list(): ServedModel[] {
    try {
      const { model: id, contextWindow, images } = this.#pods.model(this.#name);
      return [{ id, contextWindow, images, loaded: true }];
    } catch (error) {
      throw asProviderError(error);
    }
  }

  async *stream(request: ModelRequest): AsyncGenerator<StreamEvent> {
    let connected: Model;
    try {
      connected = await this.#connected(request.signal);
    } catch (error) {
      request.signal?.throwIfAborted();
      return yield { type: "error", error: asProviderError(error) };
    }
    yield* connected.stream(request);
  }

  async dispose(): Promise<void> {
    const shared = this.#tunnel;
    this.#tunnel = undefined;
    if (!shared || --shared.users > 0) return;
    TUNNELS.delete(shared.id);
    (await shared.opened.catch(() => undefined))?.close();
  }

  async #connected(signal?: AbortSignal): Promise<Model> {
    try {
      const key = (await this.#settings.getCredential?.(signal))?.key ?? "";
      // The name has been started on another pod.
      if (key && this.#tunnel && this.#tunnel.key !== key) void this.dispose();
      this.#tunnel ??= this.#share(key);
      const credential = { key: this.#tunnel.key };
      const tunnel = await this.#tunnel.opened;
      const served = await untilAborted(tunnel.ready(), signal);
      // Another model may have been started under the name.
      const id = JSON.stringify([tunnel.url, served]);
      if (this.#current?.id === id) return this.#current.model;
      const { instance: name, ...settings } = this.#settings;
      const made = model(
        { name, wire: "chat", baseUrl: tunnel.url, server: "vllm", quirks: { thinking: "template" } },
        {
          ...settings,
          baseUrl: undefined,
          getCredential: async () => credential,
          model: settings.model ?? served.model,
          contextWindow: settings.contextWindow ?? served.contextWindow,
          images: settings.images ?? this.#pods.model(this.#name).images,
          price: FREE,
        },
      );
      this.#current = { id, model: made };
      return made;
    } catch (error) {
      signal?.throwIfAborted();
      throw asProviderError(error, this.#current !== undefined);
    }
  }

  #share(key: string): SharedTunnel {
    const id = JSON.stringify([podsFolder(this.#settings.env ?? {}), this.#pods.model(this.#name).name, key]);
    const shared = TUNNELS.get(id) ?? { id, key, opened: this.#pods.tunnel(this.#name, { key }), users: 0 };
    TUNNELS.set(id, shared);
    shared.users++;
    return shared;
  }
}

/** Whatever keeps a pod from answering is an outage, for the fallback chain. Only a connection that was lost is retried. */
function asProviderError(error: unknown, hasAnswered = false): ProviderError {
  if (ProviderError.is(error)) return error;
  if (!(error instanceof PodError)) return new ProviderError("other", messageOf(error));
  return new ProviderError("transient", error.message, { retryable: hasAnswered && error.kind === "unreachable" });
}
