import { oneOf } from "@pi2/client";
import type { Command, Session } from "@pi2/sdk";
import { UsageError } from "@pi2/sdk";
import type { Option } from "@pi2/tui";

/** What a slash command can ask of the console, or of line mode. */
export interface Front {
  execute: Session["execute"];
  /** The working folder. */
  cwd: string;
  /** A person is there, and not a script whose next line would be taken for an answer. */
  attended: boolean;
  /** Line mode has none, so a command shows a list there. */
  pick?<Value>(title: string, options: Option<Value>[]): Promise<Value | undefined>;
  /** Resolves to nothing if the user declines. */
  ask(question: string, options?: { masked?: boolean; suggested?: string }): Promise<string | undefined>;
  /** Another conversation, or another point of this one, is now the current. */
  showConversation?(): Promise<void>;
  /** False if there is no terminal to take it. */
  copy(text: string): Promise<boolean>;
  /** Sets it if `on` is given, and returns how it stands. */
  mouse?(on?: boolean): boolean;
  runGoal(command: Command<"goal">): Promise<void>;
  /** Each key, with what it does. */
  keys?: readonly (readonly [string, string])[];
}

export interface Result {
  text?: string;
  /** The text is a unified diff. */
  diff?: boolean;
  /** To send as if it had been typed. */
  prompt?: string;
}

export interface Slash {
  help: string;
  /** How its optional argument is written. */
  argument?: string;
  /** It cannot run during a turn, which is better said before it asks anything. */
  exclusive?: boolean;
  /** Its answer is read from the start, so the console shows that first if not all of it fits. */
  fromTop?: boolean;
  /** Translates to commands of the table, and words their answer. */
  run(front: Front, argument: string): Promise<string | Result>;
}

export const isOn = (text: string) => oneOf("value", text, ["on", "off"]) === "on";

export function whole(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new UsageError(`"${text}" is not a number.`);
}
