import { crc32, inflateSync } from "node:zlib";
import { orNothing } from "@pi2/ai/internal";

const starts = (bytes: Buffer, magic: string, at = 0) => bytes.toString("latin1", at, at + magic.length) === magic;

function wholePng(bytes: Buffer): boolean {
  if (!starts(bytes, "\x89PNG\r\n\x1a\n") || !starts(bytes, "IHDR", 12)) return false;
  const pixels: Buffer[] = [];
  for (let at = 8; ; ) {
    const end = at + 8 + bytes.readUInt32BE(at);
    if (bytes.readUInt32BE(end) !== crc32(bytes.subarray(at + 4, end))) return false;
    if (starts(bytes, "IEND", at + 4)) return inflateSync(Buffer.concat(pixels)).length > 0;
    if (starts(bytes, "IDAT", at + 4)) pixels.push(bytes.subarray(at + 8, end));
    at = end + 4;
  }
}

const FORMATS: Record<string, (bytes: Buffer) => boolean> = {
  "image/png": wholePng,
  "image/jpeg": (bytes) => {
    const scan = bytes.lastIndexOf("ffda", undefined, "hex");
    return starts(bytes, "\xff\xd8\xff") && scan > 0 && bytes.includes("ffd9", scan, "hex");
  },
  "image/gif": (bytes) => starts(bytes, "GIF8") && bytes.at(-1) === 0x3b,
  "image/webp": (bytes) =>
    starts(bytes, "RIFF") && starts(bytes, "WEBP", 8) && bytes.readUInt32LE(4) + 8 <= bytes.length,
};

/** Whether `base64` holds a complete image of the stated type. */
export function isImage(mediaType: string, base64: string): boolean {
  // One that ends early throws, and so does one whose pixels do not inflate.
  return (
    !/[^A-Za-z0-9+/=]/.test(base64) && orNothing(() => FORMATS[mediaType]?.(Buffer.from(base64, "base64"))) === true
  );
}

/** A web address passes unseen, since the server fetches nothing. */
export function isImageUrl(url: string): boolean {
  const head = /^data:([^;,]+);base64,/.exec(url);
  return head ? isImage(head[1] ?? "", url.slice(head[0].length)) : /^https?:\/\//.test(url);
}
