// A strict simulation of Slack on loopback, for the real SDKs to talk to. It follows Slack's method reference.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type Arguments, METHODS, Refusal } from "./methods.ts";
import { Sockets } from "./sockets.ts";
import { BOT, channelType, type StoredFile, type StoredMessage, Workspace } from "./workspace.ts";

export { BOT, type StoredMessage };
export const APP_TOKEN = "xapp-1-simulated-app-token";
export const BOT_TOKEN = "xoxb-simulated-bot-token";
/** The user and the channel of a message that names none. */
export const OWNER = "U0OWNER";
export const GENERAL = "C0GENERAL";

export interface Said {
  /** As Slack would send it, so `<@U0BOT>` is a mention. */
  text: string;
  channel?: string;
  user?: string;
  thread?: string;
  files?: { name: string; data: string | Buffer; mimetype?: string; url?: string }[];
  subtype?: string;
  bot_id?: string;
  /** How many times its events are sent, each time with new ids. With 0, it is only in the history. */
  deliveries?: number;
}

/** What happens to a call: a 429, a 503, a broken connection before or after it takes effect, or this error. */
export type Failure = 429 | 503 | "drop before" | "drop after" | { error: string };

export class SlackSimulation extends Workspace {
  readonly sockets: Sockets;
  /** Every call of the Web API, in order. */
  readonly calls: { method: string; args: Arguments }[] = [];
  readonly scopes = new Set([
    ...["app_mentions:read", "chat:write", "files:read", "files:write", "users:read"],
    ...["channels", "groups", "im", "mpim"].flatMap((kind) => [`${kind}:history`, `${kind}:read`]),
  ]);
  /** Asked for each call that `fail` has left alone. */
  failure?: (method: string, args: Arguments) => Failure | undefined;
  /** How many times faster than real time its rates and retries run. */
  readonly speed: number;
  readonly #failures: { method: string; failure: Failure }[] = [];
  readonly #callTimes = new Map<string, number[]>();
  readonly #retryTimes = new Map<string, number>();
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch(() => response.destroy());
  });

  private constructor(speed: number) {
    super();
    this.speed = speed;
    this.sockets = new Sockets(speed, this.faults);
    this.channels.set(GENERAL, []);
    this.#server.keepAliveTimeout = 120_000;
    this.#server.on("upgrade", (request, stream, head) => this.sockets.upgrade(request, stream, head));
    this.on("message", (message) => this.deliver(message));
  }

  static async start({ speed = 100 } = {}): Promise<SlackSimulation> {
    const simulation = new SlackSimulation(speed);
    await once(simulation.#server.listen(0, "127.0.0.1"), "listening");
    return simulation;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** For the config's `slack.apiUrl`. */
  get apiUrl(): string {
    return `${this.origin}/api/`;
  }

  /** For the bot's environment. */
  get env() {
    return { SLACK_APP_TOKEN: APP_TOKEN, SLACK_BOT_TOKEN: BOT_TOKEN, PI_SLACK_SPEED: String(this.speed) };
  }

  /** A person writes a message. A new channel id makes a channel. */
  say({ channel = GENERAL, user = OWNER, thread, files, deliveries = 1, ...rest }: Said): StoredMessage {
    const stored = files?.map(({ name, data, mimetype = "text/plain", url }): StoredFile => {
      const id = this.id("F");
      const file = { id, name, mimetype, size: Buffer.byteLength(data), data: Buffer.from(data) };
      this.files.set(id, file);
      return { ...file, url_private_download: url ?? `${this.origin}/files/${id}` };
    });
    const shared = stored && { subtype: "file_share", files: stored };
    const message = this.store({ channel, user, thread_ts: thread, ...shared, ...rest });
    for (let sent = 0; sent < deliveries; sent++) this.deliver(message);
    return message;
  }

  mention(text: string, rest: Omit<Said, "text"> = {}): StoredMessage {
    return this.say({ text: `<@${BOT.user}> ${text}`, ...rest });
  }

  /** Sends a message's events. A mention outside a direct conversation is two of them. */
  deliver(message: StoredMessage): void {
    const { channel, ts } = message;
    const event = { ...this.json(message), channel, event_ts: ts };
    const send = (event: object) =>
      this.sockets.send("events_api", { type: "event_callback", team_id: BOT.team, event_id: this.id("Ev"), event });
    if (message.text.includes(`<@${BOT.user}>`) && channelType(channel) !== "im")
      send({ ...event, type: "app_mention" });
    send({ ...event, channel_type: channelType(channel) });
  }

  /** Presses a button. Given a copy of the message, it can press one that an edit has since removed. */
  click(message: StoredMessage, label: string, user = OWNER): void {
    const button = message.blocks?.flatMap(({ elements = [] }) => elements).find(({ text }) => text.text === label);
    if (!button) throw new Error(`There is no button ${label}, only: ${this.buttons(message).join(", ")}.`);
    const { channel, ts, thread_ts } = message;
    this.sockets.send("interactive", {
      type: "block_actions",
      user: { id: user, team_id: BOT.team },
      team: { id: BOT.team },
      channel: { id: channel },
      container: { type: "message", channel_id: channel, message_ts: ts, thread_ts },
      message: this.json(message),
      actions: [{ ...button, action_ts: this.timestamp() }],
    });
  }

  buttons({ blocks = [] }: StoredMessage): string[] {
    return blocks.flatMap(({ elements = [] }) => elements.map(({ text }) => text.text));
  }

  /** The bot's messages, as they now stand, in the thread that `message` starts or is in. */
  replies({ channel, ts, thread_ts = ts }: StoredMessage): StoredMessage[] {
    return this.thread(channel, thread_ts).filter(({ user }) => user === BOT.user);
  }

  /** Waits for a message of the bot with this text, after `message` and in its thread. */
  reply(message: StoredMessage, text: string | RegExp, timeoutMs?: number): Promise<StoredMessage> {
    const matches = (one: StoredMessage) => (typeof text === "string" ? one.text.includes(text) : text.test(one.text));
    return this.until(() => this.replies(message).find((one) => one.ts > message.ts && matches(one)), timeoutMs).catch(
      () => {
        const texts = this.replies(message).map(({ text }) => text);
        throw new Error(`No reply has ${text}. ${JSON.stringify({ replies: texts, faults: this.faults }, null, 2)}`);
      },
    );
  }

  async until<Value>(look: () => Value, timeoutMs = 25_000): Promise<Exclude<NonNullable<Value>, false>> {
    for (const end = Date.now() + timeoutMs; Date.now() < end; await sleep(10)) {
      const value = look();
      if (value) return value as Exclude<NonNullable<Value>, false>;
    }
    throw new Error(`This never came true: ${look}. Faults: ${JSON.stringify(this.faults)}`);
  }

  /** Makes the next calls of a method fail, one for each failure. */
  fail(method: string, ...failures: Failure[]): void {
    this.#failures.push(...failures.map((failure) => ({ method, failure })));
  }

  async close(): Promise<void> {
    this.sockets.drop();
    this.#server.closeAllConnections();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const [, kind, name = ""] = request.url?.split("/") ?? [];
    const body = await buffer(request);
    const token = request.headers.authorization?.replace("Bearer ", "");
    if (kind === "api") return this.#call(name, Object.fromEntries(new URLSearchParams(String(body))), token, response);
    if (kind === "redirect") return response.writeHead(302, { location: decodeURIComponent(name) }).end();
    const file = this.files.get(name);
    if (!file) return response.writeHead(404).end();
    if (kind === "upload") {
      file.data = body;
      return response.end(`OK - ${body.length}`);
    }
    if (token === BOT_TOKEN && this.scopes.has("files:read"))
      return response.writeHead(200, { "content-type": file.mimetype }).end(file.data);
    return response.writeHead(200, { "content-type": "text/html" }).end("<!DOCTYPE html><title>Sign in</title>");
  }

  #call(method: string, args: Arguments, token: string | undefined, response: ServerResponse): unknown {
    this.calls.push({ method, args });
    const planned = this.#failures.findIndex((one) => one.method === method);
    const failure = planned >= 0 ? this.#failures.splice(planned, 1)[0]?.failure : this.failure?.(method, args);
    if (failure === "drop before") return response.destroy();
    if (failure === 503) return response.writeHead(503).end("Service Unavailable");
    const wait = this.#secondsToWait(method, args, failure === 429);
    if (wait) return response.writeHead(429, { "retry-after": `${wait}` }).end('{"ok":false,"error":"ratelimited"}');

    let answer: object;
    try {
      if (typeof failure === "object") throw new Refusal(failure.error);
      answer = { ok: true, ...this.#answer(method, args, token) };
    } catch (error) {
      const { message, fault } = error instanceof Refusal ? error : { message: "fatal_error", fault: String(error) };
      if (fault) this.faults.push(`${method}: ${message}: ${fault}`);
      answer = { ok: false, error: message };
    }
    if (failure === "drop after") return response.destroy();
    const headers = { "content-type": "application/json", "x-oauth-scopes": [...this.scopes].join() };
    return response.writeHead(200, headers).end(JSON.stringify(answer));
  }

  #answer(name: string, args: Arguments, token: string | undefined): object {
    const method = METHODS[name];
    if (!method) throw new Refusal("unknown_method", "the simulation does not have it");
    if (token !== APP_TOKEN && token !== BOT_TOKEN) throw new Refusal(token ? "invalid_auth" : "not_authed");
    if ((token === APP_TOKEN) !== (name === "apps.connections.open")) throw new Refusal("not_allowed_token_type");
    const needs = (scope: string) => {
      if (!this.scopes.has(scope)) throw new Refusal("missing_scope");
    };
    const { scope, required = [], optional = [] } = method;
    if (scope) needs(scope);
    const wrong =
      required.find((key) => !args[key]) ?? Object.keys(args).find((key) => ![...required, ...optional].includes(key));
    if (wrong) throw new Refusal("invalid_arguments", `${wrong} is missing, or is not known`);
    const socketUrl = () => this.origin.replace("http", "ws") + this.sockets.ticket();
    return method.answer(args, { workspace: this, origin: this.origin, needs, socketUrl });
  }

  /** In the simulation's seconds. Unlike Slack, it allows no burst above a rate. */
  #secondsToWait(method: string, args: Arguments, forced: boolean): number {
    const now = (performance.now() / 1000) * this.speed;
    const perMinute = METHODS[method]?.perMinute;
    const [key, most, seconds] = perMinute ? [method, perMinute, 60] : [`${method} ${args.channel}`, 1, 1];
    const call = `${method} ${JSON.stringify(args)}`;
    if (now < (this.#retryTimes.get(call) ?? 0)) this.faults.push(`${method} was tried again before its Retry-After`);
    const recent = (this.#callTimes.get(key) ?? []).filter((time) => time > now - seconds);
    if (!forced && recent.length < most) {
      this.#callTimes.set(key, [...recent, now]);
      return 0;
    }
    if (!forced) this.faults.push(`${key} was called more than ${most} times in ${seconds} s`);
    const wait = forced ? 2 : Math.ceil((recent[0] ?? now) + seconds - now);
    this.#retryTimes.set(call, now + wait);
    return wait;
  }
}
