import type { Command, Session, SessionEvent, Stop } from "@pi2/sdk";
import { COMMANDS, oneLine } from "@pi2/sdk/internal";
import { Answers, type RequestId, type RpcEvent } from "@pi2/sdk/internal/protocol";
import type { LineWriter } from "./line-writer.ts";
import { parseRequest } from "./parse-request.ts";
import { MEGABYTE } from "./read-lines.ts";
import { type Job, RequestQueue } from "./request-queue.ts";
import { messageOf } from "./stdio-server.ts";

const MAX_WAITING_CHARS = 64 * MEGABYTE;
/** What a waiting request takes beside its text, about. */
const REQUEST_CHARS = 512;

export const failure = (message: string, recoverable = true) => ({ type: "error", message, recoverable }) as const;

/** Turns lines into commands of one session, and gives each exactly one answer. */
export class Dispatcher {
  /** Resolves, to the id of any `shutdown`, when no more requests will be run. */
  readonly ending: Promise<RequestId | undefined>;
  readonly #session: Session;
  readonly #writer: LineWriter;
  readonly #answers: Answers;
  readonly #queue = new RequestQueue();
  /** A no to each question of the running request. */
  #refusals: Command[] = [];
  /** What the running request has begun. */
  #begun = { turn: false, question: false };
  /** How many requests that need the conversation to themselves have come, and how many have had their turn. */
  readonly #exclusive = { received: 0, started: 0 };
  #waitingChars = 0;
  #unattended = false;
  #ended = false;
  #end: (id?: RequestId) => void = () => {};

  constructor(session: Session, writer: LineWriter) {
    this.#session = session;
    this.#writer = writer;
    this.#answers = new Answers((event) => writer.send(event));
    this.ending = new Promise((resolve) => {
      this.#end = (id) => {
        this.#ended = true;
        resolve(id);
      };
    });
    session.on((event) => this.#hear(event));
  }

  receive(line: string): void {
    const { id, ...parsed } = parseRequest(line);
    if ("problem" in parsed) this.refuse(parsed.problem, id);
    else if (parsed.request.type === "shutdown") {
      if (this.#admit(id, 0, () => this.#shutDown(id))) this.#leaveUnattended();
    } else {
      const command = parsed.request;
      const job = async (overtaking: boolean) =>
        overtaking ? this.#reply(id, await this.#execute(command)) : this.#inItsTurn(id, command);
      const admitted = this.#admit(id, line.length, job, this.#urgency(command));
      if (admitted && COMMANDS[command.type].exclusive) this.#exclusive.received++;
    }
  }

  /** Answers a line that holds no request: in its place if no turn is running, and else at once. */
  refuse(problem: string, id?: RequestId): void {
    this.#admit(id, problem.length, async () => this.#reply(id, failure(problem)), this.#underWay);
  }

  /** The requests so far are finished, with a no to every question. */
  endOfInput(): void {
    this.#leaveUnattended();
    this.#queue.add(async () => this.#end());
  }

  stop(): void {
    this.#end();
  }

  /** Aborts what is running, and refuses what waits. */
  async close(stop?: Stop): Promise<void> {
    const { steering, followUps } = this.#session.state.queued;
    await this.#session.close(stop);
    await this.#queue.idle;
    for (const text of [...steering, ...followUps])
      this.#writer.send({ type: "notice", message: `The model never saw this queued message: ${oneLine(text)}` });
  }

  #admit(id: RequestId | undefined, chars: number, job: Job, mayOvertake?: () => boolean): boolean {
    const size = chars + REQUEST_CHARS;
    if (this.#waitingChars + size > MAX_WAITING_CHARS && !mayOvertake?.()) {
      this.#reply(id, failure("Too many requests are waiting. Send this one again once they are answered."));
      return false;
    }
    this.#waitingChars += size;
    this.#queue.add((overtaking) => {
      this.#waitingChars -= size;
      return job(overtaking);
    }, mayOvertake);
    return true;
  }

  #underWay = () => this.#begun.turn || this.#begun.question;

  /**
   * When a request need not wait. Until a turn has begun, even these keep their place: an `abort` must not arrive
   * before the `prompt` that it follows, nor a `state` before the `set_model`.
   */
  #urgency({ type }: Command): (() => boolean) | undefined {
    if (["steer", "follow_up", "take_back"].includes(type)) return () => this.#begun.turn;
    if (["state", "permission", "answer"].includes(type)) return this.#underWay;
    if (type !== "abort") return undefined;
    // It also stops what is no turn, such as a compaction.
    const { received } = this.#exclusive;
    return () => this.#underWay() || (this.#session.busy && this.#exclusive.started >= received);
  }

  async #shutDown(id: RequestId | undefined): Promise<void> {
    if (this.#ended) this.#reply(id, CLOSING);
    else this.#end(id);
  }

  async #inItsTurn(id: RequestId | undefined, command: Command): Promise<void> {
    const behind = this.#writer.drained();
    if (behind) await Promise.race([behind, this.ending]);
    if (COMMANDS[command.type].exclusive) {
      this.#exclusive.started++;
      setImmediate(() => this.#queue.reconsider());
    }
    await this.#answers.answer(id, () =>
      command.type === "steer" || command.type === "follow_up" ? this.#startTurn(id, command) : this.#execute(command),
    );
    this.#begun = { turn: false, question: false };
    this.#refusals = [];
  }

  /** The turn that a message was meant for may just have ended, and then nothing would ever read it. */
  async #startTurn(id: RequestId | undefined, command: Command<"steer" | "follow_up">): Promise<RpcEvent | undefined> {
    let started = false;
    const stopListening = this.#session.on(({ type }) => {
      if (type !== "turn_start" || started) return;
      started = true;
      this.#reply(id, { type: "ok", for: command.type });
    });
    const answer = await this.#execute({ ...command, type: "prompt" });
    stopListening();
    return started ? undefined : answer;
  }

  async #execute(command: Command): Promise<RpcEvent> {
    return this.#ended ? CLOSING : this.#session.execute(command).catch((error) => failure(messageOf(error)));
  }

  #reply(id: RequestId | undefined, answer: RpcEvent): void {
    this.#writer.send({ ...answer, request_id: id });
  }

  #hear(event: SessionEvent): void {
    this.#answers.event(event);
    const refusal = refusalOf(event);
    if (!refusal && event.type !== "turn_start" && event.type !== "goal_start") return;
    if (refusal) this.#refusals.push(refusal);
    // A plugin may ask, or start a turn, outside any request.
    if (this.#answers.pending) this.#begun[refusal ? "question" : "turn"] = true;
    this.#queue.reconsider();
    if (this.#unattended) this.#decline();
  }

  #leaveUnattended(): void {
    this.#unattended = true;
    this.#decline();
  }

  #decline(): void {
    // One that has been answered since fails, harmlessly.
    for (const refusal of this.#refusals.splice(0))
      this.#queue.add(async () => void (await this.#execute(refusal)), this.#underWay);
  }
}

const CLOSING = failure("pi2 is shutting down, so this request was not run.", false);

function refusalOf(event: SessionEvent): Command | undefined {
  if (event.type === "question") return { type: "answer", question_id: event.question_id };
  if (event.type !== "permission_request") return undefined;
  const reason = "it needs approval, and nobody is left to ask.";
  return { type: "permission", permission_id: event.permission_id, decision: "no-reason", reason };
}
