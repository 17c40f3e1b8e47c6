import { existsSync } from "node:fs";
import { basename } from "node:path";
import { type Command, createSession, type Session, type SessionEvent, type SessionOptions } from "@pi2/sdk";
import { COMMANDS } from "@pi2/sdk/internal";
import { ADMITTED, type Admitted } from "./admission.ts";
import { Refusal, shuttingDown } from "./refusal.ts";

/** The far end of one request. */
export interface Client {
  /** Aborted when it hangs up. */
  signal: AbortSignal;
  /** It sees questions as they are asked, so it can answer them. */
  attended: boolean;
  hear(event: SessionEvent): void;
  drained?(): Promise<void> | undefined;
}

export type Reply = SessionEvent | { type: "bye" } | { type: "ok"; for: "fork"; session_id: string };

const MAX_QUEUED = 32;
const UNATTENDED = "nobody can be asked, since the request is not streamed.";
/** The client reads why its goal was refused, and the model why a call was. */
const adviceOn = (tool: string) =>
  tool === "goal"
    ? 'Send it with "stream": true, or start pi2 serve with an --allow rule for it.'
    : "Go on without it, or say what you need.";

export const idOf = (path: string) => basename(path, ".jsonl");

/** One session id. Its turns run in order, and its session is in memory only while it is in use. */
export class HostedSession {
  readonly #path: string;
  readonly #options: SessionOptions;
  readonly #clients = new Set<Client>();
  /** What a session file does not restore, or the server's flags would beat. */
  readonly #settings = new Map<string, Command>();
  readonly #approved: string[] = [];
  #opening?: Promise<Session>;
  #session?: Session;
  #closing: Promise<unknown> = Promise.resolve();
  #queue: Promise<unknown> = Promise.resolve();
  #queued = 0;
  #turn?: AbortController;
  #retired = false;

  constructor(path: string, options: SessionOptions) {
    this.#path = path;
    this.#options = options;
  }

  get busy(): boolean {
    return this.#queued > 0;
  }

  get inMemory(): boolean {
    return this.#opening !== undefined;
  }

  /** Whether anything would be lost with this object. */
  get remembers(): boolean {
    return this.#settings.size > 0 || this.#approved.length > 0;
  }

  async run(command: Admitted, client: Client): Promise<Reply> {
    const { type } = command;
    if (type === "shutdown") return this.#inTurn(client, () => this.release().then(() => ({ type: "bye" })));
    if (type === "fork") return this.#inTurn(client, () => this.#fork(command));
    if (COMMANDS[type].exclusive) return this.#inTurn(client, (signal) => this.#stoppable(command, signal));
    if ((type === "steer" || type === "follow_up") && !this.busy)
      throw new Refusal(409, `No turn is running, so there is nothing to ${type}. Send it as a prompt.`);
    return this.#heardBy(client, () => this.#atOnce(command, client.signal));
  }

  /** Whether a command that it started in the background is still running. */
  async hasJobs(): Promise<boolean> {
    const answer = await this.#session?.execute({ type: "jobs" }).catch(() => undefined);
    return Boolean(answer?.jobs.length);
  }

  /** Closes the session and unlocks its file. The next request opens it again. */
  release(): Promise<unknown> {
    const opening = this.#opening;
    this.#opening = this.#session = undefined;
    this.#closing = Promise.allSettled([this.#closing, opening?.then((session) => session.close())]);
    return this.#closing;
  }

  /** Refuses the turns that have not started. Resolves when the running one has ended. */
  retire(): Promise<unknown> {
    this.#retired = true;
    return this.#queue;
  }

  kill(): void {
    this.#session?.kill();
  }

  async #inTurn(client: Client, work: (signal: AbortSignal) => Promise<Reply>): Promise<Reply> {
    if (this.#queued > MAX_QUEUED)
      throw new Refusal(429, `${MAX_QUEUED} requests are waiting for this session already.`, { "Retry-After": "1" });
    const waits = this.#queued++ > 0;
    if (waits) client.hear({ type: "status", key: "queue", text: "Waiting for an earlier turn of this session" });
    const reply = this.#queue.then(async () => {
      const turn = new AbortController();
      try {
        if (this.#retired) throw shuttingDown();
        if (client.signal.aborted) throw new Refusal(400, "The client has hung up.");
        if (waits) client.hear({ type: "status", key: "queue", text: "" });
        this.#turn = turn;
        client.signal.addEventListener("abort", () => turn.abort());
        return await this.#heardBy(client, () => work(turn.signal));
      } finally {
        this.#turn = undefined;
        this.#queued--;
      }
    });
    this.#queue = reply.then(ignore, ignore);
    return reply;
  }

  async #heardBy(client: Client, work: () => Promise<Reply>): Promise<Reply> {
    this.#clients.add(client);
    return work().finally(() => this.#clients.delete(client));
  }

  async #stoppable(command: Command, signal: AbortSignal): Promise<Reply> {
    const session = await this.#open();
    let aborting: Promise<unknown> | undefined;
    const abort = () => {
      if (signal.aborted) aborting = session.execute({ type: "abort" }).catch(ignore);
    };
    signal.addEventListener("abort", abort);
    // A turn that has not begun has nothing to abort yet.
    const stopListening = session.on(abort);
    try {
      return await session.execute(command);
    } finally {
      signal.removeEventListener("abort", abort);
      stopListening();
      // Or it could strike the next turn.
      await aborting;
    }
  }

  async #atOnce(command: Command, signal: AbortSignal): Promise<Reply> {
    const { looks, lasts } = ADMITTED[command.type] ?? {};
    if (looks && !this.inMemory) {
      const sessionId = existsSync(this.#path) ? this.#id : undefined;
      const copy = await this.#create({ noSession: true, sessionId, startServers: false });
      return copy.execute(command).finally(() => copy.close());
    }
    const turn = this.#turn;
    const session = await this.#open();
    // Nobody else would answer what a plugin's command has asked.
    const withdraw = () => this.busy || session.execute({ type: "abort" }).catch(ignore);
    signal.addEventListener("abort", withdraw);
    const answer = await session.execute(command).finally(() => signal.removeEventListener("abort", withdraw));
    if (command.type === "abort") turn?.abort();
    if (lasts) {
      this.#settings.delete(command.type);
      this.#settings.set(command.type, command);
    }
    return answer;
  }

  /** The session object goes on in the copy, whereas this id must go on standing for the original. */
  async #fork(command: Command<"fork">): Promise<Reply> {
    const { file } = await (await this.#open()).execute(command);
    await this.release();
    return { type: "ok", for: "fork", session_id: idOf(file) };
  }

  get #id(): string {
    return idOf(this.#path);
  }

  #open(): Promise<Session> {
    if (this.#opening) return this.#opening;
    if (this.#retired) throw shuttingDown();
    const opening = this.#closing.then(() => this.#create({ sessionId: this.#id }));
    this.#opening = opening;
    const settle = (session?: Session) => {
      if (this.#opening !== opening) return;
      this.#session = session;
      if (!session) this.#opening = undefined;
    };
    opening.then(settle, () => settle());
    return opening;
  }

  async #create(choice: SessionOptions): Promise<Session> {
    const session = await createSession({
      ...this.#options,
      ...choice,
      askByEvents: true,
      allow: [...(this.#options.allow ?? []), ...this.#approved],
      remember: (rule) => void this.#approved.push(rule),
      onEvent: (event) => this.#hear(event),
      drained: () => this.#drained(),
    }).catch((error: unknown) => {
      // The request is sound: it is a lock, the file or the config that stands in its way.
      const { status, message } = Refusal.of(error);
      throw new Refusal(status === 400 ? 409 : status, message);
    });
    for (const setting of this.#settings.values()) {
      await session.execute(setting).catch((error: unknown) => {
        this.#hear({ type: "notice", message: `"${setting.type}" no longer holds: ${Refusal.of(error).message}` });
        this.#settings.delete(setting.type);
      });
    }
    return session;
  }

  #hear(event: SessionEvent): void {
    const unanswerable = event.type === "question" && this.#options.mode === "read-only";
    if (!unanswerable) for (const client of this.#clients) client.hear(event);
    if (event.type !== "permission_request" && event.type !== "question") return;
    if (!unanswerable && [...this.#clients].some(({ attended }) => attended)) return;
    const no: Command =
      event.type === "question"
        ? { type: "answer", question_id: event.question_id }
        : {
            type: "permission",
            permission_id: event.permission_id,
            decision: "no-reason",
            reason: `${UNATTENDED} ${adviceOn(event.tool)}`,
          };
    this.#session?.execute(no).catch(ignore);
  }

  #drained(): Promise<void> | undefined {
    for (const client of this.#clients) {
      const behind = client.drained?.();
      if (behind) return behind;
    }
  }
}

function ignore(): void {}
