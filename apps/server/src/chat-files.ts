import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import type { Context } from "hono";
import { getMimeType } from "hono/utils/mime";
import type { Env } from "./guards.ts";
import { Refusal } from "./refusal.ts";

/** The best first. Brotli's highest quality would hold up the first visitor for most of a second. */
const ENCODERS = {
  br: (bytes: Buffer) => promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }),
  gzip: (bytes: Buffer) => promisify(gzip)(bytes, { level: 9 }),
};

/** The latest form of each file, by its name and encoding. */
const compressed = new Map<string, { tag: string; bytes: Promise<Uint8Array<ArrayBuffer>> }>();

/** A file of the web app, from the first folder that has it. It is read each time, so an edit shows at once. */
export async function chatFile(c: Context<Env>, folders: string[], name: string): Promise<Response> {
  const type = /^[\w-]+(\.[\w-]+)+$/.test(name) && name.length < 100 && getMimeType(name.toLowerCase());
  const bytes = type && (await readFirst(folders, name));
  if (!bytes) throw new Refusal(404, "The web chat has no such file.");

  const tag = `W/"${createHash("sha256").update(bytes).digest("base64url").slice(0, 22)}"`;
  const headers = { "Content-Type": type, "Cache-Control": "no-cache", ETag: tag, Vary: "Accept-Encoding, Origin" };
  if (c.req.header("if-none-match")?.includes(tag)) return new Response(null, { status: 304, headers });
  const encoding = /^text\/|javascript|json|xml/.test(type) && encodingFor(c.req.header("accept-encoding"));
  if (!encoding) return new Response(bytes, { headers });

  const key = `${name} ${encoding}`;
  const known = compressed.get(key);
  const form = known?.tag === tag ? known : { tag, bytes: ENCODERS[encoding](bytes) };
  compressed.set(key, form);
  return new Response(await form.bytes, { headers: { ...headers, "Content-Encoding": encoding } });
}

async function readFirst(folders: string[], name: string) {
  for (const folder of folders) {
    const bytes = await readFile(join(folder, name)).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw new Error(`Cannot read ${name} of the web chat: ${error.code}.`);
    });
    if (bytes) return bytes;
  }
  return undefined;
}

function encodingFor(header = "") {
  const offers = header.toLowerCase().replaceAll(" ", "").split(",");
  const taken = offers.filter((offer) => !/;q=0(\.0*)?$/.test(offer)).map((offer) => offer.split(";")[0]);
  return (["br", "gzip"] as const).find((encoding) => taken.includes(encoding));
}
