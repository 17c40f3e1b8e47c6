import { type Frame, type Framing, typed } from "./wire.ts";

export const EVENT_STREAM = "text/event-stream; charset=utf-8";

const UNKNOWN = typed("vendor.telemetry", { queue_ms: 3 });

/** `ping` is the wire's own keep-alive, where it has one. */
export function serverSentEvents(ping?: Frame): Framing {
  const keepAlive = `: OPENROUTER PROCESSING\n\n${ping ? textOf(ping) : ""}`;
  return {
    contentType: EVENT_STREAM,
    encode(frame, { has }) {
      const filler = (has("keepAlives") ? keepAlive : "") + (has("unknownEvents") ? textOf(UNKNOWN) : "");
      const lineEnd = has("crlf") ? "\r\n" : has("cr") ? "\r" : "\n";
      return Buffer.from((filler + textOf(frame)).replaceAll("\n", lineEnd));
    },
    split,
  };
}

function textOf({ event, data }: Frame): string {
  return `${event ? `event: ${event}\n` : ""}data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
}

/** Cuts after the first byte of each long character, and after each line end. */
function split(bytes: Buffer): Buffer[] {
  const pieces: Buffer[] = [];
  let start = 0;
  for (const [at, byte] of bytes.entries()) {
    if (byte < 0xc0 && byte !== 0x0d && byte !== 0x0a) continue;
    pieces.push(bytes.subarray(start, at + 1));
    start = at + 1;
  }
  return pieces;
}
