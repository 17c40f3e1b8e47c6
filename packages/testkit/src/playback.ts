import type { ServerResponse } from "node:http";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { RawBody, ReceivedRequest, ScriptedFailure } from "./script.ts";
import { type Answer, EVENT_STREAM, type Exchange, serverSentEvents, type Wire } from "./wire.ts";

type Piece = string | Uint8Array;

const FRAMES_PER_WRITE = 256;
// A client drops what it has not yet read when the connection breaks.
const READ_BEFORE_RESET_MS = 30;

export function sendFailure(response: ServerResponse, { status, body = "", headers }: ScriptedFailure): void {
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

export async function sendRaw(response: ServerResponse, { raw, contentType = EVENT_STREAM }: RawBody): Promise<void> {
  response.writeHead(200, { "content-type": contentType });
  await write(response, Array.isArray(raw) ? raw : [raw]);
  response.end();
}

export async function sendAnswer(
  response: ServerResponse,
  wire: Wire,
  answer: Answer,
  exchange: Exchange,
  times: ReceivedRequest["times"],
) {
  const how = answer.breakAfter?.how ?? "eof";
  const frames = wire.frames(answer, exchange).slice(0, answer.breakAfter?.frames);
  if (typeof how === "object") frames.push(wire.errorFrame(how, answer));
  const { contentType, encode, split } = wire.framing ?? serverSentEvents();
  const encoded = frames.map((frame) => encode(frame, answer));
  // Frames that nobody asked to be paced go out together, or a long reply would time the server and not the client.
  const stride = answer.delayMs || answer.rate ? 1 : FRAMES_PER_WRITE;
  const writes = Array.from({ length: Math.ceil(encoded.length / stride) }, (_, n) => {
    const batch = encoded.slice(n * stride, (n + 1) * stride);
    return answer.has("splitBytes") ? batch.flatMap(split) : [Buffer.concat(batch)];
  });

  times.began = performance.now();
  response.writeHead(200, { "content-type": contentType, "cache-control": "no-cache" }).flushHeaders();
  for (const [n, pieces] of writes.entries()) {
    if (response.destroyed) break;
    const pauseMs = answer.rate ? times.began + (1000 * n) / answer.rate - performance.now() : (answer.delayMs ?? 0);
    if (n > 0 && pauseMs > 0) await setTimeout(pauseMs, undefined, { ref: false });
    await write(response, pieces);
  }
  times.ended = performance.now();

  if (how === "reset") {
    await setTimeout(READ_BEFORE_RESET_MS);
    response.destroy();
  } else if (how !== "hang") response.end();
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
