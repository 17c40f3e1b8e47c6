import { crc32 } from "node:zlib";
import type { Frame, Framing } from "../wire.ts";

const STRING_TYPE = 7;
const UNKNOWN = { event: "vendorTelemetry", data: { queueMs: 3 } };

/** AWS's binary frames. An event whose name ends in "Exception" is a failure. */
export const EVENT_STREAM_FRAMING: Framing = {
  contentType: "application/vnd.amazon.eventstream",
  encode: (frame, { has }) => Buffer.concat((has("unknownEvents") ? [UNKNOWN, frame] : [frame]).map(message)),
  // Inside the length, the headers and the checksum.
  split: (bytes) => [bytes.subarray(0, 2), bytes.subarray(2, 20), bytes.subarray(20, -2), bytes.subarray(-2)],
};

function message({ event = "", data }: Frame): Buffer {
  const type = event.endsWith("Exception") ? "exception" : "event";
  const headers = Buffer.concat([
    header(`:${type}-type`, event),
    header(":content-type", "application/json"),
    header(":message-type", type),
  ]);
  const payload = Buffer.from(JSON.stringify(data));
  // Two lengths and two checksums, of four bytes each.
  const prelude = Buffer.concat([integer(16 + headers.length + payload.length, 4), integer(headers.length, 4)]);
  return withChecksum(Buffer.concat([withChecksum(prelude), headers, payload]));
}

function header(name: string, value: string): Buffer {
  const text = Buffer.from(value);
  return Buffer.concat([
    integer(name.length, 1),
    Buffer.from(name),
    integer(STRING_TYPE, 1),
    integer(text.length, 2),
    text,
  ]);
}

function withChecksum(bytes: Buffer): Buffer {
  return Buffer.concat([bytes, integer(crc32(bytes), 4)]);
}

function integer(value: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntBE(value, 0, size);
  return bytes;
}
