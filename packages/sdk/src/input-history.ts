import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Setup } from "./setup.ts";

const MAX_ENTRIES = 1000;
const MAX_ENTRY_CHARS = 20_000;
const MAX_FILE_BYTES = 1024 * 1024;

/** A JSON string a line, so that two consoles can add to it at once. */
function fileOf({ places }: Setup): string {
  return join(places.data, "history", `${createHash("sha256").update(places.root).digest("hex").slice(0, 16)}.jsonl`);
}

/** What was typed in this project, oldest first. */
export function readInputs(setup: Setup): string[] {
  const file = fileOf(setup);
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return lines.flatMap(parseLine).slice(-MAX_ENTRIES);
}

export function addInput(setup: Setup, text: string): void {
  if (text.length > MAX_ENTRY_CHARS) return;
  const file = fileOf(setup);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  appendFileSync(file, lineOf(setup.redactor.redact(text)), { mode: 0o600 });
  if (statSync(file).size <= MAX_FILE_BYTES) return;
  const inputs = readInputs(setup);
  writeFileAtomic.sync(
    file,
    inputs
      .slice(inputs.length >> 1)
      .map(lineOf)
      .join(""),
  );
}

const lineOf = (text: string) => `${JSON.stringify(text)}\n`;

function parseLine(line: string): string[] {
  try {
    return [JSON.parse(line)].filter((text) => typeof text === "string");
  } catch {
    return [];
  }
}
