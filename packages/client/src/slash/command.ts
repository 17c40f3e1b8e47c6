import { UsageError } from "@pi2/ai/text";
import type { Command, CommandName, Mode, Session, TurnComplete } from "@pi2/sdk";
import type { FilePatch } from "../wording/patch.ts";

export interface PickerOption<Value> {
  label: string;
  detail?: string;
  value: Value;
  current?: boolean;
}

/** What a front end can do. It is offered the commands that fit, and needs only `execute`. */
export interface SlashContext {
  execute: Session["execute"];
  /** The session's commands that this front end cannot send. */
  refused?: readonly CommandName[];
  /** The modes that it can set, if not all. */
  modes?: readonly Mode[];
  /** Paths are written from this folder, or else in full. */
  cwd?: string;
  /** A person is there to answer the session's questions. */
  attended?: boolean;
  /** Without it, a command prints the list. */
  pick?<Value>(title: string, options: PickerOption<Value>[]): Promise<Value | undefined>;
  /** Resolves to nothing if the user declines. */
  ask?(question: string, options?: { masked?: boolean; suggested?: string }): Promise<string | undefined>;
  /** Draws the conversation again, after a command has replaced or rewound it. */
  showConversation?(): Promise<void>;
  /** Resolves to false if there is no clipboard. */
  copy?(text: string): Promise<boolean>;
  goals?: {
    /** The project's usual test command. */
    suggestCheck(): Promise<string | undefined>;
    run(command: Command<"goal">): Promise<void>;
  };
  runs?: {
    /** Leaves the front end, and lets the work go on. */
    detach(): void;
    /** Lets the user pick one of the project's runs, and opens it. Resolves to what is left to say. */
    pick(): Promise<string>;
  };
  /** Set by a front end that runs in a terminal. It must look for `isQuit` itself. */
  terminal?: {
    /** Sets mouse capture if `on` is given, and returns the setting. */
    mouse?(on?: boolean): boolean;
    /** Each key, with what it does. */
    keys?: readonly (readonly [string, string])[];
  };
}

export interface SlashResult {
  text?: string;
  /** The text is a unified diff, which may start with lines about it. */
  diff?: boolean;
  /** The same as such a text, for a front end that lays it out itself. */
  changes?: { files: FilePatch[]; notes: string };
  /** For the input box, to edit and send again. */
  draft?: string;
  /** To send as if it had been typed. */
  prompt?: string;
  /** To attach to `prompt`. */
  files?: string[];
  /** How a turn that the command has run itself has ended. */
  ended?: Pick<TurnComplete, "outcome" | "reason" | "denied">;
}

export interface SlashCommand {
  help: string;
  /** How its optional argument is written. */
  argument?: string;
  /** It is not offered where this command of the session is refused. */
  sends?: CommandName;
  /** It is not offered where one of these is missing. */
  needs?: readonly (keyof SlashContext)[];
  /** It cannot run during a turn, which a front end should say before the command asks anything. */
  exclusive?: boolean;
  /**
   * A prompt, skill or plugin of this name takes its place. Every command added since release 0.1 has this, since a user
   * may have had one of that name first.
   */
  overridable?: boolean;
  /** It sets the model to work, so it also fits a front end that takes a single prompt. */
  isTask?: boolean;
  /** It is a further name of this command, so a list can leave it out. */
  aliasOf?: string;
  /** If its output does not fit on the screen, show the start. */
  fromTop?: boolean;
  run(context: SlashContext, argument: string, files?: string[]): Promise<string | SlashResult>;
}

export const canSend = ({ refused }: SlashContext, type: CommandName) => !refused?.includes(type);

export function parseCount(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new UsageError(`"${text}" is not a number.`);
}
