import { readFile } from "node:fs/promises";
import type { ContentPart, ModelInfo } from "@pi2/ai";
import { fileTypeFromBuffer } from "file-type";
import { imageDimensionsFromData } from "image-dimensions";
import { formatSize } from "../text/amounts.ts";

interface BinaryFile {
  path: string;
  name: string;
  size: number;
  start: Buffer;
}

/** 5 MB once it is base64. */
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;
const MAX_SIDE = 8000;
/** Bounds the time and memory that decoding takes. */
const MAX_MEGAPIXELS = 25;

/**
 * Each throws if the image is damaged, since a service would refuse it and all the others in the history. It may give a
 * PNG to send in its place.
 */
const CHECKS = {
  async "image/png"(bytes: Buffer) {
    (await import("pngjs")).default.PNG.sync.read(bytes);
  },
  async "image/jpeg"(bytes: Buffer) {
    (await import("jpeg-js")).default.decode(bytes, { tolerantDecoding: false, maxResolutionInMP: MAX_MEGAPIXELS });
  },
  "image/gif": firstFrameIfAnimated,
  "image/webp": checkChunks,
};

const isSendable = (mime: string): mime is keyof typeof CHECKS => mime in CHECKS;

/** Some services refuse an animated GIF. */
async function firstFrameIfAnimated(bytes: Buffer): Promise<Buffer | undefined> {
  const [{ GifReader }, { PNG }] = [(await import("omggif")).default, (await import("pngjs")).default];
  const gif = new GifReader(bytes);
  const { x, y, width, height } = gif.frameInfo(0);
  if (!bytes.subarray(-16).includes("\0;") || x + width > gif.width || y + height > gif.height)
    throw new Error("It is cut short, or its frame is out of bounds.");
  if (gif.numFrames() === 1) return undefined;
  const frame = new PNG({ width: gif.width, height: gif.height });
  gif.decodeAndBlitFrameRGBA(0, frame.data);
  return PNG.sync.write(frame);
}

/** A WebP file is a list of chunks that fill the length in its header. */
function checkChunks(bytes: Buffer): undefined {
  const end = 8 + bytes.readUInt32LE(4);
  let [at, hasPicture] = [12, false];
  while (at < end) {
    const size = bytes.readUInt32LE(at + 4);
    hasPicture ||= /^(VP8[ L]|ANMF)$/.test(bytes.toString("latin1", at, at + 4));
    at += 8 + size + (size % 2);
  }
  if (!hasPicture || at !== end || end > bytes.length) throw new Error("Its chunks do not add up.");
}

/** The image itself where it is safe to send; otherwise the file's type and size. */
export async function describeBinary(
  file: BinaryFile,
  model: ModelInfo,
  withhold: (summary: string, why: string) => string,
): Promise<string | ContentPart[]> {
  const mime = (await fileTypeFromBuffer(file.start).catch(() => undefined))?.mime ?? "binary data";
  const summary = `${file.name}: ${mime}, ${formatSize(file.size)}`;
  const withheld = (why: string) => withhold(summary, why);
  const tooLarge = (limit: string) => withheld(`it is over ${limit}. Read a smaller copy`);

  if (!mime.startsWith("image/")) return withheld("it is not text. Inspect it with bash");
  if (!model.images) return withheld("this model does not take images");
  if (!isSendable(mime)) return withheld("only PNG, JPEG, GIF and WebP are sent. Convert it first");
  if (file.size > MAX_IMAGE_BYTES) return tooLarge(formatSize(MAX_IMAGE_BYTES));

  const bytes = await readFile(file.path);
  try {
    const { width = 0, height = 0 } = imageDimensionsFromData(bytes) ?? {};
    if (Math.max(width, height) > MAX_SIDE) return tooLarge(`${MAX_SIDE} pixels on a side`);
    if (width * height > MAX_MEGAPIXELS * 1e6) return tooLarge(`${MAX_MEGAPIXELS} megapixels`);
    if (width * height === 0) return withheld("the image is damaged");
    const frame = await CHECKS[mime](bytes);
    if (frame && frame.length > MAX_IMAGE_BYTES) return tooLarge(formatSize(MAX_IMAGE_BYTES));
    return [
      { type: "text", text: `[${summary}, ${width}x${height}${frame ? ". Its first frame:" : ""}]` },
      { type: "image", mediaType: frame ? "image/png" : mime, data: (frame || bytes).toString("base64") },
    ];
  } catch {
    return withheld("the image is damaged");
  }
}
