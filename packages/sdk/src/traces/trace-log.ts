import { appendFileSync, closeSync, constants, fchmodSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "@pi2/agent-core/internal";
import { isJsonObject, type Json } from "@pi2/ai";
import type { Setup } from "../setup/setup.ts";
import { errorFolder, type TraceLine, traceFolder } from "./format.ts";

const MAX_TEXT = 2000;
/** As JSON. Many short texts can make a long value too. */
const MAX_VALUE = 8000;

export type TraceLog = ReturnType<typeof traceLog>;

/** Where a session's traces and errors go. It never throws: a turn matters more than its trace. */
export function traceLog(setup: Setup, notify: (message: string) => void) {
  const failing = new Set<string>();

  function safeAttribute(value: Json | undefined): Json | undefined {
    const safe = safeValue(value);
    const json = JSON.stringify(safe) ?? "";
    return json.length > MAX_VALUE ? safeText(json) : safe;
  }

  function safeValue(value: Json | undefined): Json | undefined {
    if (typeof value === "string") return safeText(value);
    if (Array.isArray(value)) return value.map((item) => safeValue(item) ?? null);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [safeText(key), safeValue(item)]));
  }

  /** Keys are masked first, since half of one would not be recognised. */
  function safeText(given: string): string {
    const text = setup.redactor.withSecrets().redact(given);
    const cut = text.length - MAX_TEXT;
    return (cut > 0 ? `${text.slice(0, MAX_TEXT)}… [${cut} more characters]` : text).toWellFormed();
  }

  function append(path: string, text: string, fix: string): void {
    try {
      appendLine(path, text);
    } catch (error) {
      if (failing.has(path)) return;
      failing.add(path);
      notify(`Cannot write ${path}: ${messageOf(error)}. The work goes on. Make room, or ${fix}.`);
    }
  }

  return function write(day: string, line: TraceLine): void {
    const attributes = Object.entries(line.attributes).map(([name, value]) => [name, safeAttribute(value)]);
    const safe = { name: safeText(line.name), error: line.error && safeText(line.error) };
    const text = `${JSON.stringify({ ...line, ...safe, attributes: Object.fromEntries(attributes) })}\n`;
    append(join(traceFolder(setup), `${day}.jsonl`), text, "set trace.dir to a folder that you can write");
    if (line.status === "error")
      append(join(errorFolder(setup), `errors-${day}.jsonl`), text, "check who may write there");
  };
}

/** One appending write, so that the lines of several processes never mix. Opened anew, since it may have been deleted. */
function appendLine(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const { O_RDWR, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = constants;
  // The folder may be in the workspace, where the model could leave a link or a pipe under this name.
  const file = openSync(path, O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.mode & 0o077) fchmodSync(file, 0o600);
    const last = Buffer.from("\n");
    if (stats.size > 0) readSync(file, last, 0, 1, stats.size - 1);
    // Half a line from a full disk must not spoil this one.
    appendFileSync(file, last.toString() === "\n" ? text : `\n${text}`);
  } finally {
    closeSync(file);
  }
}
