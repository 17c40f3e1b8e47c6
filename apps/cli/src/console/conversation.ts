import {
  counted,
  messageOf,
  parseSlash,
  runSlash,
  type SlashCommand,
  type SlashContext,
  type SlashResult,
  slashCommands,
  withoutKey,
} from "@pi2/client";
import { showGoalEvent } from "@pi2/goal-runner";
import { isExclusive } from "@pi2/host";
import type { RunState } from "@pi2/host/runs";
import { type Command, type Session, type SessionEvent, UsageError } from "@pi2/sdk";
import { type Console, Field, type Panel, Picker, THEME } from "@pi2/tui";
import { copyWithProgram } from "../clipboard.ts";
import { PREVIEWED } from "../front-end.ts";
import { mentioned } from "../mentions.ts";
import { isShellCommand, isSlashCommand, shadowWarner, suggestCheck } from "../typed-commands.ts";
import { KEY_HELP, OWN_KEYS } from "./controls.ts";
import { type Draft, Outbox } from "./outbox.ts";
import type { Status } from "./status.ts";
import type { Transcript } from "./transcript.ts";

/** A session of this process, or a run's. */
export interface ConsoleSession extends Pick<Session, "execute" | "on" | "busy" | "file"> {
  readonly state: RunState;
}

/** What the parts of the console share. */
export interface ConsoleContext {
  screen: Console;
  transcript: Transcript;
  status: Status;
  session: ConsoleSession;
  cwd: string;
  /** Leaving ends no job: the session is in another process, or has `--keep-jobs`. */
  keepsJobs: boolean;
  leave(how: "quit" | "detach"): void;
}

/** Carries out what the user sends: a prompt, a slash command, or a command for the shell. */
export class Conversation {
  slashes = new Map<string, SlashCommand>();
  shortcuts: string[] = [];
  readonly slashContext: Required<Omit<SlashContext, "refused" | "modes">>;
  readonly outbox = new Outbox((draft) => this.#deliver(draft));
  readonly #context: ConsoleContext;
  readonly #warnShadowed: () => Promise<void>;

  constructor(context: ConsoleContext) {
    this.#context = context;
    const { screen, session, status, transcript } = context;
    this.#warnShadowed = shadowWarner(
      session.execute,
      (message) => transcript.show({ type: "notice", message }),
      OWN_KEYS,
    );
    session.on(({ type, agent_id }) => {
      if (!agent_id && (type === "turn_start" || type === "goal_start")) this.outbox.next();
    });
    const ask = <Answer>(panel: Panel<Answer>) => {
      // What was typed ahead may have been meant as the answer, such as a key, so it must not become a prompt.
      this.#restore(this.outbox.takeBack());
      return screen.ask(panel);
    };
    this.slashContext = {
      attended: true,
      cwd: context.cwd,
      execute: (command) => {
        if (isExclusive(command.type)) this.#assertIdle();
        // A slash command may set the mode and then work for long, as /plan does.
        return status.during(session.execute(command)).finally(() => command.type === "set_mode" && status.update());
      },
      pick: (title, options) => ask(new Picker(title, options)),
      ask(question, options) {
        const field = new Field(question, options);
        field.editor.value = options?.suggested ?? "";
        return ask(field);
      },
      showConversation: () => {
        transcript.clear();
        return this.preview();
      },
      async copy(text) {
        screen.copy(text);
        copyWithProgram(text);
        return true;
      },
      goals: { suggestCheck: () => suggestCheck(context.cwd), run: (command) => this.#runGoal(command) },
      runs: {
        detach: () => context.leave("detach"),
        pick: async () => (await import("./run-picker.ts")).pickRun(context),
      },
      terminal: {
        keys: KEY_HELP,
        mouse(on = screen.mouse) {
          screen.mouse = on;
          return on;
        },
      },
    };
  }

  /** Refreshes whatever a command may have changed. */
  async update(): Promise<void> {
    const { session, status } = this.#context;
    await status.update();
    this.slashes = await slashCommands(this.slashContext);
    this.shortcuts = (await session.execute({ type: "commands" })).shortcuts.map(({ key }) => key);
    await this.#warnShadowed();
  }

  /** Shows the last exchanges. */
  async preview(): Promise<void> {
    const { events, omitted } = await this.#context.session.execute({ type: "transcript", ...PREVIEWED });
    this.noteOmitted(omitted);
    for (const event of events) this.show(event);
  }

  noteOmitted(turns: number): void {
    if (turns > 0)
      this.#context.transcript.note(`… ${counted(turns, "earlier turn")}, which /history lists`, THEME.quiet);
  }

  show(event: SessionEvent): void {
    const { status, transcript } = this.#context;
    transcript.show(event);
    if (!event.type.startsWith("goal_")) return;
    const note = (text: string) => transcript.note(text);
    const pin = (lines: string[]) => {
      status.pinned = lines;
    };
    showGoalEvent(event, { pin, note, result: note });
  }

  submit(queue: Draft["queue"]): void {
    const { editor, scrollback } = this.#context.screen;
    const { text: seen, value } = editor;
    scrollback.follow();
    if (!value.trim()) return;
    editor.value = "";
    this.outbox.add({ seen, value, queue });
  }

  runShortcut(key: string): Promise<void> {
    return this.runForKey(({ execute }) => execute({ type: "run_shortcut", key }));
  }

  /** Runs a command that was not typed, and so is neither shown nor remembered. */
  runForKey(command: (context: SlashContext) => Promise<SlashResult>): Promise<void> {
    return this.attempt("", async () => this.#showResult(await command(this.slashContext)));
  }

  /** Stops what is running, or only empties the queue. What was queued goes back into the box. */
  async takeBack(type: "abort" | "take_back"): Promise<void> {
    const waiting = this.outbox.takeBack();
    this.#restore([...(await this.#context.session.execute<"abort" | "take_back">({ type })).queued, ...waiting]);
  }

  /** Reports a failure. `draft` then goes back into the box, with whatever was queued behind it. */
  async attempt(draft: string, work: () => Promise<unknown>): Promise<void> {
    const { session, status } = this.#context;
    try {
      await work();
    } catch (error) {
      this.report(error);
      this.#restore([draft, ...this.outbox.takeBack()]);
    }
    try {
      // Restore messages that were queued too late for the turn, or behind one that failed.
      if (!session.busy) this.#restore((await session.execute({ type: "take_back" })).queued);
      await this.update();
      status.findBranch();
    } catch {
      // The session has closed.
    }
  }

  report = (error: unknown): void => {
    this.#context.transcript.note(`✗ ${messageOf(error)}`, THEME.bad);
  };

  /** Commands and @files count only in visible text, and not inside a folded paste. */
  #deliver({ seen, value, queue }: Draft): Promise<void> {
    if (isSlashCommand(seen, this.slashes)) return this.#runSlash(value.trim(), mentioned(seen, this.#context.cwd));
    this.#remember(value);
    return this.attempt(value, () =>
      isShellCommand(seen)
        ? this.slashContext.execute({ type: "shell", command: value.slice(1).trim() })
        : this.#send({ text: value.trimEnd(), files: mentioned(seen, this.#context.cwd) }, queue),
    );
  }

  #runSlash(line: string, files: string[]): Promise<void> {
    const kept = withoutKey(line);
    this.#remember(kept);
    const echo = this.#context.transcript.echo(kept);
    const { command: slash, argument } = parseSlash(line, this.slashes) ?? {};
    // If it fails, restore the line only where there is something to correct.
    return this.attempt(slash && !argument ? "" : kept, async () => {
      if (slash?.exclusive) this.#assertIdle();
      await this.#showResult(await runSlash(this.slashContext, this.slashes, line, files));
      if (slash?.fromTop) this.#context.screen.scrollback.showFrom(echo);
    });
  }

  async #runGoal(command: Command<"goal">): Promise<void> {
    const { session, status, cwd } = this.#context;
    const { offerBranch } = await import("../second-goal.ts");
    const choices = [true, false].map((value) => ({ label: value ? "Yes" : "No", value }));
    const confirm = async (question: string) => (await this.slashContext.pick(question, choices)) === true;
    const branch = await offerBranch(cwd, command.goal, confirm);
    await status.during(session.execute({ ...command, branch })).finally(() => {
      status.pinned = [];
    });
  }

  #remember(text: string): void {
    this.#context.screen.history.add(text);
    this.#context.session.execute({ type: "add_input", text }).catch(() => {});
  }

  #assertIdle(): void {
    if (this.#context.session.busy)
      throw new UsageError("That cannot run during a turn. Wait, or stop the turn with Esc.");
  }

  async #showResult({ text, changes, draft, prompt, files }: SlashResult): Promise<void> {
    const { transcript } = this.#context;
    if (changes) transcript.changes(changes);
    else if (text) transcript.note(text);
    if (draft) this.#restore([draft]);
    if (prompt) await this.#send({ text: prompt, files }, "follow_up");
  }

  async #send(message: Omit<Command<"prompt">, "type">, queue: Draft["queue"]): Promise<void> {
    await this.slashContext.execute<typeof queue>({ type: queue, ...message });
  }

  #restore(texts: string[]): void {
    const { screen } = this.#context;
    if (texts.some(Boolean)) screen.editor.value = [...texts, screen.editor.value].filter(Boolean).join("\n");
    screen.refresh();
  }
}
