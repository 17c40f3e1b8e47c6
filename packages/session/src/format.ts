import type { Denial, Entry } from "@pi2/agent-core";
import { type ImagePart, isJsonObject, type Message, type Usage } from "@pi2/ai";
import { nestsDeeperThan } from "@pi2/ai/internal";

export const FORMAT_VERSION = 1;

/** Half of what one string can hold, and far more than any service takes in a request. */
export const MAX_LINE_BYTES = 256 * 1024 * 1024;
/** Well short of the depth at which `JSON.stringify` overflows the stack. */
const MAX_DEPTH = 500;

/** The first line of a session file. */
export interface Header {
  type: "session";
  version: number;
  id: string;
  /** The workspace root that it was started in. */
  project: string;
  /** Tells that folder from all others, even after it is renamed. */
  folderId?: string;
  created: string;
  /** Missing from the sessions of release 0.1, whose project may be a home folder that they were started below. */
  exactProject?: true;
  /** The session that this one is a fork of. */
  forkOf?: string;
  /** The session whose sub-agent this is. */
  childOf?: string;
}

/** How a turn or a goal ended. */
export type Ending = { type: "ending"; outcome: string; reason?: string } & (
  | { of: "turn"; denied: Denial[] }
  | { of: "goal"; report: GoalSummary; diff?: BranchDiff }
);

/** The part of a goal's report that an export reads. The entry holds all of it. */
interface GoalSummary {
  id?: string;
  branch?: string;
  changed: { path: string; change: string }[];
}

/** What a goal has changed, on its branch or in place, with paths relative to the project. */
export interface BranchDiff {
  files: { path: string; change: "added" | "changed" | "deleted"; secret?: true }[];
  /** Without the secret files. */
  patch: string;
  truncated?: true;
}

/** What the user saw, and the model is not sent: an ending, or a message of a goal's agent in its own checkout. */
export type DisplayEntry = Ending | { type: "goal_message"; message: Message };

/** Entries about the session itself, which the agent never sees. */
type MetadataEntry =
  /** Its parent is the point that was moved to; `messages` counts those on the way there. */
  { type: "move"; messages: number } | { type: "name"; name: string };

/** `inherited` marks spend that a fork has from its original. */
export type Body = (Entry & { inherited?: true }) | MetadataEntry | DisplayEntry;

/** The parent links make a tree; the conversation is the path to the last line. */
export type Line = { id: string; parentId: string | null; time: string } & Body;

/** A session cannot be read or written. The message says why, and what to do. */
export class SessionError extends Error {}

/** How every entry that we write begins, so that a reader can place it in the tree without parsing it. */
export const PREFIX =
  /^\{"id":"(\w+)","parentId":(?:null|"(\w+)"),"time":"[^"]*","type":"([\w-]+)"(?:,"message":\{"role":"(\w+)")?/;
export const PREFIX_BYTES = 140;

/** Throws rather than write what a reader would pass over. */
export function formatLine({ id, parentId, time, type, ...rest }: Line): string {
  const refuse = (why: string) => new SessionError(`This ${type} entry cannot be saved: it is ${why}.`);
  if (nestsDeeperThan(MAX_DEPTH, rest)) throw refuse(`nested over ${MAX_DEPTH} levels deep`);
  const text = `${JSON.stringify({ id, parentId, time, type, ...rest })}\n`;
  // A character takes three bytes at most, so few lines need counting.
  if (text.length * 3 > MAX_LINE_BYTES && Buffer.byteLength(text) > MAX_LINE_BYTES) {
    throw refuse(`over ${MAX_LINE_BYTES / 1024 / 1024} MB`);
  }
  return text;
}

export function bodyOf({ id: _id, parentId: _parentId, time: _time, ...body }: Line): Body {
  return body;
}

/** Undefined for a damaged line. An entry of a type that we do not know is sound, and is kept. */
export function parseLine(text: string): Line | undefined {
  return parseChecked<Line>(text, (line) => isText(line.id, line.time, line.type) && isWellFormed(line));
}

/** The header, a digest, or any other typed line outside the tree, such as a later release may add. */
export function isOutsideTree(text: string): boolean {
  const check = ({ type, id, parentId }: Record<string, unknown>) =>
    type === "session" || (isText(type) && id === undefined && parentId === undefined);
  return parseChecked(text, check) !== undefined;
}

/** `check` may throw, where even the outer shape is wrong. */
export function parseChecked<Value>(text: string, check: (value: Value) => boolean): Value | undefined {
  try {
    // `trim` also takes a BOM, which an editor may have added.
    const value: Value = JSON.parse(text.trim());
    return check(value) && !nestsDeeperThan(MAX_DEPTH, value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isWellFormed(line: Line): boolean {
  switch (line.type) {
    case "message":
    case "goal_message":
      return isMessage(line.message);
    case "ending":
      return isText(line.of, line.outcome, line.reason ?? "") && isEnding(line);
    case "compaction":
      return line.messages.every(isMessage) && Number.isInteger(line.turns);
    case "setting":
      return isText(line.system ?? "", line.model ? line.model.model : "") && Array.isArray(line.tools ?? []);
    case "spend":
      return isText(line.model.provider, line.model.model) && isSpend(line);
    case "custom":
      return isText(line.namespace) && line.data !== undefined;
    case "move":
      return Number.isInteger(line.messages);
    case "name":
      return isText(line.name);
    default:
      return true;
  }
}

function isEnding(ending: Ending): boolean {
  if (ending.of === "turn") return Array.isArray(ending.denied);
  // A later release may log the end of something else.
  if (ending.of !== "goal") return true;
  const { report, diff = { files: [], patch: "" } } = ending;
  const files = [...report.changed, ...diff.files];
  return isText(report.branch ?? "", diff.patch) && files.every(({ path, change }) => isText(path, change));
}

function isMessage(message: Message): boolean {
  const partsAreSound = message.content.every((part) => {
    if (part.type === "tool_call") return isText(part.id, part.name) && isJsonObject(part.input);
    return part.type === "image" ? isText(part.data, part.mediaType) : isText(part.text);
  });
  if (message.role === "assistant") return partsAreSound && isText(message.origin.model) && message.usage.input >= 0;
  return partsAreSound && (message.role === "user" || (message.role === "tool" && isText(message.callId)));
}

/** Both fields go into addresses and file names, so they must be what they claim to be. */
export function isSoundImage({ mediaType, data }: ImagePart): boolean {
  return /^image\/(png|jpeg|gif|webp)$/.test(mediaType) && !/[^A-Za-z0-9+/=]/.test(data);
}

export function isSpend({ usage, cost }: { usage: Usage; cost: number | null }): boolean {
  return [usage.input, usage.output, usage.cacheRead, usage.cacheWrite, cost === null ? 0 : cost].every(
    Number.isFinite,
  );
}

export function isText(...values: unknown[]): boolean {
  return values.every((value) => typeof value === "string");
}
