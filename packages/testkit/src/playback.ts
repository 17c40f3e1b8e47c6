import type { ServerResponse } from "node:http";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { Failure, RawBody } from "./script.ts";
import { type Answer, type Exchange, type Frame, typed, type Wire } from "./wire.ts";

type Piece = string | Uint8Array;

const EVENT_STREAM = "text/event-stream; charset=utf-8";
const FRAMES_PER_WRITE = 256;
// A client drops what it has not yet read when the connection breaks.
const READ_BEFORE_RESET_MS = 30;

export function sendFailure(response: ServerResponse, { status, body = "", headers }: Failure): void {
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

export async function sendRaw(response: ServerResponse, { raw, contentType = EVENT_STREAM }: RawBody): Promise<void> {
  response.writeHead(200, { "content-type": contentType });
  await write(response, Array.isArray(raw) ? raw : [raw]);
  response.end();
}

export async function sendAnswer(response: ServerResponse, wire: Wire, answer: Answer, exchange: Exchange) {
  const how = answer.breakAfter?.how ?? "eof";
  const frames = wire.frames(answer, exchange).slice(0, answer.breakAfter?.frames);
  if (typeof how === "object") frames.push(wire.errorFrame(how, answer));
  const before = filler(wire, answer);
  const lineEnd = answer.has("crlf") ? "\r\n" : answer.has("cr") ? "\r" : "\n";
  const texts = frames.map((frame) => (before + encode(frame)).replaceAll("\n", lineEnd));

  response.writeHead(200, { "content-type": EVENT_STREAM, "cache-control": "no-cache" }).flushHeaders();
  const pieces = (text: string) => (answer.has("splitBytes") ? split(text) : [text]);
  // Frames that nobody asked to be paced go out together, or a long reply would time the server and not the client.
  const stride = answer.delayMs ? 1 : FRAMES_PER_WRITE;
  for (let at = 0; at < texts.length && !response.destroyed; at += stride) {
    if (at > 0 && answer.delayMs) await setTimeout(answer.delayMs, undefined, { ref: false });
    await write(response, pieces(texts.slice(at, at + stride).join("")));
  }

  if (how === "reset") {
    await setTimeout(READ_BEFORE_RESET_MS);
    response.destroy();
  } else if (how !== "hang") response.end();
}

function encode({ event, data }: Frame): string {
  return `${event ? `event: ${event}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
}

/** What goes before every frame, for the client to skip. */
function filler(wire: Wire, answer: Answer): string {
  const keepAlive = `: OPENROUTER PROCESSING\n\n${wire.name === "messages" ? encode(typed("ping")) : ""}`;
  const unknown = encode(typed("vendor.telemetry", { queue_ms: 3 }));
  return (answer.has("keepAlives") ? keepAlive : "") + (answer.has("unknownEvents") ? unknown : "");
}

/** Cuts after the first byte of each long character, and after each line end. */
function split(text: string): Piece[] {
  const bytes = Buffer.from(text);
  const pieces: Piece[] = [];
  let start = 0;
  for (const [at, byte] of bytes.entries()) {
    if (byte < 0xc0 && byte !== 0x0d && byte !== 0x0a) continue;
    pieces.push(bytes.subarray(start, at + 1));
    start = at + 1;
  }
  return pieces;
}

async function write(response: ServerResponse, pieces: Piece[]): Promise<void> {
  for (const piece of pieces) {
    if (response.destroyed) return;
    if (!response.write(piece)) await drained(response);
    // Lets a client in this process read the piece by itself.
    await setImmediate();
  }
}

function drained(response: ServerResponse): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      response.off("drain", done).off("close", done);
      resolve();
    };
    response.on("drain", done).on("close", done);
  });
}
