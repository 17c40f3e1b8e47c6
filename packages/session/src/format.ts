import type { Entry } from "@pi2/agent-core";

export const FORMAT_VERSION = 1;

/** The first line of a session file. */
export interface Header {
  type: "session";
  version: number;
  id: string;
  /** The workspace root that it was started in. */
  project: string;
  created: string;
}

/** Every other line. The parent links make a tree; the conversation is the path to the last line. */
export type Line = Entry & { id: string; parentId: string | null; time: string };

/** A session cannot be read or written. The message says why, and what to do. */
export class SessionError extends Error {}

/** Undefined for a damaged line. An entry of a type that we do not know is sound, and is kept. */
export function parseLine(text: string): Header | Line | undefined {
  try {
    const line: Header | Line = JSON.parse(text);
    return typeof line.id === "string" && isSound(line) ? line : undefined;
  } catch {
    return undefined;
  }
}

/** May also throw, where even the outer shape is wrong. */
function isSound(line: Header | Line): boolean {
  if (line.type !== "message") return typeof line.type === "string";
  const { message } = line;
  const partsAreSound = message.content.every((part) => {
    if (part.type === "tool_call") return isText(part.id, part.name) && typeof part.input === "object";
    return part.type === "image" ? isText(part.data, part.mediaType) : isText(part.text);
  });
  if (message.role === "assistant") return partsAreSound && isText(message.origin.model) && message.usage.input >= 0;
  return partsAreSound && (message.role === "user" || (message.role === "tool" && isText(message.callId)));
}

function isText(...values: unknown[]): boolean {
  return values.every((value) => typeof value === "string");
}
