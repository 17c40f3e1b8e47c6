import type { Message } from "@pi2/ai";

export type Block =
  | { text: string }
  /** A `data:` address. */
  | { image: string }
  /** Folded where the format can fold, unless `open`. */
  | { label: string; code: string; open?: boolean };

/** Turns the pieces of a log into text. Whatever it is given may hold anything. */
export interface Renderer {
  start(title: string): string;
  message(role: Message["role"], speaker: { name: string; time: string } | undefined, blocks: Block[]): string;
  note(text: string): string;
  end: string;
}
