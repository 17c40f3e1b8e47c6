// A thread's record, and the session in which it talks and works.
import { join, relative } from "node:path";
import { LiveSession } from "@pi2/host";
import type { Button, PostOptions } from "../slack/types.ts";
import { Channel, newRecord, type ThreadRecord } from "./channel.ts";
import { memoryTools, skillsVersion } from "./memory.ts";
import type { Services, ThreadPlace } from "./options.ts";
import { IN_SLACK, sessionOptions, systemText } from "./sessions.ts";

export class Conversation {
  readonly services: Services;
  readonly place: ThreadPlace;
  readonly channel: Channel;
  readonly record: ThreadRecord;
  /** Whoever gave the latest order. */
  user = "";
  #open?: { session: LiveSession; knows: string };
  #released?: Promise<unknown>;
  /** A goal has a session of its own, in the project, so that it is one of the project's runs. */
  goalSession?: LiveSession;

  constructor(services: Services, { channel, thread }: ThreadPlace) {
    this.services = services;
    this.place = { channel, thread };
    this.channel = Channel.open(services.folder, channel);
    this.record = this.channel.read(thread) ?? newRecord(this.place);
  }

  get checkout(): string {
    return this.channel.checkoutOf(this.record);
  }

  /** Where its session works. */
  get cwd(): string {
    const { root, cwd } = this.services.setup.places;
    return join(this.checkout, "checkout", relative(root, cwd));
  }

  save(change: Partial<ThreadRecord> = {}): void {
    this.channel.write(Object.assign(this.record, change));
  }

  /** For the model's next turn. */
  note(text: string): void {
    this.save({ notes: [...this.record.notes, text] });
  }

  post(markdown: string, buttons?: Button[], once?: PostOptions["once"]) {
    return this.services.slack.post(this.place, markdown, buttons, { once });
  }

  async session(): Promise<LiveSession> {
    // Until the last one has closed, its file is locked.
    await this.#released;
    this.services.closing.throwIfAborted();
    this.save({ usedAt: Date.now() });
    this.#open ??= this.#newSession();
    return this.#open.session;
  }

  /** For the start of a turn. One that was opened before the memory or a skill changed is opened again. */
  async currentSession(): Promise<LiveSession> {
    if (this.#open && this.#open.knows !== this.#knowledge().all && !(await this.hasJobs())) await this.release();
    return this.session();
  }

  async hasJobs(): Promise<boolean> {
    const answer = await this.#open?.session.execute({ type: "jobs" }).catch(() => undefined);
    return answer !== undefined && answer.jobs.length > 0;
  }

  /** Closes its session, and ends what that has running. */
  async release(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    this.#released = Promise.allSettled([this.#released, open?.session.close()]);
    await this.#released;
  }

  async close(): Promise<void> {
    const { goalSession } = this;
    (await goalSession?.runHost())?.interrupt();
    await Promise.all([goalSession?.close(), this.release()]);
  }

  kill(): void {
    this.#open?.session.kill();
    this.goalSession?.kill();
  }

  #knowledge() {
    const system = systemText(this.services, this.channel, IN_SLACK);
    return { system, all: system + skillsVersion(this.channel) };
  }

  #newSession() {
    const { services, channel, place, record } = this;
    const { system, all } = this.#knowledge();
    const session = new LiveSession({
      ...sessionOptions(services, channel, record),
      sessionId: `slack-${record.id}`,
      checkout: this.checkout,
      appendSystem: system,
      sendFile: (file) => services.slack.upload(place, file),
      extraTools: [
        ...memoryTools(services, channel, place),
        ...(services.tools?.({ place, user: () => this.user }) ?? []),
      ],
    });
    services.questions.relay(session, place);
    return { session, knows: all };
  }
}
