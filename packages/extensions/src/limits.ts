import type { ModelInfo } from "@pi2/ai";

const MAX_RESULT = 50 * 1024;
/** At three characters a token. */
const QUARTER_WINDOW = 3 / 4;

/** As with the built-in tools, a result takes `most` characters, or about a quarter of a small window. */
export const roomFor = ({ contextWindow = Infinity }: ModelInfo, most = MAX_RESULT) =>
  Math.min(most, Math.floor(contextWindow * QUARTER_WINDOW));

/** The start of `text`, without half a character at its end. */
export const startOf = (text: string, length: number) => text.slice(0, length).replace(/[\ud800-\udbff]$/, "");

export function clip(text: string, room: number, advice: string): string {
  if (text.length <= room) return text;
  const kept = startOf(text, room);
  return `${kept}\n[${text.length - kept.length} more characters are left out. ${advice}]`;
}

/** For a workflow or a manifest. */
export const MAX_FILE_DEPTH = 32;
export const FILE_TOO_DEEP = `is nested more than ${MAX_FILE_DEPTH} levels deep`;
