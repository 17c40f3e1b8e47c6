import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import type { Places } from "../places.ts";
import type { RuleList } from "../rules.ts";
import { grantIn, grantsFile } from "./grants.ts";

const NEWLINE = 0x0a;

/**
 * Takes a rule of this project out of the approvals file, by writing spaces over its lines. Writing the file anew would
 * lose a line that another session appends meanwhile, and an earlier pi2 would not obey a line that revokes another.
 */
export function removeRule(places: Places, list: RuleList, rule: string): void {
  const file = openSync(grantsFile(places), "r+");
  try {
    const bytes = readFileSync(file);
    for (let start = 0; start < bytes.length; ) {
      const newline = bytes.indexOf(NEWLINE, start);
      const end = newline === -1 ? bytes.length : newline;
      if (ruleIn(bytes.toString("utf8", start, end)) === rule) writeSync(file, " ".repeat(end - start), start);
      start = end + 1;
    }
  } finally {
    closeSync(file);
  }

  function ruleIn(line: string): string | undefined {
    try {
      return grantIn(line, places)?.[list];
    } catch {
      return undefined;
    }
  }
}
