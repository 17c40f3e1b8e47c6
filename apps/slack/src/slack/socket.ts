// Keeps a Socket Mode connection open. The SDK's own reconnecting ends the process when the network is down.
import { UsageError } from "@pi2/sdk";
import { SocketModeClient } from "@slack/socket-mode";
import { type Api, BAD_TOKEN, causeOf, clientOptions, reasonOf, retryAfter, SILENT } from "./api.ts";
import type { Network } from "./network.ts";

const HELLO_MS = 45_000;
/** A connection that ends sooner counts as a failure, so that pi2 does not reconnect without a pause. */
const STEADY_MS = 10_000;

export interface SocketOptions {
  token: string;
  network: Network;
  api: Api;
  log(line: string): void;
  /** The envelope is acknowledged as soon as this returns, so it must only store it. */
  onEnvelope(type: string, payload: unknown): void;
  /** Events may have been missed since the last `onDown`, or before the first connection. */
  onUp(): void;
  onDown(): void;
}

/** One connection. */
class Link extends SocketModeClient {
  connections = 0;
  /** Slack has said that it will soon close this connection. */
  readonly expiring = new Promise<false>((resolve) => this.once("expiring", () => resolve(false)));
  readonly ended = new Promise<true>((resolve) => this.once("disconnected", () => resolve(true)));

  protected override async onWebSocketMessage(...[data, ...rest]: Parameters<SocketModeClient["onWebSocketMessage"]>) {
    try {
      const { type, reason, num_connections } = JSON.parse(String(data));
      if (type === "hello") this.connections = num_connections;
      if (type === "disconnect" && reason !== "link_disabled") this.emit("expiring");
      else await super.onWebSocketMessage(data, ...rest);
    } catch {
      // What is not an envelope gets no ack.
    }
  }
}

export class Socket {
  readonly #options: SocketOptions;
  readonly #links = new Set<Link>();
  #closed = false;

  constructor(options: SocketOptions) {
    this.#options = options;
  }

  /** Resolves once connected. `lost` rejects if Slack later refuses the token. */
  async open(): Promise<{ lost: Promise<void> }> {
    const { log, network, onUp } = this.#options;
    const link = await this.#connect().catch((error) => {
      throw tokenProblem(error) ?? new Error(`Cannot open a socket to ${network.api.host}: ${causeOf(error)}`);
    });
    if (link.connections > 1)
      log("This Slack app has another connection, which gets some of its messages. Run one pi2 slack for each app.");
    onUp();
    return { lost: this.#keep(link) };
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#links].map((link) => link.disconnect()));
  }

  async #keep(first: Link): Promise<void> {
    const { api, log, onUp, onDown } = this.#options;
    let failures = 0;
    for (let link = first; ; ) {
      const steady = api.sleep(STEADY_MS).then(() => true, Boolean);
      let down = false;
      const onEnd = () => {
        down = true;
        onDown();
      };
      link.once("disconnected", onEnd);
      await Promise.race([link.expiring, link.ended]);
      failures = (await Promise.race([steady, false])) ? 0 : failures + 1;
      const old = link;
      let tries = 0;
      while (link === old) {
        if (failures > 1) await api.backOff(failures - 1).catch(() => {});
        if (this.#closed) return;
        link = await this.#connect().catch(async (error) => {
          const problem = tokenProblem(error);
          if (problem) throw problem;
          failures++;
          if (++tries === 3) log(`The connection to Slack is lost (${causeOf(error)}). pi2 keeps trying.`);
          await api.sleep(1000 * (retryAfter(error) ?? 0)).catch(() => {});
          return old;
        });
      }
      old.off("disconnected", onEnd);
      // Slack closes the old one itself, but must not be left to count it for long.
      api.sleep(STEADY_MS).then(() => (this.#links.has(old) ? old.disconnect() : undefined), Boolean);
      if (tries >= 3) log("Connected to Slack again.");
      if (down) onUp();
    }
  }

  async #connect(): Promise<Link> {
    const { token, network, onEnvelope } = this.#options;
    const link = new Link({
      appToken: token,
      autoReconnectEnabled: false,
      clientPingTimeout: 15_000,
      clientOptions: clientOptions(network),
      dispatcher: network,
      logger: SILENT,
    });
    link.on("slack_event", ({ type, body, ack }: { type: string; body: unknown; ack(): Promise<void> }) => {
      if (this.#closed) return;
      onEnvelope(type, body);
      // Without its ack the event comes again.
      ack().catch(() => {});
    });
    this.#links.add(link);
    void link.ended.then(() => this.#links.delete(link));
    const timer = setTimeout(() => link.disconnect(), HELLO_MS);
    try {
      await link.start();
      return link;
    } catch (error) {
      void link.disconnect();
      throw error ?? new Error("the socket closed before Slack's hello");
    } finally {
      clearTimeout(timer);
    }
  }
}

function tokenProblem(error: unknown): UsageError | undefined {
  const reason = reasonOf(error) ?? "";
  if (!BAD_TOKEN.test(reason) && reason !== "missing_scope") return undefined;
  return new UsageError(
    `Slack refuses SLACK_APP_TOKEN (${reason}). Make one with the scope connections:write, in the app's Basic Information, under App-Level Tokens.`,
  );
}
