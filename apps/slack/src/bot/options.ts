import type { Mode, SessionOptions, Tool } from "@pi2/sdk";
import type { Setup } from "@pi2/sdk/manage";
import type { Incoming, Place, Slack } from "../slack/types.ts";
import type { DailyBudget } from "./budget.ts";
import type { Questions } from "./questions.ts";
import type { Starts } from "./starts.ts";

export type ThreadPlace = Required<Place>;

export interface BotOptions {
  slack: Slack;
  setup: Setup;
  /** As the flags of `pi2 slack` give them. */
  session: SessionOptions;
  /** The ids of those who may give orders. */
  users: readonly string[];
  /** For a day, over all threads. */
  budget: { usd: number; tokens: number };
  /** In the data home, which is what closes it to sessions. */
  folder: string;
  log(line: string): void;
  /** More tools for a thread. `user` is whoever gave its latest order. */
  tools?(asker: { place: ThreadPlace; user(): string }): Tool[];
  /** More commands, for a listed user's message. Resolves to the reply, or to nothing if it is no such command. */
  words?(message: Incoming): Promise<string | undefined>;
  /** How long a session stays open without work, and how long a question waits. */
  waits?: { idleMs?: number; answerMs?: number };
}

/** What all threads share. */
export interface Services extends Omit<BotOptions, "budget"> {
  mode: Mode;
  budget: DailyBudget;
  questions: Questions;
  starts: Starts;
  /** Aborted when the process is ending. */
  closing: AbortSignal;
}
