// Lets the user reach the servers that commands have left running in a sandbox.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { descendantsOf, innerSessionOf, listeners, socketsOf } from "../proc.ts";
import { join } from "./proxy.ts";

interface ForwarderOptions {
  /** The process that holds the sandbox. */
  pid: number;
  /** Whether a listener of this session is one that the user would want. */
  wants(session: number, port: number): boolean;
  /** Whether the port is kept for something else on this machine, although nothing listens on it. */
  isReserved(port: number): boolean;
  /** Has the sandbox connect to its `port`, and then to us under `name`. */
  dial(port: number, name: string): Promise<unknown>;
  announce(message: string): void;
}

const MAX_PORTS = 16;

export class Forwarder {
  readonly #options: ForwarderOptions;
  /** By the port inside. */
  readonly #servers = new Map<number, Server>();
  /** The port outside that each has had, so that a server that restarts keeps its address. */
  readonly #given = new Map<number, number>();
  readonly #waiting = new Map<string, Socket>();
  /** The session that holds each listening socket. */
  #owners = new Map<string, number>();
  #inside: number | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(options: ForwarderOptions) {
    this.#options = options;
  }

  get ports(): number[] {
    return [...this.#given.values()];
  }

  /** Opens and closes ports to match those inside. */
  update(): Promise<unknown> {
    this.#queue = this.#queue.then(() => this.#update()).catch(() => {});
    return this.#queue;
  }

  /** The sandbox calls us back, since a socket file of its own could be swapped for a link to any other. */
  claim(name: string, inner: Duplex): boolean {
    const outer = this.#waiting.get(name);
    if (outer) join(outer, inner);
    return this.#waiting.delete(name);
  }

  close(): void {
    this.#closed = true;
    for (const server of this.#servers.values()) server.close();
    for (const socket of this.#waiting.values()) socket.destroy();
    this.#servers.clear();
  }

  async #update(): Promise<void> {
    const wanted = this.#wantedPorts();
    for (const [port, server] of this.#servers)
      if (!wanted.includes(port) && this.#servers.delete(port)) server.close();
    for (const port of wanted) if (!this.#servers.has(port) && this.#servers.size < MAX_PORTS) await this.#open(port);
  }

  #wantedPorts(): number[] {
    const { pid, wants } = this.#options;
    this.#inside ??= descendantsOf(pid)[0];
    const found = this.#inside === undefined || this.#closed ? [] : listeners(this.#inside);
    if (found.some(({ inode }) => !this.#owners.has(inode))) {
      const owned = descendantsOf(pid).flatMap((one) => {
        const session = innerSessionOf(one);
        return socketsOf(one).map((inode) => [inode, session] as const);
      });
      this.#owners = new Map([...found.map(({ inode }) => [inode, 0] as const), ...owned]);
    }
    return found.filter(({ port, inode }) => wants(this.#owners.get(inode) ?? 0, port)).map(({ port }) => port);
  }

  async #open(port: number): Promise<void> {
    const preferred = this.#given.get(port) ?? port;
    const isTaken = this.#options.isReserved(preferred) || listeners().some((other) => other.port === preferred);
    const server = await this.#listen(port, isTaken ? 0 : preferred).catch(() => this.#listen(port, 0));
    if (this.#closed) return void server.close();
    this.#servers.set(port, server);
    const outer = (server.address() as AddressInfo).port;
    if (this.#given.get(port) === outer) return;
    this.#given.set(port, outer);
    const why = outer === port ? "" : `, since this machine's own port ${port} is in use or reserved`;
    this.#options.announce(`Port ${port} in the sandbox is forwarded to the user at http://127.0.0.1:${outer}${why}.`);
  }

  async #listen(inner: number, outer: number): Promise<Server> {
    const server = createServer({ allowHalfOpen: true }, async (socket) => {
      const name = randomUUID();
      this.#waiting.set(name, socket.unref());
      socket.on("error", () => {}).on("close", () => this.#waiting.delete(name));
      await this.#options.dial(inner, name).catch(() => socket.destroy());
    });
    await once(server.listen(outer, "127.0.0.1").unref(), "listening");
    return server.on("error", () => {});
  }
}
