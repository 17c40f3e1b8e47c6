// Turns what is sent from the box into a message, a goal or a slash command.
import {
  type PickerOption,
  parseSlash,
  runSlash,
  type SessionListing,
  type SlashCommand,
  type SlashContext,
  slashCommands,
  table,
  usageOf,
  withoutKey,
} from "@pi2/client";
import type { CommandName } from "@pi2/sdk";
import { type Draft, EMPTY_DRAFT } from "../parts/composer.ts";
import type { Conversation } from "./conversation.ts";
import type { Sent } from "./drafts.ts";
import { Task } from "./task.ts";

/** What a slash command can do to the page. */
export interface Page {
  listing(): Promise<SessionListing>;
  pick<Value>(title: string, options: PickerOption<Value>[]): Promise<Value | undefined>;
  /** Without an id, a new one. */
  openSession(id?: string): void;
  openRuns(run?: string): void;
}

/** As in small-screens.css. */
const NARROW = 760;
const KEYS = [
  ["Enter", "Send; during a turn, the model reads it before its next step"],
  ["Shift+Enter", "Add a line"],
  ["Esc", "Stop the turn"],
  ["@", "Attach a file of the project"],
];

export class Sender {
  readonly #conversation: Conversation;
  readonly #page: Page;
  /** In order: a message must not overtake a `/mode read-only`, or run if that fails. */
  readonly #waiting: Sent[] = [];

  constructor(conversation: Conversation, page: Page) {
    this.#conversation = conversation;
    this.#page = page;
  }

  async send(draft: Draft): Promise<void> {
    const { outbox, report } = this.#conversation;
    if (this.#waiting.push(outbox.add(draft)) > 1) return;
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      try {
        await this.#carryOut(next);
        this.#waiting.shift();
      } catch (error) {
        report(error);
        outbox.giveBack(this.#waiting.splice(0));
      }
    }
  }

  /** For a button. With `quiet`, what the command prints is not shown. */
  async run(line: string, quiet = false): Promise<void> {
    await this.#perform(new Task(this.#conversation, line), EMPTY_DRAFT, quiet).catch(this.#conversation.report);
  }

  /** Takes up a command such as `/plan`, which a reload or another session has interrupted. */
  resume(): void {
    const task = Task.unfinished(this.#conversation);
    if (task) this.#perform(task, EMPTY_DRAFT).catch((error) => this.#failLate(task, error));
  }

  async commands(): Promise<Map<string, SlashCommand>> {
    return this.#commands(await this.#context());
  }

  async #carryOut(sent: Sent): Promise<void> {
    const { outbox } = this.#conversation;
    const { draft } = sent;
    if (draft.isGoal || !parseSlash(draft.text, new Map())) return outbox.deliver(sent);
    const task = new Task(this.#conversation, draft.text);
    const performed = this.#perform(task, draft);
    // Once it has set the model to work, the next message steers that.
    await Promise.race([performed, task.started]);
    outbox.forget(sent);
    performed.catch((error) => this.#failLate(task, error));
  }

  #failLate({ line }: Task, error: unknown): void {
    // The server's own reason has been shown.
    if (!this.#conversation.activity.failure) this.#conversation.report(error);
    this.#putInBox({ ...EMPTY_DRAFT, text: line });
  }

  async #perform(task: Task, { attachments }: Draft, quiet = false): Promise<void> {
    const conversation = this.#conversation;
    const context = await this.#context();
    const commands = await this.#commands(context);
    if (parseSlash(task.line, commands)?.command?.exclusive && conversation.busy && !task.resumed)
      throw new Error("That cannot run during a turn. Wait, or stop the turn with Esc.");
    const result = await runSlash({ ...context, execute: task.execute }, commands, task.line);
    if (!quiet) conversation.print(withoutKey(task.line.trim()), result);
    const draft = { ...EMPTY_DRAFT, text: result.prompt ?? result.draft ?? "", attachments };
    if (!result.prompt) return this.#putInBox(draft);
    const sent = conversation.outbox.add(draft);
    await conversation.outbox.deliver(sent).catch((error) => {
      conversation.outbox.forget(sent);
      throw error;
    });
  }

  #putInBox(draft: Draft): void {
    this.#conversation.drafts.giveBack([{ id: "", draft }]);
    this.#conversation.changed();
  }

  async #context(): Promise<SlashContext> {
    const conversation = this.#conversation;
    const { refused, cwd, modes } = await this.#page.listing();
    const copy = (text: string) =>
      navigator.clipboard.writeText(text).then(
        () => true,
        () => false,
      );
    return {
      execute: (command) => conversation.client.execute(conversation.id, command),
      refused,
      modes,
      cwd,
      attended: true,
      pick: this.#page.pick,
      goals: { suggestCheck: async () => undefined, run: (goal) => conversation.client.send(conversation.id, goal) },
      showConversation: async () => (conversation.watching ? conversation.watch() : undefined),
      // A page that comes over plain HTTP from another machine has no clipboard.
      copy: navigator.clipboard && copy,
    };
  }

  /** Where the console changes the session that it holds, the page goes to another address. */
  async #commands(context: SlashContext): Promise<Map<string, SlashCommand>> {
    const { id, client, drafts } = this.#conversation;
    const page = this.#page;
    const commands = await slashCommands(context);
    const add = (name: string, help: string, argument: string | undefined, act: (argument: string) => unknown) =>
      commands.set(name, { help, argument, run: async (_, given) => String((await act(given)) ?? "") });
    const takes = (type: CommandName) => !context.refused?.includes(type);

    add("help", "List the commands and keys", undefined, () => {
      const rows = [...commands].flatMap(([name, command]) =>
        command.aliasOf ? [] : [[usageOf(name, command), command.help]],
      );
      const all = [...rows, [], ...KEYS];
      // Two columns would wrap into each other on a phone.
      return innerWidth < NARROW ? all.map((row) => row.join("\n  ")).join("\n") : table(all);
    });
    add("new", "Start a new session, keeping the old", undefined, () => page.openSession());
    add("clear", "The same as /new", undefined, () => page.openSession());
    add("resume", "Switch to another session", undefined, async () => {
      const { sessions } = await page.listing();
      if (sessions.length === 0) return "This project has no sessions.";
      const options = sessions.map(({ session_id: value, title }) => ({
        label: title || value,
        value,
        current: value === id,
      }));
      const picked = await page.pick("Resume a session", options);
      return picked && page.openSession(picked);
    });
    if (!commands.has("runs")) add("runs", "Show this project's runs", undefined, () => page.openRuns());
    if (takes("goal"))
      add("goal", "Work until a check proves it done", "text", (given) => {
        const text = given.replace(/^--keep-green(\s+|$)|\s+--keep-green$/, "");
        const draft = { ...EMPTY_DRAFT, text, isGoal: true, until: drafts.draft.until, keepGreen: text !== given };
        this.#putInBox(draft);
      });
    const fork = commands.get("fork");
    if (fork)
      commands.set("fork", {
        ...fork,
        async run(_, turns) {
          if (!/^\d*$/.test(turns)) throw new Error(`"${turns}" is not a number.`);
          const answer: object = await client.execute(id, { type: "fork", turns: turns ? Number(turns) : undefined });
          if ("session_id" in answer) page.openSession(String(answer.session_id));
          return "";
        },
      });
    return commands;
  }
}
