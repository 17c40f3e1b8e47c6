import { oneLine } from "@pi2/client";
import type { LiveSession, Run } from "@pi2/host";
import type { Command, CommandName, Stop } from "@pi2/sdk";
import { Answers, type RequestId, type RpcEvent } from "@pi2/sdk/protocol";
import type { LineWriter } from "./line-writer.ts";
import { parseRequest } from "./parse-request.ts";
import { MEGABYTE } from "./read-lines.ts";
import { messageOf } from "./stdio-server.ts";

const MAX_WAITING_CHARS = 64 * MEGABYTE;
/** What a waiting request takes beside its text, about. */
const REQUEST_CHARS = 512;

export const failure = (message: string, recoverable = true) => ({ type: "error", message, recoverable }) as const;

const CLOSING = failure("pi2 is shutting down, so this request was not run.", false);
/** These end a wait or a turn, so they have room when other requests have none. */
const URGENT: (CommandName | undefined)[] = ["abort", "permission", "answer"];

type Work = (run: Run, overtaking: boolean) => Promise<void>;

/** Turns lines into commands of one session, which keep their order, and gives each exactly one answer. */
export class Dispatcher {
  /** Resolves, to the id of any `shutdown`, when no more requests will be run. */
  readonly ending: Promise<RequestId | undefined>;
  readonly #session: LiveSession;
  readonly #writer: LineWriter;
  readonly #answers: Answers;
  /** From then on, every question is declined. */
  readonly #leaveUnattended: () => void;
  #waitingChars = 0;
  #ended = false;
  #end: (id?: RequestId) => void = () => {};

  constructor(session: LiveSession, writer: LineWriter) {
    this.#session = session;
    this.#writer = writer;
    this.#answers = new Answers((event) => writer.send(event));
    this.ending = new Promise((resolve) => {
      this.#end = (id) => {
        this.#ended = true;
        resolve(id);
      };
    });
    session.on((event) => this.#answers.event(event));
    this.#leaveUnattended = session.attach({ attended: true });
  }

  receive(line: string): void {
    const { id, ...parsed } = parseRequest(line);
    if ("problem" in parsed) this.refuse(parsed.problem, id);
    else if (parsed.request.type === "shutdown") {
      if (this.#admit(id, 0, async () => (this.#ended ? this.#reply(id, CLOSING) : this.#end(id))))
        this.#leaveUnattended();
    } else {
      const command = parsed.request;
      const work: Work = async (run, overtaking) =>
        overtaking ? this.#reply(id, await this.#execute(run, command)) : this.#inItsTurn(id, run, command);
      this.#admit(id, line.length, work, command.type);
    }
  }

  /** Answers a line that holds no request as it would a `state`: in its place, or at once during a turn. */
  refuse(problem: string, id?: RequestId): void {
    this.#admit(id, problem.length, async () => this.#reply(id, failure(problem)), "state");
  }

  /** The requests so far are finished, with a no to every question. */
  endOfInput(): void {
    this.#leaveUnattended();
    this.#session.inOrder(async () => this.#end());
  }

  stop(): void {
    this.#end();
  }

  /** Aborts what is running, and refuses what waits. */
  async close(stop?: Stop): Promise<void> {
    const { steering, followUps } = this.#session.state.queued;
    await this.#session.close(stop);
    for (const text of [...steering, ...followUps])
      this.#writer.send({ type: "notice", message: `The model never saw this queued message: ${oneLine(text)}` });
  }

  #admit(id: RequestId | undefined, chars: number, work: Work, type?: CommandName): boolean {
    const size = chars + REQUEST_CHARS;
    const allowed = MAX_WAITING_CHARS + (URGENT.includes(type) ? MEGABYTE : 0);
    if (this.#waitingChars + size > allowed) {
      this.#reply(id, failure("Too many requests are waiting. Send this one again once they are answered."));
      return false;
    }
    this.#waitingChars += size;
    const counted: Work = (run, overtaking) => {
      this.#waitingChars -= size;
      return work(run, overtaking);
    };
    this.#session.inOrder(counted, { type });
    return true;
  }

  async #inItsTurn(id: RequestId | undefined, run: Run, command: Command): Promise<void> {
    const behind = this.#writer.drained();
    if (behind) await Promise.race([behind, this.ending]);
    // A message that starts a turn is answered as one that joins a turn is: at once.
    let answered = false;
    const stopListening = this.#session.on(({ type }) => {
      if (type !== "turn_start" || answered || (command.type !== "steer" && command.type !== "follow_up")) return;
      answered = true;
      this.#reply(id, { type: "ok", for: command.type });
    });
    await this.#answers.answer(id, async () => {
      const answer = await this.#execute(run, command).finally(stopListening);
      return answered ? undefined : answer;
    });
  }

  async #execute(run: Run, command: Command): Promise<RpcEvent> {
    return this.#ended ? CLOSING : run(command).catch((error) => failure(messageOf(error)));
  }

  #reply(id: RequestId | undefined, answer: RpcEvent): void {
    this.#writer.send({ ...answer, request_id: id });
  }
}
