import type { ToolOutput } from "@pi2/agent-core";
import { type ImagePart, isJsonObject, type Json, type JsonObject, type ModelInfo } from "@pi2/ai";
import { nestsDeeperThan } from "@pi2/ai/internal";
import { roomFor } from "../limits.ts";
import { MAX_MESSAGE_DEPTH, type ServerHost, TOO_DEEP } from "./contract.ts";
import { imageOf } from "./image.ts";

const MAX_TEXT_BYTES = 50 * 1024;
const MIN_TEXT_BYTES = 1024;
const MAX_IMAGES = 4;

type Host = Pick<ServerHost, "clean" | "saveResult">;

/** A call's result as the model gets it: its text, bounded, and then its images. */
export function toolOutput(result: JsonObject, model: ModelInfo, host: Host): ToolOutput {
  if (nestsDeeperThan(MAX_MESSAGE_DEPTH, result)) throw new Error(`it ran, but its result ${TOO_DEEP}`);
  // The first version of the protocol, which the SDK still agrees to, had `toolResult`.
  const blocks = [result.content ?? result.toolResult ?? []].flat();
  const parts = blocks.map(partFor);
  const texts = parts.filter((part) => typeof part === "string");
  const images = parts.filter((part) => typeof part !== "string");
  // A server should repeat structured content as text, in which case it is not added again.
  const hasText = blocks.some((block) => isJsonObject(block) && block.type === "text");
  if (result.structuredContent && !hasText) texts.unshift(JSON.stringify(result.structuredContent));
  if (images.length > MAX_IMAGES) texts.push(`[Only the first ${MAX_IMAGES} of ${images.length} images are shown.]`);
  const text = boundedText(texts.join("\n"), model, host) || (images.length > 0 ? "[image]" : "(no output)");
  return { content: [{ type: "text", text }, ...images.slice(0, MAX_IMAGES)], isError: result.isError === true };
}

/** The start and the end of a long text, and where the rest is. */
export function boundedText(raw: string, model: ModelInfo, host: Host): string {
  const text = host.clean(raw);
  const bytes = Buffer.from(text);
  const room = Math.max(MIN_TEXT_BYTES, roomFor(model, MAX_TEXT_BYTES));
  if (bytes.length <= room) return text;
  const head = characterAt(bytes, Math.floor(room * 0.75));
  const tail = characterAt(bytes, bytes.length - Math.floor(room * 0.25));
  const file = host.saveResult?.(text);
  const note = `[${tail - head} bytes are left out here. ${file ? `The whole result is in ${file}` : "Ask for less"}]`;
  return `${bytes.toString("utf8", 0, head)}\n${note}\n${bytes.toString("utf8", tail)}`;
}

/** Where the character starts that has this byte. */
function characterAt(bytes: Buffer, index: number): number {
  return ((bytes[index] ?? 0) & 0xc0) === 0x80 ? characterAt(bytes, index - 1) : index;
}

function partFor(block: Json): string | ImagePart {
  if (!isJsonObject(block)) return typeof block === "string" ? block : JSON.stringify(block);
  const { type, resource } = block;
  if (type === "text" && typeof block.text === "string") return block.text;
  if (type === "image" || type === "audio") return binary(type, block.data, block.mimeType);
  if (type === "resource_link") return `[resource ${words(block.uri, block.name, block.description)}]`;
  if (type !== "resource" || !isJsonObject(resource)) return JSON.stringify(block);
  const name = `resource ${words(resource.uri)}`;
  return typeof resource.text === "string"
    ? `[${name}]\n${resource.text}`
    : binary(name, resource.blob, resource.mimeType);
}

function binary(name: string, base64: Json | undefined, statedType: Json | undefined): string | ImagePart {
  const bytes = Buffer.from(typeof base64 === "string" ? base64.replace(/^data:[^,]*,/, "") : "", "base64");
  const image = imageOf(bytes);
  return typeof image === "string"
    ? `[${words(name, statedType)}, ${bytes.length} bytes. Not shown: ${image}.]`
    : image;
}

const words = (...values: (Json | undefined)[]) => values.filter((value) => typeof value === "string").join(", ");
