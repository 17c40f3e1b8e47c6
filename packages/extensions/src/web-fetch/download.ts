import type { IncomingMessage } from "node:http";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { messageOf } from "@pi2/agent-core/internal";
import { type Environment, type Transport, untilAborted } from "@pi2/ai";
import type { Resolver } from "@pi2/ai/internal/addresses";
import { checkedLookup } from "../checked-lookup.ts";
import { toMarkdown } from "./markdown.ts";

const MAX_BYTES = 5 * 1024 * 1024;
const MAX_ERROR_CHARS = 2000;
const SECONDS = 30;
const HEADERS = {
  "user-agent": "pi2",
  accept: "text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5",
  "accept-encoding": "gzip, br",
};
const REDIRECTS = [301, 302, 303, 307, 308];
const UNPACKERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);
const MEDIA = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip|gzip|wasm))/;

type Page = { location: string } | { text: string /** The status, if it is not a success. */; failure?: string };

export interface Route {
  transport: Transport;
  env: Environment;
  resolve?: Resolver;
}

/** One request, with no cookie or key. */
export async function download(url: URL, route: Route, outer: AbortSignal): Promise<Page> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), SECONDS * 1000);
  const signal = AbortSignal.any([outer, deadline.signal]);
  let response: IncomingMessage | undefined;
  try {
    const lookup = await untilAborted(checkedLookup(url, route.env, route.resolve), signal);
    response = await route.transport.open(url, { headers: HEADERS, signal, lookup });
    return await read(url, response, signal);
  } catch (error) {
    if (outer.aborted) throw new Error("Interrupted.");
    if (deadline.signal.aborted) throw new Error(`${url} did not arrive within ${SECONDS} s.`);
    throw response ? new Error(`${url} could not be read: ${messageOf(error)}.`) : error;
  } finally {
    clearTimeout(timer);
    response?.destroy();
  }
}

async function read(url: URL, response: IncomingMessage, signal: AbortSignal): Promise<Page> {
  const { statusCode: status = 0, headers } = response;
  if (REDIRECTS.includes(status) && headers.location) return { location: headers.location };
  const contentType = headers["content-type"]?.toLowerCase() ?? "";
  const type = contentType.replace(/;.*/, "").trim();
  const notText = new Error(`it is ${type || "binary"}, not text`);
  if (MEDIA.test(type)) throw notText;

  const { bytes, cut } = await firstBytes(response);
  signal.throwIfAborted();
  const charset = /charset="?([\w-]+)/.exec(contentType)?.[1];
  const decoded = new TextDecoder(charset).decode(bytes, { stream: true }).replace(/\r\n?/g, "\n");
  if (decoded.includes("\0") && !type.startsWith("text/")) throw notText;
  const text = (/^(text\/html|application\/xhtml\+xml)$/.test(type) ? toMarkdown(decoded, url) : decoded).trimEnd();
  if (status >= 300) return { text: text.slice(0, MAX_ERROR_CHARS), failure: `HTTP ${status}` };
  return { text: cut ? `${text}\n[Only the first ${MAX_BYTES / 1024 / 1024} MB were fetched.]` : text };
}

/** The limit is on the unpacked bytes. */
async function firstBytes(response: IncomingMessage): Promise<{ bytes: Buffer; cut: boolean }> {
  const { statusCode, headers } = response;
  const isEmpty = statusCode === 204 || headers["content-length"] === "0";
  const packing = isEmpty ? "" : (headers["content-encoding"]?.toLowerCase() ?? "");
  // Any other word is passed over, since servers also put a charset or "none" in that header.
  if (["zstd", "compress"].includes(packing)) throw new Error(`it is packed with ${packing}, which was not asked for`);
  const unpacker = UNPACKERS.get(packing)?.();
  const body: Readable = unpacker ? pipeline(response, unpacker, () => {}) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(size, MAX_BYTES)), cut: size > MAX_BYTES };
}
