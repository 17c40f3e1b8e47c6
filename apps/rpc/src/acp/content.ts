// Between ACP's content blocks and pi2's text.
import { fileURLToPath } from "node:url";
import type { ContentBlock, ToolCallContent } from "@agentclientprotocol/sdk";
import { type Command, UsageError } from "@pi2/sdk";

type Prompt = Command<"prompt">;
type Image = Required<Prompt>["images"][number];

export const textBlock = (text: string) => ({ type: "text", text }) as const;

/** Editors read text as Markdown, so output goes in a fence that nothing in it can close. */
export function fenced(text: string, language = ""): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${/^[\w+#-]*$/.test(language) ? language : ""}\n${text.replace(/\n$/, "")}\n${fence}`;
}

export function verbatim(text: string, language?: string): ToolCallContent[] {
  return text ? [{ type: "content", content: textBlock(fenced(text, language)) }] : [];
}

/** A mention becomes its path, where it stood. The contents that came with it follow the text. */
export function promptOf(blocks: ContentBlock[]): Prompt {
  let text = "";
  const attached: string[] = [];
  const images: Image[] = [];
  const attachments: Prompt["attachments"] = [];
  // The command table refuses a type that is no image of ours.
  const addImage = (type: string, data: string) => images.push({ media_type: type as Image["media_type"], data });

  for (const [index, block] of blocks.entries()) {
    if (block.type === "audio") throw new UsageError("pi2 takes no audio. Send text or images.");
    if (block.type === "image") addImage(block.mimeType, block.data);
    else if (block.type === "text") text = joined(text, block.text, blocks[index - 1]?.type === "text" ? "\n" : " ");
    else {
      const place = placeOf(block.type === "resource" ? block.resource.uri : block.uri);
      text = joined(text, place, " ");
      if (block.type === "resource_link") continue;
      const { resource } = block;
      if ("text" in resource) attached.push(`${place}:\n${fenced(resource.text)}`);
      else if (resource.mimeType?.startsWith("image/")) addImage(resource.mimeType, resource.blob);
      else attachments.push({ name: place, data: resource.blob });
    }
  }
  return { type: "prompt", text: [text, ...attached].join("\n\n"), images, attachments };
}

function joined(left: string, right: string, gap: string): string {
  return /\S/.test(left.at(-1) ?? "") && /^\S/.test(right) ? left + gap + right : left + right;
}

/** A file's path, with any fragment such as `#L3-9`. Any other address stays as it is. */
function placeOf(uri: string): string {
  try {
    return fileURLToPath(uri) + new URL(uri).hash;
  } catch {
    return uri;
  }
}
