// Sends messages, and sees to it that each either reaches the model or goes back into the box.
import { type HttpClient, HttpError, parseGoal } from "@pi2/client";
import type { Command } from "@pi2/sdk";
import { randomId } from "../base/helpers.ts";
import { type Draft, EMPTY_DRAFT } from "../parts/composer.ts";
import { mentioned } from "../parts/suggestions.ts";
import type { Item } from "../parts/transcript.ts";
import type { Drafts, Sent } from "./drafts.ts";

/** The answer to a request and the events that it causes come over two connections, in either order. */
const SETTLED_MS = 2000;

interface Host {
  readonly id: string;
  readonly client: HttpClient;
  readonly drafts: Drafts;
  readonly items: readonly Item[];
  /** It is connected, and the server has nothing running or queued. */
  readonly idle: boolean;
  /** Earlier messages are not among the items. */
  readonly hasEarlier: boolean;
  changed(): void;
}

/** Whether `heard` has `typed` at its start, though the server may have masked secrets in it and added attachments. */
function isSame(typed: string, heard: string): boolean {
  const [first = "", ...rest] = (heard.split(/(?:^|\n)<attached /)[0] ?? "").trim().split(/\[REDACTED:[^\]]*\]/);
  const text = typed.trim();
  return rest.length === 0 ? text === first : text.startsWith(first) && rest.every((piece) => text.includes(piece));
}

/** A goal counts once the model has been given it. */
function carries(item: Item, draft: Draft): boolean {
  const { text, isGoal } = asSent(draft);
  if (!isGoal) return item.kind === "user" && isSame(text, item.text);
  if (item.kind === "report") return item.report.rounds > 0 && isSame(text, item.report.goal);
  return item.kind === "aside" && item.generated && item.text.includes(text.trim());
}

/** A goal's flags are no part of its text. One with a wrong flag is never sent. */
function asSent(draft: Draft): Draft {
  try {
    return draft.isGoal ? { ...draft, text: parseGoal(draft.text).goal } : draft;
  } catch {
    return draft;
  }
}

export class Outbox {
  readonly #host: Host;
  /** The ids of those that this page is still working on. */
  readonly #handled = new Set<string>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(host: Host) {
    this.#host = host;
  }

  /** From now on it is safe from a reload. Follow this with `deliver`, `forget` or `giveBack`. */
  add(draft: Draft): Sent {
    const { drafts } = this.#host;
    const ahead = drafts.sent.filter((one) => one.draft.text === draft.text).length;
    const sent = { id: randomId(), draft, at: Date.now(), earlier: this.#count(draft) + ahead };
    this.#handled.add(sent.id);
    drafts.keep(sent);
    return sent;
  }

  /** Rejects if the server does not take it. */
  async deliver(sent: Sent): Promise<void> {
    const { id, client, drafts } = this.#host;
    await drafts.complete(sent.draft);
    await client.send(id, await this.#commandFor(sent.draft));
    if (drafts.sent.some((one) => one.id === sent.id)) drafts.keep({ ...sent, at: Date.now() });
    this.#handled.delete(sent.id);
    this.check();
  }

  forget({ id }: Sent): void {
    this.#handled.delete(id);
    this.#host.drafts.forget(id);
    this.#host.changed();
  }

  giveBack(returned: Sent[]): void {
    for (const { id } of returned) this.#handled.delete(id);
    this.#host.drafts.giveBack(returned);
    this.#host.changed();
  }

  /** For the texts that the server hands back. Ours get their attachments again. */
  takenBack(texts: readonly string[]): void {
    const { sent, draft } = this.#host.drafts;
    const ours = [...sent];
    const returned = texts.flatMap((text): Sent[] => {
      const at = ours.findIndex((one) => isSame(one.draft.text, text));
      if (at >= 0) return ours.splice(at, 1);
      // Another tab may have put it there already.
      if (`\n${draft.text}\n`.includes(`\n${text}\n`)) return [];
      return [{ id: "", draft: { ...EMPTY_DRAFT, text }, at: 0, earlier: 0 }];
    });
    this.giveBack(returned);
  }

  /** Forgets what has arrived. What an idle server does not have, it has lost, as in a restart, or refused. */
  check(): void {
    const { drafts } = this.#host;
    clearTimeout(this.#timer);
    drafts.forget(...drafts.sent.filter(({ draft, earlier }) => this.#count(draft) > earlier).map(({ id }) => id));
    const missing = this.#missing();
    if (missing.length === 0) return;
    const wait = Math.max(...missing.map(({ at }) => at)) + SETTLED_MS - Date.now();
    if (wait > 0) this.#timer = setTimeout(() => this.check(), Math.min(wait, SETTLED_MS));
    else this.#recover().catch(() => {});
  }

  #missing(): Sent[] {
    return this.#host.idle ? this.#host.drafts.sent.filter(({ id }) => !this.#handled.has(id)) : [];
  }

  async #recover(): Promise<void> {
    const { id, client, drafts, hasEarlier } = this.#host;
    const suspected = this.#missing().map((one) => one.id);
    const said = hasEarlier ? (await client.execute(id, { type: "history" })).messages : [];
    const arrived = ({ text, isGoal }: Draft) =>
      said.some((one) => one.role === "user" && (isGoal ? one.text.includes(text.trim()) : isSame(text, one.text)));
    drafts.forget(
      ...this.#missing()
        .filter(({ draft }) => arrived(asSent(draft)))
        .map((one) => one.id),
    );
    this.giveBack(this.#missing().filter((one) => suspected.includes(one.id)));
  }

  #count(draft: Draft): number {
    return this.#host.items.filter((item) => carries(item, draft)).length;
  }

  async #commandFor({ text, attachments, isGoal, until, keepGreen }: Draft): Promise<Command> {
    if (isGoal) return { type: "goal", until: [until.trim()], keep_green: keepGreen, ...parseGoal(text) };
    const { id, client } = this.#host;
    const listed = /(^|\s)@\S/.test(text) ? (await client.execute(id, { type: "files" })).files : [];
    const files = mentioned(text, listed);
    // It joins the running turn, or else starts one.
    return { type: "steer", text, ...(files.length > 0 && { files }), ...(attachments.length > 0 && { attachments }) };
  }
}

/** The form that asks for the token says so already. */
export const isUnauthorised = (error: unknown) => error instanceof HttpError && error.status === 401;
