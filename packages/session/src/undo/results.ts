import type { Entry } from "@pi2/agent-core";
import type { UserMessage } from "@pi2/ai";

export interface TurnFile {
  /** Absolute. */
  path: string;
  /** What the turn did to it, which is the opposite of what undo does. */
  change: "added" | "changed" | "deleted";
  /** `other` is a command, or the user while a command ran: the two cannot be told apart. */
  by: "file_tool" | "other";
}

/** What an undo or a redo did. */
export interface Reversal {
  history: Entry[];
  /** The message that began the turn. */
  prompt: UserMessage;
  /** Set for the redo of a rewind, whose first turn has that message. */
  turns?: number;
  files: TurnFile[];
  leftAlone: { path: string; reason: string }[];
  /** What could not be written. If there is any, it is unfinished, and doing it again finishes it. */
  failed: { path: string; reason: string }[];
  /**
   * For `recover`: the versions that undo `removed`, the `earlier` ones of the files that it left alone, and those that
   * the user wrote `during` the turn and that did not come back.
   */
  kept: { removed?: string; earlier?: string; during?: string };
  /** What became of the history in git, and the limits that applied, in words for the user. */
  notices: string[];
}

export interface UndoOptions {
  /** Only tells what it would do. */
  dryRun?: boolean;
  /**
   * Called before anything is done, if some of the files changed while a command ran, and so may be the user's work.
   * `written` takes back only what file tools wrote. Nothing calls the undo off.
   */
  choose?(files: TurnFile[]): Promise<"all" | "written" | undefined>;
}

/** What a rewind did, with the net change to each file. */
export interface Rewind extends Omit<Reversal, "kept"> {
  turns: number;
  /** For each of the turns, the last one first. */
  kept: Reversal["kept"][];
}

export interface RewindOptions extends Pick<UndoOptions, "choose"> {
  /** Takes back only the conversation. */
  keepFiles?: boolean;
}

export interface Diff {
  files: TurnFile[];
  /** A unified diff. It holds the files' text as it is, so clean it before printing it. */
  patch: string;
  /** Those of `files` that the patch leaves out: secret files, and what commands did to ignored ones. */
  notShown: (Omit<TurnFile, "by"> & { why: "secret" | "ignored" })[];
  notices: string[];
}
