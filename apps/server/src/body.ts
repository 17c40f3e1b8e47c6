import type { IncomingMessage } from "node:http";
import { isTooDeep, TOO_DEEP } from "@pi2/sdk/protocol";
import { Refusal } from "./refusal.ts";

const MAX_MEGABYTES = 10;

export type Fields = Record<string, unknown>;

/** A JSON Schema. What lies below its own fields is checked by the command table. */
export interface BodySchema {
  type: "object";
  properties: Record<string, { type: string | string[] }>;
  required: string[];
  additionalProperties: boolean;
}

/** Hono's own limit works on a chunked body only with the global `Request` replaced. */
export async function readBody(incoming: IncomingMessage): Promise<Fields> {
  requireFit(Number(incoming.headers["content-length"] ?? 0));
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    requireFit(size);
    chunks.push(chunk);
  }
  const body = parse(new TextDecoder().decode(Buffer.concat(chunks)));
  if (typeof body !== "object" || body === null || Array.isArray(body))
    throw new Refusal(400, "The body must be a JSON object.");
  return body as Fields;
}

/** The body without those of the schema's fields that are null, which is how many clients write one that is not set. */
export function checkBody({ properties, required, additionalProperties }: BodySchema, given: Fields): Fields {
  if (!additionalProperties) requireFields("The body", given, Object.keys(properties));
  const body = { ...given };
  for (const [name, { type }] of Object.entries(properties)) {
    if (body[name] === null) delete body[name];
    const [value, types] = [body[name], [type].flat()];
    if (value === undefined ? !required.includes(name) : types.includes(typeOf(value))) continue;
    throw new Refusal(400, `"${name}" must be ${types.map((each) => WORDS[each]).join(" or ")}.`);
  }
  return body;
}

export function requireFields(what: string, input: Fields, known: string[]): void {
  const extra = Object.keys(input).find((field) => input[field] !== null && !known.includes(field));
  if (extra === undefined) return;
  const offered = known.length > 0 ? `Its fields are: ${known.join(", ")}.` : "It has none.";
  throw new Refusal(400, `${what} has no field "${extra.slice(0, 64)}". ${offered}`);
}

const WORDS: Record<string, string> = {
  string: "a string",
  number: "a number",
  boolean: "true or false",
  array: "a list",
};

const typeOf = (value: unknown) => (Array.isArray(value) ? "array" : typeof value);

function requireFit(bytes: number): void {
  if (bytes > MAX_MEGABYTES * 2 ** 20) throw new Refusal(413, `A request's body can be at most ${MAX_MEGABYTES} MB.`);
}

function parse(text: string): unknown {
  if (isTooDeep(text)) throw new Refusal(400, `The body ${TOO_DEEP}.`);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message would quote the body, which may hold a key.
    throw new Refusal(400, "The body is not valid JSON.");
  }
}
