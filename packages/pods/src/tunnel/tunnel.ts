import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import {
  Agent,
  createServer,
  type IncomingMessage,
  type RequestOptions,
  request,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { messageOf, PodError } from "../error.ts";
import { Machine } from "../remote/machine.ts";
import { FOLLOW_SERVER, HEALTH } from "../remote/scripts.ts";
import { whileUnreachable } from "../ssh/connection.ts";
import { parseJson } from "../text.ts";
import { Link } from "./link.ts";

/** What a server says that it serves. */
export interface Served {
  model: string;
  contextWindow?: number;
}

interface Route extends Served {
  socketPath: string;
}

/** How long one request waits for a connection that has dropped. */
const MEND_MS = 20_000;
const LIST_TIMEOUT_MS = 10_000;

const digest = (value = "") => createHash("sha256").update(value).digest();

/**
 * An address on this machine's loopback for one model of a pod. It stays the same when the connection drops, and the
 * next request mends that. It asks for the key on every route, since vLLM serves some with none.
 */
export class Tunnel {
  readonly #machine: () => Machine;
  readonly #name: string;
  readonly #authorization: string;
  readonly #closing = new AbortController();
  readonly #agent = new Agent({ keepAlive: true });
  readonly #server = createServer((incoming, outgoing) => this.#serve(incoming, outgoing));
  #link?: Link;
  #route?: Route;
  #finding?: Promise<Route>;
  #following?: AbortController;
  #hasAnswered = false;

  /** @internal `machine` is asked at each connection, since a pod can be given a new address. */
  constructor(machine: () => Machine, name: string, key: string) {
    this.#machine = machine;
    this.#name = name;
    this.#authorization = `Bearer ${key}`;
  }

  /** The base URL for an OpenAI-compatible client. */
  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  /** @internal */
  async listen(port = 0): Promise<this> {
    await once(this.#server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
      throw new PodError("usage", `Cannot listen on port ${port} (${messageOf(error)}). Choose another with --port.`);
    });
    return this;
  }

  /** Connects, unless it is connected. Rejects with a `PodError` if the model cannot be reached. */
  async ready(): Promise<Served> {
    const { model, contextWindow } = await this.#connected();
    return { model, contextWindow };
  }

  close(): void {
    this.#closing.abort(new PodError("stopped", "The tunnel was closed."));
    this.#following?.abort(this.#closing.signal.reason);
    this.#server.close();
    this.#server.closeAllConnections();
    this.#agent.destroy();
    this.#link?.close();
  }

  async #connected(): Promise<Route> {
    if (this.#route && this.#link?.isOpen) return this.#route;
    const patience = this.#hasAnswered ? MEND_MS : 0;
    this.#finding ??= whileUnreachable(() => this.#find(), patience, this.#closing.signal).finally(() => {
      this.#finding = undefined;
    });
    return this.#finding;
  }

  async #find(): Promise<Route> {
    const { signal } = this.#closing;
    const name = this.#name;
    const { pod, ssh } = this.#machine();
    this.#route = undefined;
    if (!this.#link?.isOpen) {
      this.#link?.close();
      this.#link = new Link(ssh);
      await this.#link.open(signal);
    }
    signal.throwIfAborted();
    const link = this.#link;
    const machine = new Machine(pod, link.ssh);
    const { socket, ended } = await this.#follow(machine);
    const stopped = (state: string) => new PodError("stopped", `${name} on ${pod.name} ${state}`);
    if (!socket) throw stopped(`is not running. See why with pi2 pods logs ${name}, and start it with pi2 pods start.`);

    const socketPath = await link.socketTo(socket);
    const list = { socketPath, path: "/v1/models", headers: { authorization: this.#authorization } };
    const ask = () => this.#send({ ...list, signal: AbortSignal.timeout(LIST_TIMEOUT_MS) }).catch(() => undefined);
    let answer = await ask();
    // ssh reports a tunnel that is forbidden just as one to a server that does not listen yet.
    if (
      !answer &&
      link.isOpen &&
      (await machine.run(HEALTH, { values: { name }, signal })).one("healthy") !== undefined
    ) {
      answer = await ask();
      if (!answer && link.isOpen)
        throw new PodError(
          "access",
          `The SSH server of ${pod.name} forbids tunnels to Unix sockets. Set AllowTcpForwarding yes and AllowStreamLocalForwarding yes in its sshd_config.`,
        );
    }
    const body = answer && (await text(answer).catch(() => ""));
    if (!link.isOpen) throw ssh.failure("");
    if (answer?.statusCode === 401) throw stopped("was started with another key. Stop it, and start it from here.");
    const [served] = parseJson<{ data?: { id: string; max_model_len?: number }[] }>(body ?? "")?.data ?? [];
    if (!served)
      throw stopped(`does not answer, and may still be loading. Follow it with: pi2 pods logs ${name} --follow`);
    this.#hasAnswered = true;
    const route = { socketPath, model: served.id, contextWindow: served.max_model_len };
    this.#route = route;
    // So that the key never goes to whatever takes the socket of a server that has ended.
    void ended.then(() => this.#forget(route));
    return route;
  }

  /** Finds the server's socket, if it is running, and goes on watching its process. */
  #follow(machine: Machine): Promise<{ socket?: string; ended: Promise<unknown> }> {
    this.#following?.abort();
    this.#following = new AbortController();
    const { signal } = this.#following;
    return new Promise((resolve, reject) => {
      const onLine = (line: string) =>
        line.startsWith("@socket ") && resolve({ socket: line.slice("@socket ".length), ended });
      const ended: Promise<unknown> = machine
        .run(FOLLOW_SERVER, { values: { name: this.#name }, onLine, signal, timeoutMs: 0 })
        .then(() => resolve({ ended }), reject);
    });
  }

  #forget(route: Route): void {
    if (this.#route === route) this.#route = undefined;
  }

  /** A request that got no answer is sent once more, after the connection and the socket have been checked. */
  async #forward(options: RequestOptions, body: Buffer, isLastTry = false): Promise<IncomingMessage> {
    const route = await this.#connected();
    return this.#send({ ...options, socketPath: route.socketPath }, body).catch((error: unknown) => {
      if (options.signal?.aborted) throw error;
      this.#forget(route);
      if (isLastTry) throw error;
      return this.#forward(options, body, true);
    });
  }

  #send(options: RequestOptions, body?: Buffer): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      let isAnswered = false;
      const sent = request({ ...options, agent: this.#agent }, (answer) => {
        isAnswered = true;
        resolve(answer);
      });
      sent.on("error", (error) => {
        // vLLM closed an idle connection just as we used it again.
        if (!isAnswered && sent.reusedSocket && !options.signal?.aborted) resolve(this.#send(options, body));
        else reject(error);
      });
      sent.end(body);
    });
  }

  async #serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const refuse = (status: number, message: string) =>
      void outgoing
        .writeHead(status, { "content-type": "application/json" })
        .end(JSON.stringify({ error: { message } }));
    const { connection: _, "transfer-encoding": __, ...headers } = incoming.headers;
    // Anthropic's clients send the key in a header of their own.
    const given = headers.authorization ?? `Bearer ${headers["x-api-key"]}`;
    if (!timingSafeEqual(digest(given), digest(this.#authorization)))
      return refuse(401, `This needs the key of ${this.#name}, which pi2 pods key ${this.#name} prints.`);

    // So that vLLM stops generating for a client that has gone.
    const gone = new AbortController();
    outgoing.on("close", () => outgoing.writableFinished || gone.abort());
    try {
      const { method, url: path } = incoming;
      const sent = { ...headers, authorization: given };
      const answer = await this.#forward({ method, path, headers: sent, signal: gone.signal }, await buffer(incoming));
      const { connection: _, "keep-alive": __, "transfer-encoding": ___, ...answered } = answer.headers;
      outgoing.writeHead(answer.statusCode ?? 502, answered);
      pipeline(answer, outgoing, () => {});
    } catch (error) {
      if (gone.signal.aborted) return;
      refuse(502, error instanceof PodError ? error.message : `The connection to ${this.#name} broke.`);
    }
  }
}
