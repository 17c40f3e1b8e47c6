import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import type { AgentContext, ContentBlock, SessionUpdate, StopReason } from "@agentclientprotocol/sdk";
import type { EventOf } from "@pi2/client";
import { LiveSession, type Run } from "@pi2/host";
import type { Command, SessionEvent, SessionOptions, Stop } from "@pi2/sdk";
import { promptOf } from "./content.ts";
import { type Ask, askForText, askPermission, askQuestion } from "./questions.ts";
import { replay } from "./replay.ts";
import { settingCommand, settingsOf } from "./settings.ts";
import { availableCommands, runSlashCommand } from "./slash-commands.ts";
import { Updates } from "./updates.ts";

export interface Editor {
  client: AgentContext;
  takesNotices: boolean;
  takesForms: boolean;
  drained(): Promise<void> | undefined;
}

/** A session's id is the name of its file. */
export const idOf = (file: string) => basename(file, ".jsonl");

const STOP_REASONS: Partial<Record<string, StopReason>> = { length: "max_tokens", refusal: "refusal" };

/** One session, as an editor sees it. */
export class EditorSession {
  readonly id: string;
  readonly #session: LiveSession;
  readonly #editor: Editor;
  readonly #updates: Updates;
  /** Events from while it opened, held until the editor knows the session's id. */
  readonly #early: SessionEvent[];
  #sent: Promise<unknown> = Promise.resolve();
  /** Cancels the prompts so far, and their questions. */
  #cancellation = new AbortController();
  /** The questions that the editor shows, by id. */
  readonly #requests = new Map<string, AbortController>();
  #lastStop = "";

  static async open(options: SessionOptions, editor: Editor): Promise<EditorSession> {
    const early: SessionEvent[] = [];
    let opened: EditorSession | undefined;
    const session = await new LiveSession({
      ...options,
      askByEvents: true,
      drained: editor.drained,
      onEvent: (event) => (opened ? opened.#onEvent(event) : early.push(event)),
      hooks: [
        ...(options.hooks ?? []),
        // Events do not carry a call's effects.
        {
          name: "acp",
          beforeToolCall({ id, effects }) {
            if (opened) opened.#updates.planned.set(id, effects);
          },
        },
      ],
    }).open();
    opened = new EditorSession(options.sessionId ?? (idOf(session.file) || randomUUID()), session, editor, early);
    return opened;
  }

  private constructor(id: string, session: LiveSession, editor: Editor, early: SessionEvent[]) {
    this.id = id;
    this.#session = session;
    this.#editor = editor;
    this.#early = early;
    this.#updates = new Updates((update) => this.#send(update), editor);
  }

  async settings() {
    return settingsOf(await this.#session.execute({ type: "state" }));
  }

  /** Takes effect at once, also in mid-turn. */
  async set(id: string, value: string) {
    const command = settingCommand(id, value);
    if (command) await this.#session.execute(command);
    return this.settings();
  }

  async replay(): Promise<void> {
    const { events } = await this.#session.execute({ type: "transcript" });
    await replay(events, this.#session.state, this.#updates, () => this.#sent.then(this.#editor.drained));
  }

  /** To be called once the editor knows the session's id. */
  async announce(): Promise<void> {
    for (const event of this.#early.splice(0)) this.#onEvent(event);
    this.#send({
      sessionUpdate: "available_commands_update",
      availableCommands: await availableCommands((command) => this.#session.execute(command)),
    });
  }

  /** A prompt that comes during a turn waits for it. */
  async prompt(blocks: ContentBlock[], withdrawn: AbortSignal): Promise<StopReason> {
    const signal = AbortSignal.any([this.#cancellation.signal, withdrawn]);
    try {
      const stopReason = await this.#session.inOrder((run) => this.#run(run, promptOf(blocks)), { signal });
      return signal.aborted ? "cancelled" : stopReason;
    } catch (error) {
      // ACP wants "cancelled" here, even if the cancellation caused an error.
      if (signal.aborted) return "cancelled";
      throw error;
    }
  }

  /** Ends the running prompt, and those that wait. */
  cancel(): void {
    this.#cancellation.abort();
    this.#cancellation = new AbortController();
    this.#session.execute({ type: "abort" }).catch(() => {});
  }

  async close(stop?: Stop): Promise<void> {
    // First, so that the turn ends with `stop`.
    const closed = this.#session.close(stop);
    this.#cancellation.abort();
    await closed;
  }

  kill(): void {
    this.#session.kill();
  }

  async #run(run: Run, typed: Command<"prompt">): Promise<StopReason> {
    // A slash command that sets the mode, as /plan does, must not leave the editor's picker behind.
    const execute: Run = async (command) => {
      const answer = await run(command);
      if (command.type === "set_mode") {
        const { modes, configOptions } = await this.settings();
        this.#send({ sessionUpdate: "current_mode_update", currentModeId: modes.currentModeId });
        this.#send({ sessionUpdate: "config_option_update", configOptions });
      }
      return answer;
    };
    const { text, prompt, ended } = await runSlashCommand(execute, typed.text);
    if (text) this.#updates.say(text);
    const turn = prompt === undefined ? ended : await run({ ...typed, text: prompt });
    if (!turn) return "end_turn";
    const { outcome, reason } = turn;
    if (outcome === "failed") throw new Error(reason);
    if (outcome === "done") return STOP_REASONS[this.#lastStop] ?? "end_turn";
    return outcome === "aborted" ? "cancelled" : "max_turn_requests";
  }

  #onEvent(event: SessionEvent): Promise<unknown> | undefined {
    this.#updates.event(event);
    const answer = (command: Command) => this.#session.execute(command);
    // An answer to a question that has been withdrawn fails, which the bus ignores.
    if (event.type === "permission_request") return this.#askPermission(event).then(answer);
    if (event.type === "permission_withdrawn") this.#requests.get(event.permission_id)?.abort();
    if (event.type === "question") return this.#askQuestion(event).then(answer);
    if (event.type === "question_withdrawn") this.#requests.get(`question ${event.question_id}`)?.abort();
    if (event.type !== "turn_end" || event.agent_id !== undefined) return undefined;
    this.#lastStop = event.stop_reason;
    const { model, cost } = this.#session.state;
    const { input, output, cache_read, cache_write } = event.usage;
    if (model.contextWindow) {
      const used = input + output + cache_read + cache_write;
      const spent = cost === null ? undefined : { amount: cost, currency: "USD" };
      this.#send({ sessionUpdate: "usage_update", used, size: model.contextWindow, cost: spent });
    }
    return undefined;
  }

  #askPermission(event: EventOf<"permission_request">): Promise<Command> {
    return this.#request(event.permission_id, (signal) => askPermission(event, this.#updates, this.#asker(signal)));
  }

  #askQuestion(event: EventOf<"question">): Promise<Command> {
    const { client, takesForms } = this.#editor;
    return this.#request(`question ${event.question_id}`, (signal) =>
      askQuestion(
        event,
        this.#updates,
        this.#asker(signal),
        event.free_text && takesForms ? () => askForText(event, client, this.id, signal) : undefined,
      ),
    );
  }

  /** The signal aborts if the prompt is cancelled or the question is withdrawn. */
  #request(id: string, ask: (signal: AbortSignal) => Promise<Command>): Promise<Command> {
    const request = new AbortController();
    this.#requests.set(id, request);
    return ask(AbortSignal.any([this.#cancellation.signal, request.signal])).finally(() => this.#requests.delete(id));
  }

  #asker =
    (signal: AbortSignal): Ask =>
    async (toolCall, options) => {
      const response = await this.#editor.client
        .request(
          "session/request_permission",
          { sessionId: this.id, toolCall, options },
          { cancellationSignal: signal, stopWaitingOnCancel: true },
        )
        .catch(() => undefined);
      const chosen =
        response?.outcome.outcome === "selected" && !signal.aborted ? response.outcome.optionId : undefined;
      return options.find(({ optionId }) => optionId === chosen)?.optionId;
    };

  #send(update: SessionUpdate): void {
    // If the editor has gone, the session is about to be closed.
    this.#sent = this.#editor.client.notify("session/update", { sessionId: this.id, update }).catch(() => {});
  }
}
