import { counted } from "@pi2/client";
import { isExclusive } from "@pi2/host";
import { type Command, type Session, UsageError } from "@pi2/sdk";
import { type Console, Field, type Panel, Picker, THEME } from "@pi2/tui";
import { copyWithProgram } from "../clipboard.ts";
import { mentioned } from "../slash/mentions.ts";
import { shadowWatch } from "../slash/shadowed.ts";
import type { Front, Result, Slash } from "../slash/slash.ts";
import { isShellCommand, isSlashCommand, parseSlash, runSlashCommand, slashesOf } from "../slash/table.ts";
import { OWN_KEYS } from "./controls.ts";
import { KEY_HELP } from "./key-help.ts";
import { type Draft, Outbox } from "./outbox.ts";
import type { Status } from "./status.ts";
import type { Transcript } from "./transcript.ts";

export interface Parts {
  screen: Console;
  transcript: Transcript;
  status: Status;
  session: Session;
  cwd: string;
}

const PREVIEWED_TURNS = 3;

/** Carries out what the user sends: a prompt, a slash command, or a command for the shell. */
export class Conversation {
  slashes = new Map<string, Slash>();
  shortcuts: string[] = [];
  readonly front: Required<Front>;
  readonly outbox = new Outbox((draft) => this.#deliver(draft));
  readonly #parts: Parts;
  readonly #tellShadowed: () => Promise<void>;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { screen, session, status, transcript } = parts;
    this.#tellShadowed = shadowWatch(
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
    this.front = {
      attended: true,
      cwd: parts.cwd,
      execute: (command) => {
        if (isExclusive(command.type)) this.#mustBeIdle();
        return status.during(session.execute(command));
      },
      pick: (title, options) => ask(new Picker(title, options)),
      ask(question, options) {
        const field = new Field(question, options);
        field.editor.value = options?.suggested ?? "";
        return ask(field);
      },
      showConversation: () => {
        screen.scrollback.clear();
        return this.preview();
      },
      async copy(text) {
        screen.copy(text);
        copyWithProgram(text);
        return true;
      },
      mouse(on = screen.mouse) {
        screen.mouse = on;
        return on;
      },
      async runGoal(command) {
        const { runGoal } = await import("@pi2/goal-runner");
        const pin = (lines: string[]) => {
          status.pinned = lines;
        };
        await status.during(
          runGoal(session, command, {
            pin,
            note: (text) => transcript.note(text),
            result: (text) => transcript.note(text),
          }),
        );
      },
      keys: KEY_HELP,
    };
  }

  /** Reads again what a command may have changed. */
  async update(): Promise<void> {
    const { session, status } = this.#parts;
    await status.update();
    this.slashes = await slashesOf(session.execute);
    this.shortcuts = (await session.execute({ type: "commands" })).shortcuts.map(({ key }) => key);
    await this.#tellShadowed();
  }

  /** Shows the last exchanges. */
  async preview(): Promise<void> {
    const { session, transcript } = this.#parts;
    const { events, omitted } = await session.execute({ type: "transcript", last: PREVIEWED_TURNS });
    if (omitted > 0) transcript.note(`… ${counted(omitted, "earlier turn")}, which /history lists`, THEME.quiet);
    for (const event of events) transcript.show(event);
  }

  submit(queue: Draft["queue"]): void {
    const { editor, scrollback } = this.#parts.screen;
    const { text: seen, value } = editor;
    scrollback.follow();
    if (!value.trim()) return;
    editor.value = "";
    this.outbox.add({ seen, value, queue });
  }

  runShortcut(key: string): Promise<void> {
    return this.attempt("", async () => this.#act(await this.front.execute({ type: "run_shortcut", key })));
  }

  /** Stops what is running, or only empties the queue. What was queued goes back into the box. */
  async takeBack(type: "abort" | "take_back"): Promise<void> {
    const waiting = this.outbox.takeBack();
    this.#restore([...(await this.#parts.session.execute<"abort" | "take_back">({ type })).queued, ...waiting]);
  }

  /** Reports a failure. `draft` then goes back into the box, with what was typed on the strength of it. */
  async attempt(draft: string, work: () => Promise<unknown>): Promise<void> {
    const { session, status } = this.#parts;
    try {
      await work();
    } catch (error) {
      this.report(error);
      this.#restore([draft, ...this.outbox.takeBack()]);
    }
    try {
      // What was queued too late for the turn, or behind one that did not end well.
      if (!session.busy) this.#restore((await session.execute({ type: "take_back" })).queued);
      await this.update();
      status.findBranch();
    } catch {
      // The session has closed.
    }
  }

  report = (error: unknown): void => {
    this.#parts.transcript.note(`✗ ${error instanceof Error ? error.message : error}`, THEME.bad);
  };

  /** What a folded paste holds was not seen, so it can neither be a command nor attach a file. */
  #deliver({ seen, value, queue }: Draft): Promise<void> {
    if (isSlashCommand(seen, this.slashes)) return this.#runSlash(value.trim());
    this.#remember(value);
    return this.attempt(value, () =>
      isShellCommand(seen)
        ? this.front.execute({ type: "shell", command: value.slice(1).trim() })
        : this.#send({ text: value.trimEnd(), files: mentioned(seen, this.#parts.cwd) }, queue),
    );
  }

  #runSlash(line: string): Promise<void> {
    // A key that was typed in the wrong place is kept nowhere.
    const kept = line.replace(/^(\/provider\s+(?:add|key)\s+\S+).*/is, "$1");
    this.#remember(kept);
    const echo = this.#parts.transcript.echo(kept);
    const { name, argument } = parseSlash(line);
    const slash = this.slashes.get(name);
    // A known name alone has nothing to correct, and would only be in the way of the next draft.
    return this.attempt(slash && !argument ? "" : kept, async () => {
      if (slash?.exclusive) this.#mustBeIdle();
      await this.#act(await runSlashCommand(this.front, this.slashes, line));
      if (slash?.fromTop) this.#parts.screen.scrollback.showFrom(echo);
    });
  }

  #remember(text: string): void {
    this.#parts.screen.history.add(text);
    this.#parts.session.execute({ type: "add_input", text }).catch(() => {});
  }

  #mustBeIdle(): void {
    if (this.#parts.session.busy)
      throw new UsageError("That cannot run during a turn. Wait, or stop the turn with Esc.");
  }

  async #act({ text, diff, prompt }: Result): Promise<void> {
    const { transcript } = this.#parts;
    if (text) diff ? transcript.diff(text) : transcript.note(text);
    if (prompt) await this.#send({ text: prompt }, "follow_up");
  }

  async #send(said: Omit<Command<"prompt">, "type">, queue: Draft["queue"]): Promise<void> {
    await this.front.execute<typeof queue>({ type: queue, ...said });
  }

  #restore(texts: string[]): void {
    const { screen } = this.#parts;
    if (texts.some(Boolean)) screen.editor.value = [...texts, screen.editor.value].filter(Boolean).join("\n");
    screen.refresh();
  }
}
