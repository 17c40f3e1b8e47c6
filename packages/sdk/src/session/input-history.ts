import { createHash } from "node:crypto";
import { appendFileSync, closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "@pi2/ai/internal";
import { UsageError } from "@pi2/ai/text";
import type { Setup } from "../setup/setup.ts";

const VERSION = 1;
const HEADER = lineOf({ type: "history", version: VERSION });
const MAX_HEADER_BYTES = 4096;
const MAX_ENTRIES = 1000;
const MAX_ENTRY_CHARS = 20_000;
const MAX_FILE_BYTES = 1024 * 1024;

/** A header, and then a JSON string a line, so that two consoles can add to it at once. */
function fileOf({ places }: Setup): string {
  return join(places.data, "history", `${createHash("sha256").update(places.root).digest("hex").slice(0, 16)}.jsonl`);
}

/** What was typed in this project, oldest first. */
export function readInputs(setup: Setup): string[] {
  return inputsIn(readEnd(fileOf(setup), MAX_FILE_BYTES)?.text ?? "");
}

export function addInput(setup: Setup, text: string): void {
  if (text.length > MAX_ENTRY_CHARS) return;
  const file = fileOf(setup);
  const line = lineOf(setup.redactor.redact(text));
  const end = readEnd(file, 1);
  if (!end?.size) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // Appended too, so that of two consoles which start the file at once, neither loses its line.
    appendFileSync(file, HEADER + line, { mode: 0o600 });
  } else if (end.size + Buffer.byteLength(line) < MAX_FILE_BYTES) {
    appendFileSync(file, end.text === "\n" ? line : `\n${line}`);
  } else {
    const kept = inputsIn(readEnd(file, MAX_FILE_BYTES / 2)?.text ?? "");
    writeAtomically(file, HEADER + kept.map(lineOf).join("") + line, { flush: true, followLink: true });
  }
}

/** The last `bytes` of the file, if there is one. It throws for a file of a newer version. */
function readEnd(file: string, bytes: number): { text: string; size: number } | undefined {
  if (!existsSync(file)) return undefined;
  const descriptor = openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    const read = (position: number, length: number) => {
      const buffer = Buffer.alloc(Math.min(length, size));
      return new TextDecoder().decode(buffer.subarray(0, readSync(descriptor, buffer, { position })));
    };
    const header = parseLine(read(0, MAX_HEADER_BYTES).trimStart().split("\n", 1)[0] ?? "");
    if (Number(Object(header).version) > VERSION)
      throw new UsageError(`${file} was written by a newer pi2, so this one keeps no history here. Update pi2.`);
    return { text: read(Math.max(0, size - bytes), bytes), size };
  } finally {
    closeSync(descriptor);
  }
}

/** A line that was torn, or cut by the limit, is passed over. */
function inputsIn(text: string): string[] {
  return text
    .split("\n")
    .filter((line) => line.trim())
    .map(parseLine)
    .filter((value) => typeof value === "string")
    .slice(-MAX_ENTRIES);
}

function lineOf(value: unknown): string {
  return `${JSON.stringify(value)}\n`;
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
