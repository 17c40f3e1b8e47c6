import { BYTES_PER_TOKEN } from "./answer.ts";
import { isObject, type Json, object, string } from "./json.ts";

// Services count an image by its area, not by its bytes.
const IMAGE_TOKENS = 1000;

export function promptTokens(body: Json, bytes: number): number {
  const images = inlineImages(body);
  const textBytes = images.reduce((rest, image) => rest - image.length, bytes);
  return Math.ceil(textBytes / BYTES_PER_TOKEN) + images.length * IMAGE_TOKENS;
}

export const requestedOutput = (body: Json): number =>
  Number(body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? 0);

function inlineImages(value: unknown): string[] {
  if (typeof value === "string") return value.startsWith("data:image/") ? [value] : [];
  if (Array.isArray(value)) return value.flatMap(inlineImages);
  if (!isObject(value)) return [];
  if (value.inlineData) return [string(object(value.inlineData).data)];
  if (typeof value.bytes === "string") return [value.bytes];
  return value.type === "base64" ? [string(value.data)] : Object.values(value).flatMap(inlineImages);
}
