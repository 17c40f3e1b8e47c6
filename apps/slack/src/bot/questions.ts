// Approvals and the model's questions, as messages with buttons.
import { approvalTitle, messageOf, oneLine } from "@pi2/client";
import type { LiveSession, Question } from "@pi2/host";
import type { Button, Click, Slack } from "../slack/types.ts";
import { randomId } from "./channel.ts";
import { codeBlock, showDiff } from "./markdown.ts";
import type { ThreadPlace } from "./options.ts";

interface Asked {
  place: ThreadPlace;
  text: string;
  choices: Omit<Button, "value">[];
  /** A message in the thread answers it too. */
  takesText?: boolean;
  signal: AbortSignal;
}

/** `choice` is an index. */
type Answer = { user: string; choice?: number; text?: string };

const ANSWER_MS = 60 * 60_000;
/** An edited message holds no more. A longer question gets its buttons in a message of their own. */
const MAX_EDITED_CHARS = 2500;
const WITHDRAWN = "No longer open.";
const APPROVAL: Asked["choices"] = [
  { label: "Allow", style: "primary" },
  { label: "Deny", style: "danger" },
];

export class Questions {
  readonly #slack: Slack;
  readonly #log: (line: string) => void;
  readonly #answerMs: number;
  readonly #open = new Map<string, Asked & { settle(answer?: Answer): void }>();

  constructor(slack: Slack, log: (line: string) => void, answerMs = ANSWER_MS) {
    this.#slack = slack;
    this.#log = log;
    this.#answerMs = answerMs;
  }

  /** For a listed user's click on the button `answer ID CHOICE`. False if that question is not open. */
  press({ channel, user }: Click, id: string, choice: number): boolean {
    const open = this.#open.get(id);
    if (open?.place.channel !== channel || !open.choices[choice]) return false;
    open.settle({ user, choice });
    return true;
  }

  /** The thread's oldest open question. */
  in({ channel, thread }: ThreadPlace) {
    return [...this.#open.values()].find(({ place }) => place.channel === channel && place.thread === thread);
  }

  /** Resolves to nothing if nobody has answered. */
  async approve(place: ThreadPlace, text: string, signal: AbortSignal): Promise<boolean | undefined> {
    const answer = await this.#ask({ place, text, choices: APPROVAL, signal });
    return answer && answer.choice === 0;
  }

  /** Puts each question of the session to the thread. */
  relay(session: LiveSession, place: ThreadPlace): void {
    const shown = new Map<Question, AbortController>();
    const update = () => {
      const { questions } = session;
      for (const [question, withdraw] of shown)
        if (!questions.includes(question) && shown.delete(question)) withdraw.abort();
      for (const question of questions.filter((each) => !shown.has(each))) {
        const withdraw = new AbortController();
        shown.set(question, withdraw);
        // It fails if the question has just been withdrawn.
        this.#answer(session, question, place, withdraw.signal).catch(() => {});
      }
    };
    session.on(({ type }) => /^(permission|question)/.test(type) && update());
  }

  async #answer(session: LiveSession, question: Question, place: ThreadPlace, signal: AbortSignal): Promise<void> {
    if (question.type === "question") {
      const { prompt, options, free_text: takesText, question_id } = question;
      const choices = options.map((option) => ({ label: oneLine(option, 70) }));
      const isCut = choices.some(({ label }, at) => label !== options[at]);
      const hint = takesText && `_${options.length > 0 ? "Press a button, or reply" : "Reply"} in this thread._`;
      const text = [prompt, isCut && options.map((option) => `- ${option}`).join("\n"), hint].filter(Boolean);
      const answer = await this.#ask({ place, text: text.join("\n\n"), choices, takesText, signal });
      await session.execute({ type: "answer", question_id, choice: answer?.text ?? options[answer?.choice ?? -1] });
      return;
    }
    const { prompt, diff, permission_id } = question;
    if (diff) await showDiff(this.#slack, place, diff).catch((error) => this.#log(messageOf(error)));
    const allowed = await this.approve(place, `**${approvalTitle(question)}**\n${codeBlock(prompt)}`, signal);
    const decision =
      allowed === undefined
        ? ({ decision: "no-reason", reason: "Nobody answered in Slack." } as const)
        : ({ decision: allowed ? "yes" : "no" } as const);
    await session.execute({ type: "permission", permission_id, ...decision });
  }

  #ask(asked: Asked): Promise<Answer | undefined> {
    const { place, text, choices, signal } = asked;
    if (signal.aborted) return Promise.resolve(undefined);
    const id = randomId();
    const buttons = choices.map((choice, at) => ({ ...choice, value: `answer ${id} ${at}` }));
    const isLong = text.length > MAX_EDITED_CHARS;
    const shown = isLong ? "About the question above:" : text;
    const post = () => this.#slack.post(place, shown, buttons, { ifInterrupted: `${shown}\n\n${WITHDRAWN}` });
    const posted = isLong ? this.#slack.post(place, text).then(post) : post();

    const close = async (answer?: Answer) => {
      const message = await posted;
      const name = answer && (await this.#slack.userName(answer.user));
      const unanswered = signal.aborted ? WITHDRAWN : "Nobody answered in time.";
      const outcome = answer ? `${choices[answer.choice ?? -1]?.label ?? "Answered"}, by ${name}.` : unanswered;
      await this.#slack.edit(message, `${shown}\n\n${outcome}`);
    };
    return new Promise((resolve) => {
      const withdraw = () => settle();
      const timer = setTimeout(withdraw, this.#answerMs).unref();
      const settle = (answer?: Answer) => {
        if (!this.#open.delete(id)) return;
        clearTimeout(timer);
        signal.removeEventListener("abort", withdraw);
        close(answer).catch((error) => this.#log(`A question in ${place.channel} failed: ${messageOf(error)}`));
        resolve(answer);
      };
      this.#open.set(id, { ...asked, settle });
      signal.addEventListener("abort", withdraw);
      posted.catch(withdraw);
    });
  }
}
