import type { Socket } from "node:net";
import type { Command, SessionEvent } from "@pi2/sdk";
import { jsonLine, PROTOCOL, type RequestId } from "@pi2/sdk/protocol";
import type { LiveSession } from "../live-session.ts";
import type { AttachRequest } from "./protocol.ts";
import { transportOf } from "./socket.ts";

/** A client that has stopped reading, as after Ctrl-Z, is dropped at this, so that it holds up nothing. */
const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;
const FLUSH_MS = 1000;

type Request = { id?: RequestId } & (Command | AttachRequest);

interface Host {
  /** Called when a request may have changed the session without an event. */
  changed(): void;
  /** Whether a message would no longer reach the work that it is meant for. */
  isOver(): boolean;
}

/** One client of a run's socket. Its commands go on when it leaves. */
export class Connection {
  /** Resolves when the client has gone. */
  readonly closed: Promise<void>;
  /** It has asked to `attach`, so a person is looking. */
  attached = false;
  readonly #socket: Socket;
  readonly #session: LiveSession;
  readonly #host: Host;
  readonly #answering = new Set<Promise<void>>();
  #detach: () => void;
  /** The events that must follow a snapshot which is still being read. */
  #held?: SessionEvent[];

  constructor(socket: Socket, session: LiveSession, host: Host) {
    this.#socket = socket;
    this.#session = session;
    this.#host = host;
    const { model, provider } = session.state.model;
    this.send({ type: "ready", model, provider, protocol: PROTOCOL });
    this.#detach = this.#listen();
    this.closed = this.#read().finally(() => this.#detach());
  }

  send(message: object): void {
    if (this.#socket.writableLength > MAX_BACKLOG_BYTES) this.#socket.destroy();
    if (this.#socket.writable) this.#socket.write(jsonLine(message));
  }

  /** Sends what is left, unless the client does not read it. */
  async close(): Promise<void> {
    const giveUp = setTimeout(() => this.#socket.destroy(), FLUSH_MS);
    await Promise.race([Promise.all(this.#answering), this.closed]);
    this.send({ type: "bye" });
    this.#socket.destroySoon();
    await this.closed;
    clearTimeout(giveUp);
  }

  #listen(): () => void {
    const forward = (event: SessionEvent) => (this.#held ? this.#held.push(event) : this.send(event));
    return this.#session.attach({ onEvent: forward, onAnswered: forward, attended: this.attached });
  }

  async #read(): Promise<void> {
    for await (const line of transportOf(this.#socket).lines) {
      if (!line.trim()) continue;
      const answering = this.#answer(line).finally(() => this.#answering.delete(answering));
      this.#answering.add(answering);
    }
  }

  async #answer(line: string): Promise<void> {
    let request_id: RequestId | undefined;
    try {
      const { id, ...request } = parse(line);
      request_id = id;
      if (request.type === "attach") return await this.#attach(request as AttachRequest, id);
      // It would start a turn in the user's own files, also after a goal on a branch, and nobody would see that.
      if ((request.type === "steer" || request.type === "follow_up") && !this.attached && this.#host.isOver())
        throw new Error("The run has ended.");
      const answer = await this.#session.execute(request as Command).finally(this.#host.changed);
      this.send({ ...answer, request_id });
    } catch (error) {
      this.send({ type: "error", message: (error as Error).message, recoverable: true, request_id });
    }
  }

  async #attach({ last, messages }: AttachRequest, request_id?: RequestId): Promise<void> {
    if (this.#held) throw new Error("Wait for the answer to the earlier attach.");
    const stopListening = this.#detach;
    this.attached = true;
    this.#detach = this.#listen();
    stopListening();
    const held: SessionEvent[] = [];
    this.#held = held;
    try {
      this.send({ type: "ok", for: "attach", ...(await this.#session.snapshot({ last, messages })), request_id });
    } finally {
      this.#held = undefined;
      for (const event of held) this.send(event);
    }
  }
}

function parse(line: string): Request {
  try {
    const request = JSON.parse(line);
    if (typeof request.type === "string") return request;
  } catch {
    // The parser's own message quotes the line, which may hold a key.
  }
  throw new Error('Send one object a line, such as {"type":"steer","text":"Hello"}.');
}
