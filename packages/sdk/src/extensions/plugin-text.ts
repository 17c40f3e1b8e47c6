import { readFileSync, statSync } from "node:fs";

const MAX_MB = 4;

/** The same text however its lines end, so that trust survives a checkout that changes them. */
export function readPluginText(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_MB * 2 ** 20)
    throw new Error(`${file} must be a file of at most ${MAX_MB} MB.`);
  const bytes = readFileSync(file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Error(`${file} is not UTF-8. Save it as UTF-8.`);
  }
}
