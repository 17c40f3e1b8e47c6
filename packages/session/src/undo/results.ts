import type { Entry } from "@pi2/agent-core";
import type { UserMessage } from "@pi2/ai";

export interface TurnFile {
  /** Absolute. */
  path: string;
  /** What the turn did to it, which is the opposite of what undo does. */
  change: "added" | "changed" | "deleted";
  /** `other` is a command, or the user during the turn: the two cannot be told apart. */
  by: "file_tool" | "other";
}

/** What an undo or a redo did. */
export interface Reversal {
  history: Entry[];
  /** The message that began the turn. */
  prompt: UserMessage;
  files: TurnFile[];
  leftAlone: { path: string; reason: string }[];
  /** The limits that applied, in words for the user. */
  notices: string[];
}

export interface Diff {
  files: TurnFile[];
  /** A unified diff. It holds the files' text as it is, so clean it before printing it. */
  patch: string;
  notices: string[];
}
