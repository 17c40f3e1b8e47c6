// The bot's own files. A kill leaves the old content or the new.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "@pi2/sdk";

const VERSION = 1;

/** Empty if there is no such file. A person may have saved it with a BOM or CRLF. */
export function readText(path: string): string {
  try {
    return readFileSync(path, "utf8")
      .replace(/^\uFEFF/, "")
      .replace(/\r\n?/g, "\n");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
    throw error;
  }
}

export function writeText(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.new`, text, { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

export function readRecord<Value>(path: string): Value | undefined {
  const text = readText(path);
  if (!text) return undefined;
  let record: { version?: unknown } | null = null;
  try {
    record = JSON.parse(text);
  } catch {
    // Reported below.
  }
  if (record?.version === VERSION) return record as Value;
  if (Number(record?.version) > VERSION) throw new UsageError(`${path} was written by a newer pi2. Update pi2.`);
  throw new UsageError(`${path} is damaged. Mend it, or delete it to start afresh.`);
}

export const writeRecord = (path: string, value: object) =>
  writeText(path, `${JSON.stringify({ ...value, version: VERSION })}\n`);
