// Every record that a goal keeps for a resume is one JSON object with a version.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { writeAtomically } from "@pi2/ai/internal";
import { GoalError } from "./errors.ts";

/** Version 1 is read too. It differs only in a goal's state, which `readState` converts. */
const VERSION = 2;

/** The record is valid, but a newer pi2 wrote it, so this one must not read, change or remove it. */
export class NewerVersionError extends GoalError {}

/** Nothing if there is no such file. One that lacks any of the fields in `required` is damaged. */
export function readStored<Value>(path: string, ...required: (keyof Value & string)[]): Value | undefined {
  const text = textIfThere(path);
  if (text === undefined) return undefined;
  const { version, ...value } = objectIn(text);
  if ((version === 1 || version === VERSION) && required.every((field) => value[field] !== undefined))
    return value as Value;
  if (typeof version === "number" && version > VERSION)
    throw new NewerVersionError(`${path} was written by a newer pi2. Update pi2 to go on with that goal.`);
  throw new GoalError(`${path} is damaged, so that goal cannot go on. Start a new one with --goal.`);
}

/** A kill leaves the old record or the new one. */
export function writeStored(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeAtomically(path, JSON.stringify({ version: VERSION, ...value }), { flush: true });
}

/** Another process may remove an old goal at any moment. */
function textIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

function objectIn(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
