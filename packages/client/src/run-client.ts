import type { Snapshot, SnapshotOptions } from "@pi2/host";
import type { AttachRequest, RunStatus, RunTransport } from "@pi2/host/runs";
import type { RpcEvent, RpcRequest, Session, SessionEvent } from "@pi2/sdk";
import { RpcConnection, RpcError } from "./rpc.ts";

/** A session in another process, through its run's socket. `Runs.connect` gives the transport. */
export class RunClient {
  /** Resolves when the connection has ended, as it does with the run's process. */
  readonly closed: Promise<void>;
  readonly #rpc: RpcConnection;
  readonly #transport: RunTransport;
  readonly #listeners = new Set<(event: SessionEvent) => unknown>();
  readonly #watchers = new Set<(status: RunStatus) => unknown>();
  #status?: RunStatus;

  /** Resolves to nothing if the run ends before it has said how it stands. */
  static async open(transport: RunTransport): Promise<RunClient | undefined> {
    const client = new RunClient(transport);
    await Promise.race([new Promise((resolve) => client.onStatus(resolve)), client.closed]);
    if (!client.#status) return undefined;
    await client.#rpc.connected();
    return client;
  }

  private constructor(transport: RunTransport) {
    this.#transport = transport;
    this.#rpc = new RpcConnection(transport);
    this.closed = this.#rpc.closed;
    this.#rpc.on((event) => this.#hear(event));
  }

  /** The run's row, whether it is busy, and its model, usage and queued messages. */
  get status(): RunStatus {
    if (!this.#status) throw new RpcError("The run has not said how it stands.");
    return this.#status;
  }

  get state(): RunStatus["state"] {
    return this.status.state;
  }

  get busy(): boolean {
    return this.status.busy;
  }

  get file(): string {
    return this.status.run.session;
  }

  /** Listens to the session's events. They include the withdrawal of a question that any client has answered. */
  on(listener: (event: SessionEvent) => unknown): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  onStatus(listener: (status: RunStatus) => unknown): () => void {
    this.#watchers.add(listener);
    return () => this.#watchers.delete(listener);
  }

  /** The command goes on if this client leaves. */
  execute = ((command: RpcRequest) => this.#rpc.request(command)) as Session["execute"];

  /**
   * Calls `show` with the session so far, and `listener` with every event after that, until the connection ends. The run
   * then counts this client as someone who can answer, and stays for it.
   */
  async attach(
    part: SnapshotOptions,
    show: (snapshot: Snapshot) => void,
    listener: (event: SessionEvent) => unknown,
  ): Promise<void> {
    // Not after the `await`, by when later lines may have been read.
    const stopWaiting = this.#rpc.on((event) => {
      if (event.type !== "ok" || event.for !== "attach") return;
      stopWaiting();
      show(event as typeof event & Snapshot);
      this.on(listener);
    });
    const request: AttachRequest = { type: "attach", ...part };
    await this.#rpc.request(request as unknown as RpcRequest);
  }

  /** Only disconnects. */
  close(): void {
    this.#transport.close();
  }

  #hear(event: RpcEvent | RunStatus): void {
    if (event.type === "run_status") {
      this.#status = event;
      for (const watcher of this.#watchers) watcher(event);
    } else if (event.request_id === undefined && event.type !== "ready" && event.type !== "bye") {
      for (const listener of [...this.#listeners]) listener(event);
    }
  }
}
