import { jsonNestsDeeperThan, MAX_DEPTH } from "./depth.ts";
import { isJsonObject, type Json, type JsonObject } from "./messages.ts";

/**
 * Reads JSON as models write it: a raw line break or tab inside a string means itself.
 * Undefined if it is not JSON, or nests more than 64 levels deep.
 */
export function parseModelJson(text: string): Json | undefined {
  if (jsonNestsDeeperThan(MAX_DEPTH, text)) return undefined;
  for (const read of [(same: string) => same, escapeControls]) {
    try {
      return wellFormed(JSON.parse(read(text)));
    } catch {}
  }
  return undefined;
}

/** A call's arguments as an object, or the reason why they cannot be used. */
export function parseCallInput(text: string): { input: JsonObject; problem?: string } {
  if (text.trim() === "") return { input: {} };
  const parsed = parseModelJson(text);
  const input = typeof parsed === "string" ? parseModelJson(parsed) : parsed;
  if (input === null) return { input: {} };
  if (isJsonObject(input)) return { input };
  if (jsonNestsDeeperThan(MAX_DEPTH, typeof parsed === "string" ? parsed : text))
    return { input: {}, problem: `The arguments may be nested at most ${MAX_DEPTH} levels deep.` };
  const start = JSON.stringify(text.slice(0, 200));
  return { input: {}, problem: `The arguments must be one complete JSON object, but were: ${start}` };
}

function escapeControls(text: string): string {
  let inString = false;
  return text.replace(/\\.|["\p{Cc}]/gsu, (token) => {
    if (token === '"') inString = !inString;
    return inString && token < " " ? JSON.stringify(token).slice(1, -1) : token;
  });
}

/** Half of a surrogate pair is legal in JSON, but services refuse a request that holds one. */
function wellFormed(value: Json | undefined): Json {
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value !== "object" || value === null) return value ?? null;
  if (Array.isArray(value)) return value.map(wellFormed);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), wellFormed(item)]));
}
