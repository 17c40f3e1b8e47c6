import { crc32 } from "node:zlib";
import type { ImagePart } from "@pi2/ai";

/** 5 MB once it is base64. */
const MAX_BYTES = 3.75 * 1024 * 1024;
const MAX_SIDE = 8000;
const SIGNATURES: [RegExp, ImagePart["mediaType"]][] = [
  [/^\x89PNG/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^GIF8/, "image/gif"],
  [/^RIFF.{4}WEBP/s, "image/webp"],
];

/** The image as services take it, or why they would not. Its type is read from the bytes: servers misstate it. */
export function imageOf(given: Buffer): ImagePart | string {
  const mediaType = SIGNATURES.find(([signature]) => signature.test(given.toString("latin1", 0, 12)))?.[1];
  if (!mediaType) return "it is not text, or a PNG, JPEG, GIF or WebP image";
  if (given.length > MAX_BYTES) return "it is too large";
  const bytes = mediaType === "image/png" ? soundPng(given) : given;
  if (!bytes) return "it is damaged";
  if (mediaType === "image/png" && Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) > MAX_SIDE)
    return `it is over ${MAX_SIDE} pixels on a side`;
  return { type: "image", mediaType, data: bytes.toString("base64") };
}

/** Viewers skip an optional chunk whose checksum is wrong, as in server-everything's image, but strict decoders fail. */
function soundPng(bytes: Buffer): Buffer | undefined {
  if (bytes.toString("latin1", 8, 16) !== "\0\0\0\rIHDR") return undefined;
  const kept = [bytes.subarray(0, 8)];
  for (let start = 8; start + 12 <= bytes.length; ) {
    const end = start + 12 + bytes.readUInt32BE(start);
    if (end > bytes.length) break;
    const type = bytes.toString("latin1", start + 4, start + 8);
    const isOptional = /^[a-z]/.test(type);
    if (crc32(bytes.subarray(start + 4, end - 4)) === bytes.readUInt32BE(end - 4))
      kept.push(bytes.subarray(start, end));
    else if (!isOptional) break;
    if (type === "IEND") return Buffer.concat(kept);
    start = end;
  }
  return undefined;
}
