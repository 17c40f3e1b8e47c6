import type { Command, Session } from "@pi2/sdk";
import { type Console, Field, Picker, THEME } from "@pi2/tui";
import { copyWithProgram } from "../clipboard.ts";
import type { Front, Result, Slash } from "../slash/slash.ts";
import { isSlashCommand, runSlashCommand, slashesOf } from "../slash/table.ts";
import { KEY_HELP } from "./key-help.ts";
import { mentioned } from "./mentions.ts";
import type { Status } from "./status.ts";
import type { Transcript } from "./transcript.ts";
import { counted } from "./wording.ts";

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
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    const { screen, session, status, transcript } = parts;
    this.front = {
      execute: (command) => status.during(session.execute(command)),
      pick: (title, options) => screen.ask(new Picker(title, options)),
      ask: (question, options) => screen.ask(new Field(question, options)),
      showConversation: () => {
        screen.scrollback.clear();
        return this.preview();
      },
      async copy(text) {
        screen.copy(text);
        copyWithProgram(text);
        return true;
      },
      setMouse: (on) => screen.setMouse(on),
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
  }

  /** Shows the last exchanges. */
  async preview(): Promise<void> {
    const { session, transcript } = this.#parts;
    const { events, omitted } = await session.execute({ type: "transcript", last: PREVIEWED_TURNS });
    if (omitted > 0) transcript.note(`… ${counted(omitted, "earlier turn")}, which /history lists`, THEME.quiet);
    for (const event of events) transcript.show(event);
  }

  /** Sends the draft. If that fails, it is back in the box. */
  async submit(queue: "steer" | "follow_up"): Promise<void> {
    const { screen, session, cwd } = this.#parts;
    // What a folded paste holds was not seen, so it can neither be a command nor attach a file.
    const { text: seen, value } = screen.editor;
    if (!value.trim()) return;
    screen.editor.value = "";
    screen.scrollback.follow();
    const remember = (text: string) => {
      screen.history.add(text);
      session.execute({ type: "add_input", text }).catch(() => {});
    };

    await this.attempt(value, async () => {
      if (isSlashCommand(seen, this.slashes)) {
        // A key that was typed in the wrong place is kept nowhere.
        const line = value.replace(/^(\/provider\s+(?:add|key)\s+\S+).*/is, "$1").trim();
        remember(line);
        this.#parts.transcript.echo(line);
        return this.#act(await runSlashCommand(this.front, this.slashes, value.trim()));
      }
      remember(value);
      if (/^!\s*\S/.test(seen)) await this.front.execute({ type: "shell", command: value.slice(1).trim() });
      else await this.#send({ text: value.trimEnd(), files: mentioned(seen, cwd) }, queue);
    });
  }

  runShortcut(key: string): Promise<void> {
    return this.attempt("", async () => this.#act(await this.front.execute({ type: "run_shortcut", key })));
  }

  /** Stops what is running, or only empties the queue. What was queued goes back into the box. */
  async takeBack(type: "abort" | "take_back"): Promise<void> {
    this.#restore((await this.#parts.session.execute<"abort" | "take_back">({ type })).queued);
  }

  /** Reports a failure, and puts `draft` back. */
  async attempt(draft: string, work: () => Promise<unknown>): Promise<void> {
    const { session, status } = this.#parts;
    try {
      await work();
    } catch (error) {
      this.report(error);
      this.#restore([draft]);
    }
    try {
      // What was queued too late for the turn, or behind one that did not end well.
      if (!session.busy) await this.takeBack("take_back");
      await this.update();
      status.findBranch();
    } catch {
      // The session has closed.
    }
  }

  report = (error: unknown): void => {
    this.#parts.transcript.note(`✗ ${error instanceof Error ? error.message : error}`, THEME.bad);
  };

  async #act({ text, diff, prompt }: Result): Promise<void> {
    const { transcript } = this.#parts;
    if (text) diff ? transcript.diff(text) : transcript.note(text);
    if (prompt) await this.#send({ text: prompt }, "follow_up");
  }

  async #send(said: Omit<Command<"prompt">, "type">, queue: "steer" | "follow_up"): Promise<void> {
    await this.front.execute<"prompt" | typeof queue>({ type: this.#parts.session.busy ? queue : "prompt", ...said });
  }

  #restore(texts: string[]): void {
    const { screen } = this.#parts;
    if (texts.some(Boolean)) screen.editor.value = [...texts, screen.editor.value].filter(Boolean).join("\n");
    screen.refresh();
  }
}
