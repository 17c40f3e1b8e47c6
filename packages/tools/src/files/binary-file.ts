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

/** An image stays in the history, so one that a service rejects would fail every later request. Only decoding tells. */
const DECODERS = {
  "image/png": async (bytes: Buffer) => (await import("pngjs")).default.PNG.sync.read(bytes),
  "image/jpeg": async (bytes: Buffer) =>
    (await import("jpeg-js")).default.decode(bytes, { tolerantDecoding: false, maxResolutionInMP: MAX_MEGAPIXELS }),
};

const isSendable = (mime: string): mime is keyof typeof DECODERS => mime in DECODERS;

/** The image itself where it is safe to send; otherwise the file's type and size. */
export async function describeBinary(file: BinaryFile, model: ModelInfo): Promise<string | ContentPart[]> {
  const mime = (await fileTypeFromBuffer(file.start).catch(() => undefined))?.mime ?? "binary data";
  const summary = `${file.name}: ${mime}, ${formatSize(file.size)}`;
  const withheld = (why: string) => `[${summary}. Not shown: ${why}.]`;
  const tooLarge = (limit: string) => withheld(`it is over ${limit}. Read a smaller copy`);

  if (!mime.startsWith("image/")) return withheld("it is not text. Inspect it with bash");
  if (!model.images) return withheld("this model does not take images");
  if (!isSendable(mime)) return withheld("only PNG and JPEG are sent. Convert it first");
  if (file.size > MAX_IMAGE_BYTES) return tooLarge(formatSize(MAX_IMAGE_BYTES));

  const bytes = await readFile(file.path);
  try {
    const { width = 0, height = 0 } = imageDimensionsFromData(bytes) ?? {};
    if (Math.max(width, height) > MAX_SIDE) return tooLarge(`${MAX_SIDE} pixels on a side`);
    if (width * height > MAX_MEGAPIXELS * 1e6) return tooLarge(`${MAX_MEGAPIXELS} megapixels`);
    if (width * height === 0) return withheld("the image is damaged");
    await DECODERS[mime](bytes);
    return [
      { type: "text", text: `[${summary}, ${width}x${height}]` },
      { type: "image", mediaType: mime, data: bytes.toString("base64") },
    ];
  } catch {
    return withheld("the image is damaged");
  }
}
