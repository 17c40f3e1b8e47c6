// Results that have notes for the model beside their data. In a raw result, each note is a part of its own.
import type { ToolContext, ToolOutput } from "@pi2/agent-core";
import type { ContentPart } from "@pi2/ai";

type Content = ToolOutput["content"];

const textPart = (text: string): ContentPart => ({ type: "text", text });

/** A command's output, and then its notes. */
export function commandContent(output: string, notes: (string | false | undefined)[], raw?: boolean): Content {
  const said = notes.filter((note): note is string => Boolean(note));
  return raw ? [output, ...said].map(textPart) : [output, ...said].filter(Boolean).join("\n") || "[No output.]";
}

/** Adds a note that the model should read first. */
export function withNote({ content, ...rest }: ToolOutput, note: string, { raw }: ToolContext): ToolOutput {
  if (!raw && typeof content === "string") return { ...rest, content: `${note}\n${content}` };
  const parts = typeof content === "string" ? [textPart(content)] : content;
  return { ...rest, content: raw ? [...parts, textPart(note)] : [textPart(note), ...parts] };
}
