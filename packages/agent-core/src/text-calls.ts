import { type AssistantMessage, isJsonObject, parseModelJson, type ToolCall, textOf } from "@pi2/ai";
import { parseCallInput } from "@pi2/ai/internal";
import { toolNamed } from "./input.ts";
import type { Tool } from "./tool.ts";

/**
 * Turns calls that a model wrote as text into real ones, as happens when a local server's template misses them.
 * They must name real tools and end the reply, so an example in prose or in a code fence stays text.
 */
export function recogniseTextCalls(reply: AssistantMessage, tools: readonly Tool[]): AssistantMessage {
  if (reply.stopReason !== "stop") return reply;
  const text = textOf(reply).trim();
  const { prose, bodies } = text.startsWith("{") ? { prose: "", bodies: [text] } : taggedCalls(text);
  const calls = bodies.map((body) => readCall(body, tools));
  if (calls.length === 0 || !calls.every((call) => call !== undefined)) return reply;
  const thinking = reply.content.filter((part) => part.type === "thinking");
  const said = prose ? [{ type: "text", text: prose } as const] : [];
  return { ...reply, content: [...thinking, ...said, ...calls], stopReason: "tool_use" };
}

function taggedCalls(text: string): { prose: string; bodies: string[] } {
  const [open, close] = ["<tool_call>", "</tool_call>"];
  const at = text.endsWith(close) ? text.search(/^<tool_call>/m) : -1;
  const prose = text.slice(0, at).trimEnd();
  const fences = prose.match(/^ {0,3}(```|~~~)/gm)?.length ?? 0;
  if (at < 0 || fences % 2 === 1) return { prose: text, bodies: [] };
  return { prose, bodies: text.slice(at + open.length, -close.length).split(/<\/tool_call>\s*<tool_call>/) };
}

function readCall(body: string, tools: readonly Tool[]): ToolCall | undefined {
  const written = parseModelJson(body);
  if (!isJsonObject(written) || typeof written.name !== "string") return undefined;
  const tool = toolNamed(tools, written.name);
  // Llama's templates say `parameters`, but beside a description that is a tool's definition.
  const input = written.arguments ?? (written.description ? undefined : written.parameters);
  if (!tool || input === undefined) return undefined;
  const id = `call_${Math.random().toString(36).slice(2, 14)}`;
  return { type: "tool_call", id, name: tool.name, ...parseCallInput(JSON.stringify(input)) };
}
