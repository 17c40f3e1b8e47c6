import type { SlashContext } from "@pi2/client";
import type { Command, SessionEvent } from "@pi2/sdk";
import { attempt } from "../base/helpers.ts";
import type { Conversation } from "./conversation.ts";

/** These can take minutes, so they must not end with the request that starts them. */
const LONG: readonly string[] = ["plan", "review", "compact"];
/** A command's answer may come just after the session has become idle. */
const GRACE_MS = 2000;

interface Progress {
  line: string;
  /** To the session's commands that it has sent so far. */
  answers: SessionEvent[];
}

const keyOf = ({ drafts }: Conversation) => `${drafts.key} task`;

/** A review is answered as a prompt is, by the end of its turn. */
const answers = ({ type }: Command, event: SessionEvent) =>
  type === "review"
    ? event.type === "turn_complete" && event.agent_id === undefined
    : event.type === "ok" && event.for === type;

/**
 * One run of a slash command. While it waits for a long command, its progress is kept in the tab. After a reload it
 * is run again with the same answers, which brings it back to that wait.
 */
export class Task {
  readonly line: string;
  /** Resolves once the server has taken a long command. */
  readonly started: Promise<void>;
  readonly #conversation: Conversation;
  readonly #answers: SessionEvent[] = [];
  #replay?: SessionEvent[];
  #start = () => {};

  /** The one that this tab was waiting for, if any. */
  static unfinished(conversation: Conversation): Task | undefined {
    const progress = attempt(() => JSON.parse(sessionStorage.getItem(keyOf(conversation)) ?? "") as Progress);
    return progress && new Task(conversation, progress.line, progress.answers);
  }

  constructor(conversation: Conversation, line: string, replay?: SessionEvent[]) {
    this.#conversation = conversation;
    this.line = line;
    this.#replay = replay;
    this.started = new Promise((resolve) => {
      this.#start = resolve;
    });
  }

  get resumed(): boolean {
    return this.#replay !== undefined;
  }

  execute = (async (command: Command) => {
    const { id, client } = this.#conversation;
    const answer =
      this.#replay?.shift() ??
      (await (LONG.includes(command.type) ? this.#long(command) : client.execute(id, command)));
    this.#answers.push(answer);
    return answer;
  }) as SlashContext["execute"];

  async #long(command: Command): Promise<SessionEvent> {
    const conversation = this.#conversation;
    const progress: Progress = { line: this.line, answers: this.#answers };
    let timer: ReturnType<typeof setTimeout> | undefined;
    let [taken, stopListening] = [false, () => {}];
    const answered = new Promise<SessionEvent>((resolve, reject) => {
      const giveUp = () => reject(new Error(`${this.line.split(/\s/)[0]} ended without an answer.`));
      stopListening = conversation.listen((event) => {
        if (event && answers(command, event)) resolve(event);
        clearTimeout(timer);
        if (conversation.idle) timer = setTimeout(() => taken && conversation.idle && giveUp(), GRACE_MS);
      });
    });
    try {
      if (!this.resumed) await conversation.client.send(conversation.id, command);
      [taken, this.#replay] = [true, undefined];
      // Nothing follows a review, and the session keeps its report.
      if (command.type !== "review")
        attempt(() => sessionStorage.setItem(keyOf(conversation), JSON.stringify(progress)));
      this.#start();
      return await answered;
    } finally {
      clearTimeout(timer);
      stopListening();
      attempt(() => sessionStorage.removeItem(keyOf(conversation)));
    }
  }
}
