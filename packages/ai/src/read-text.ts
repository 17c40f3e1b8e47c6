import { readFileSync, statSync } from "node:fs";
import { messageOf, UsageError } from "./usage-error.ts";

/** A file that the user wrote. The text is the same however its lines end, so trust in it survives a checkout. */
export function readText(file: string, maxKb = 256): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > maxKb * 1024)
      throw new Error(`it must be a file of at most ${maxKb % 1024 ? `${maxKb} KB` : `${maxKb / 1024} MB`}`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new UsageError(
      `${file}: ${error instanceof TypeError ? "it is not UTF-8. Save it as UTF-8" : messageOf(error)}.`,
    );
  }
}
