// Slack's side of Socket Mode: single-use addresses, envelopes, acks and retries.
import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { BOT } from "./workspace.ts";

/** Real time, at any speed. */
const ACK_MS = 3000;
const RETRY_MS = [0, 60_000, 300_000];

export class Sockets {
  readonly open = new Set<WebSocket>();
  /** How long each ack took, in milliseconds. */
  readonly ackTimes: number[] = [];
  /** How many have been opened in all. */
  opened = 0;
  readonly #server = new WebSocketServer({ noServer: true });
  readonly #tickets = new Set<string>();
  readonly #unacknowledged = new Map<string, { socket: WebSocket; sent: number; timer: NodeJS.Timeout }>();
  readonly #speed: number;
  readonly #faults: string[];
  #turn = 0;

  constructor(speed: number, faults: string[]) {
    this.#speed = speed;
    this.#faults = faults;
  }

  get unacknowledged(): number {
    return [...this.#unacknowledged.values()].filter(({ socket }) => this.open.has(socket)).length;
  }

  ticket(): string {
    const path = `/link/?ticket=${randomUUID()}`;
    this.#tickets.add(path);
    return path;
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    if (!this.#tickets.delete(request.url ?? "") || this.open.size >= 10) {
      this.#faults.push("A socket's address was used twice, or more than 10 are open");
      stream.destroy();
      return;
    }
    this.#server.handleUpgrade(request, stream, head, (socket) => {
      this.open.add(socket);
      this.opened++;
      socket.on("error", () => {});
      socket.on("close", () => this.open.delete(socket));
      socket.on("message", (data) => this.#acknowledge(JSON.parse(String(data)).envelope_id));
      socket.send(
        JSON.stringify({ type: "hello", num_connections: this.open.size, connection_info: { app_id: BOT.app } }),
      );
    });
  }

  /** Each envelope goes to any one socket. An event that is not acknowledged is sent three more times. */
  send(type: "events_api" | "interactive", payload: object, attempt = 0): void {
    const retry = () => {
      const delay = RETRY_MS[attempt];
      if (type === "events_api" && delay !== undefined)
        setTimeout(() => this.send(type, payload, attempt + 1), delay / this.#speed).unref();
    };
    const socket = [...this.open][this.#turn++ % this.open.size];
    if (!socket) {
      retry();
      return;
    }
    const envelope_id = randomUUID();
    const timer = setTimeout(() => {
      this.#unacknowledged.delete(envelope_id);
      if (this.open.has(socket)) this.#faults.push(`No ack within 3 s: ${JSON.stringify(payload)}`);
      retry();
    }, ACK_MS).unref();
    this.#unacknowledged.set(envelope_id, { socket, sent: performance.now(), timer });
    const retries = { retry_attempt: attempt, retry_reason: attempt ? "timeout" : "" };
    socket.send(JSON.stringify({ type, envelope_id, payload, accepts_response_payload: false, ...retries }));
  }

  /** Breaks every connection, with no closing frame. */
  drop(): void {
    for (const socket of this.open) socket.terminate();
    this.open.clear();
  }

  /** Says that each connection is about to end, and ends it ten seconds later. */
  disconnect(reason: "warning" | "refresh_requested" | "link_disabled" = "refresh_requested"): void {
    for (const socket of this.open) {
      socket.send(JSON.stringify({ type: "disconnect", reason }));
      setTimeout(() => socket.close(), 10_000 / this.#speed).unref();
    }
  }

  #acknowledge(id: string): void {
    const envelope = this.#unacknowledged.get(id);
    if (!envelope) return;
    clearTimeout(envelope.timer);
    this.#unacknowledged.delete(id);
    this.ackTimes.push(performance.now() - envelope.sent);
  }
}
