import type { IncomingMessage } from "node:http";
import { Refusal } from "./refusal.ts";

const MAX_MEGABYTES = 10;

export type Fields = Record<string, unknown>;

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
  // Many clients write a field that is not set as null.
  return Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null));
}

function requireFit(bytes: number): void {
  if (bytes > MAX_MEGABYTES * 2 ** 20) throw new Refusal(413, `A request's body can be at most ${MAX_MEGABYTES} MB.`);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message would quote the body, which may hold a key.
    throw new Refusal(400, "The body is not valid JSON.");
  }
}
