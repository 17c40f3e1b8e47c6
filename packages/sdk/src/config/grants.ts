import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "@pi2/ai/text";
import type { Places } from "./places.ts";

/** One stored approval: a rule, a server, or trust in one version of a file. */
export interface Grant {
  allow?: string;
  deny?: string;
  /** The SHA-256 of the config's text. */
  trust?: string;
  /** A server that the user has given with `-e`. It holds for all projects. */
  endpoint?: string;
  /** The path of a plugin, which comes with the `hash` of its files. Alone, it is trusted in all projects. */
  plugin?: string;
  hash?: string;
  /** What that plugin, a sandboxed one, may do in this project. */
  capability?: string;
}

const VERSION = 1;
const MAX_MB = 16;

/** One grant a line, so two processes can append at once, and a user can revoke one by deleting its line. */
export const grantsFile = ({ data }: Places) => join(data, "approvals.jsonl");

function textOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && (!stats.isFile() || stats.size > MAX_MB * 2 ** 20))
    throw new UsageError(`${file} must be a file of at most ${MAX_MB} MB. Delete the lines that you no longer need.`);
  return stats ? readFileSync(file, "utf8") : "";
}

/** Nothing if the line is of another project or version. Throws if it is not JSON. */
function grantIn(line: string, places: Places): Grant | undefined {
  const root = places.original ?? places.root;
  const { version, project, allow, confined, deny, trust, endpoint, plugin, hash, capability } = JSON.parse(
    line.trim(),
  );
  if (version !== VERSION) return undefined;
  if (endpoint) return { endpoint };
  if (plugin) return !capability || project === root ? { plugin, hash, capability } : undefined;
  const rule = allow ?? confined;
  return project === root ? { allow: rule && String(rule), deny: deny && String(deny), trust } : undefined;
}

export function readGrants(places: Places, notify: (message: string) => void): Grant[] {
  const file = grantsFile(places);
  return textOf(file)
    .split("\n")
    .flatMap((line, index) => {
      if (!line.trim()) return [];
      try {
        return grantIn(line, places) ?? [];
      } catch {
        notify(`${file}:${index + 1} is not JSON, and was passed over.`);
        return [];
      }
    });
}

export function addGrant(places: Places, grant: Grant): void {
  const file = grantsFile(places);
  mkdirSync(places.data, { recursive: true, mode: 0o700 });
  // An editor may have dropped the final newline.
  const open = /[^\n]/.test(textOf(file).slice(-1));
  // An earlier pi2 would not start on an `allow` of a kind that it does not know, but passes over a new field.
  const fields = /^\s*(confined\b|type\()/i.test(grant.allow ?? "") ? { confined: grant.allow } : grant;
  const line = JSON.stringify({ version: VERSION, project: places.original ?? places.root, ...fields });
  appendFileSync(file, `${open ? "\n" : ""}${line}\n`, { mode: 0o600 });
}

const NEWLINE = 0x0a;

/**
 * Takes a rule of this project out of the approvals file, by writing spaces over its lines. Writing the file anew would
 * lose a line that another session appends meanwhile, and an earlier pi2 would not obey a line that revokes another.
 */
export function removeRule(places: Places, list: "allow" | "deny", rule: string): void {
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
