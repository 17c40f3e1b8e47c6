import { opensTurn } from "@pi2/agent-core/internal";
import { type Message, textOf, type Usage } from "@pi2/ai";
import { addUsage } from "@pi2/ai/internal";
import { isSpend, isText, type Line, parseChecked, parseLine } from "./format.ts";
import { findLast, scanLines } from "./lines.ts";
import type { Source } from "./storage.ts";

/** What one model was paid on one day. */
export interface Spend {
  /** `YYYY-MM-DD`, in local time. */
  day: string;
  provider: string;
  model: string;
  requests: number;
  usage: Usage;
  /** In USD; null if any of the requests had no price. */
  cost: number | null;
}

/**
 * All that a listing needs to know about the lines so far. It is written into the file every so often, so a reader
 * needs only the last one and the few lines after it, and there is no second file to fall out of step in a crash.
 */
interface Digest {
  type: "digest";
  name?: string;
  firstPrompt?: string;
  model?: string;
  /** On the current branch. */
  messages: number;
  cost: number | null;
  /** Without what a fork inherited. */
  spend: Spend[];
}

export const DIGEST_START = '{"type":"digest"';
const DIGEST_EVERY_BYTES = 32 * 1024;
const TITLE_LENGTH = 120;

/** Keeps the digest of a file that is being written. */
export class Digester {
  readonly digest: Digest;
  #untilNext: number;

  constructor(digest: Digest = { type: "digest", messages: 0, cost: 0, spend: [] }, bytesSince = 0) {
    this.digest = digest;
    this.#untilNext = DIGEST_EVERY_BYTES - bytesSince;
  }

  /** Records a line of `length` characters, and returns a digest line if one is due. */
  after(line: Line, length: number): string {
    applyLine(this.digest, line);
    this.#untilNext -= length;
    if (this.#untilNext > 0) return "";
    const text = `${JSON.stringify(this.digest)}\n`;
    // A session of many days has a long digest, which must stay a small share of the file.
    this.#untilNext = Math.max(DIGEST_EVERY_BYTES, text.length * 20);
    return text;
  }
}

export async function readDigest(source: Source): Promise<Digester> {
  for (let before = source.size; ; ) {
    const start = findLast(source, `\n${DIGEST_START}`, before) + 1;
    let digest = start === 0 ? new Digester().digest : undefined;
    await scanLines(source, start, (chunk, from, to) => {
      const text = chunk.toString("utf8", from, to);
      const line = digest && parseLine(text);
      if (digest && line) applyLine(digest, line);
      digest ??= parseDigest(text);
    });
    if (digest) return new Digester(digest, source.size - start);
    before = start;
  }
}

/** Without the fields of a later release, which would go stale if we carried them on into the next digest. */
function parseDigest(text: string): Digest | undefined {
  const digest = parseChecked(text, isDigest);
  if (!digest) return undefined;
  const { type, name, firstPrompt, model, messages, cost } = digest;
  const spend = digest.spend.map(({ day, provider, model, requests, usage, cost }) => {
    return { day, provider, model, requests, usage, cost };
  });
  return { type, name, firstPrompt, model, messages, cost, spend };
}

function isDigest({ type, name = "", firstPrompt = "", model = "", messages, cost, spend }: Digest): boolean {
  const rowsAreSound = spend.every((row) => isText(row.day, row.provider, row.model) && isSpend(row));
  const countsAreSound = Number.isInteger(messages) && (cost === null || Number.isFinite(cost));
  return type === "digest" && isText(name, firstPrompt, model) && countsAreSound && rowsAreSound;
}

function applyLine(digest: Digest, line: Line): void {
  switch (line.type) {
    case "message":
      digest.messages++;
      if (opensTurn(line.message)) digest.firstPrompt ??= titleOf(line.message);
      break;
    case "setting":
      digest.model = line.model?.model ?? digest.model;
      break;
    case "move":
      digest.messages = line.messages;
      break;
    case "name":
      digest.name = line.name || undefined;
      break;
    case "spend": {
      const { usage, cost, model } = line;
      digest.cost = addCost(digest.cost, cost);
      const row = { day: dayOf(line.time), provider: model.provider, model: model.model, requests: 1, usage, cost };
      if (!line.inherited) addSpend(digest.spend, row);
      break;
    }
  }
}

export function addSpend(rows: Spend[], more: Spend): void {
  const row = rows.findLast(
    ({ day, provider, model }) => day === more.day && provider === more.provider && model === more.model,
  );
  if (!row) return void rows.push({ ...more });
  row.requests += more.requests;
  row.usage = addUsage(row.usage, more.usage);
  row.cost = addCost(row.cost, more.cost);
}

const addCost = (a: number | null, b: number | null) => (a === null || b === null ? null : a + b);

function dayOf(time: string): string {
  const date = new Date(time);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()].map((n) => `${n}`.padStart(2, "0")).join("-");
}

/** The first paragraph, unless that only leads in. What follows is often attached, such as a goal's briefing. */
export function titleOf(message: Message): string {
  const [opening = ""] = textOf(message)
    .trimStart()
    .split(/(?<![\s,:])[ \t\r]*\n[ \t\r]*\n|\n<attached path=/, 1);
  return (
    oneLine(opening.replace(/^<attached path="(.*?)">.*/s, "$1")) ||
    (message.content.some((part) => part.type === "image") ? "(image)" : "")
  );
}

/** Short, and safe to print: no line breaks, and no control characters. */
export function oneLine(text: string): string {
  const start = text.trimStart().slice(0, TITLE_LENGTH * 8);
  const characters = [...start.replace(/[\s\p{Cc}]+/gu, " ").trim()];
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH - 1).join("")}…` : characters.join("");
}
