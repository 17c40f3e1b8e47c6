import { type AssistantMessage, isJsonObject, parseModelJson, type ToolCall, textOf } from "@pi2/ai";
import { parseCallInput } from "@pi2/ai/internal";
import { toolNamed } from "./input.ts";
import type { Tool } from "./tool.ts";

type TextCall = Pick<ToolCall, "name" | "input" | "problem">;

const [OPEN, CLOSE] = ["<tool_call>", "</tool_call>"];
const UNREADABLE = "This call was written as text that could not be read, so it was not run. Make the call again.";

/**
 * Turns calls that a model wrote as text into real ones, as happens when a local server's template misses them.
 * They must end the reply or open it, so an example in prose or in a code fence stays text. A broken one is answered as such.
 */
export function recogniseTextCalls(reply: AssistantMessage, tools: readonly Tool[]): AssistantMessage {
  const text = textOf(reply).trim();
  const found = text.startsWith("{") ? bareCall(text, tools) : taggedCalls(text);
  if (!found) return reply;
  const calls = found.calls.map(
    (call): ToolCall => ({
      ...call,
      type: "tool_call",
      id: `call_${Math.random().toString(36).slice(2, 14)}`,
      name: toolNamed(tools, call.name)?.name ?? call.name,
    }),
  );
  const thinking = reply.content.filter((part) => part.type === "thinking");
  const said = found.prose ? [{ type: "text", text: found.prose } as const] : [];
  return { ...reply, content: [...thinking, ...said, ...calls], stopReason: "tool_use" };
}

/**
 * Without tags, only the name of a real tool tells a call from an answer in JSON. A model that opens its reply with one
 * may go on to say what it does.
 */
function bareCall(text: string, tools: readonly Tool[]) {
  const whole = jsonCall(text);
  const end = whole ? text.length : text.search(/(?<=\})[ \t\r]*\n\s*[^\s"{}\],]/);
  const call = whole ?? (end > 0 ? jsonCall(text.slice(0, end)) : undefined);
  return call && toolNamed(tools, call.name) ? { prose: text.slice(end).trim(), calls: [call] } : undefined;
}

function taggedCalls(text: string) {
  const at = firstTag(text);
  if (at === undefined) return undefined;
  const tail = text.slice(at);
  // Prose after the last closing tag makes it an example.
  if (tail.lastIndexOf(CLOSE) > tail.lastIndexOf(OPEN) && !tail.endsWith(CLOSE)) return undefined;
  if (!tail.startsWith(OPEN) && !/<\/(function|tool_call)>$/.test(tail)) return undefined;
  const bodies = tail.replace(/^<tool_call>|<\/tool_call>$/g, "").split(/<\/tool_call>\s*<tool_call>/);
  return { prose: text.slice(0, at).trimEnd(), calls: bodies.map((body) => readCall(body.trim())) };
}

/** Where a call starts, outside code fences: at the start of a line, or right after a sentence. */
function firstTag(text: string): number | undefined {
  let fenced = false;
  const marks =
    /^ {0,3}(```|~~~)|^<function=|(?:^|(?<=[.:!\u3002\uff1a] ?))<tool_call>(?=\s*(?:[{<[]|[\w.-]+\s*[<({]|(?!.)))/gms;
  for (const mark of text.matchAll(marks)) {
    if (mark[1]) fenced = !fenced;
    else if (!fenced) return mark.index;
  }
  return undefined;
}

function readCall(body: string): TextCall {
  const name = /(?:<function=|"name"\s*:\s*"|^)([\w.-]{1,64})/.exec(body)?.[1] ?? "unnamed";
  return jsonCall(body) ?? functionCall(body) ?? keyValueCall(body) ?? { name, input: {}, problem: UNREADABLE };
}

function jsonCall(body: string): TextCall | undefined {
  const written = parseModelJson(body);
  if (!isJsonObject(written) || typeof written.name !== "string") return undefined;
  // Llama's templates say `parameters`, but beside a description that is a tool's definition.
  const input = written.arguments ?? (written.description ? undefined : written.parameters);
  return input === undefined ? undefined : { name: written.name, ...parseCallInput(JSON.stringify(input)) };
}

/** Qwen's form: `<function=NAME><parameter=KEY>VALUE</parameter></function>`, with each value on lines of its own. */
function functionCall(body: string): TextCall | undefined {
  const [, name, inside = ""] = /^<function=([\w.-]+)>(.*)<\/function>$/s.exec(body) ?? [];
  const call = withArguments(name, inside, /\s*<parameter=([^>\n]+)>\n?(.*?)\n?<\/parameter>/gsy);
  // A value that was not closed has taken in the next one.
  return Object.values(call?.input ?? {}).some((value) => /^<parameter=/m.test(String(value))) ? undefined : call;
}

/** GLM's form: `NAME<arg_key>KEY</arg_key><arg_value>VALUE</arg_value>`. */
function keyValueCall(body: string): TextCall | undefined {
  const [, name, inside = ""] = /^([\w.-]+)\s*(<arg_key>.*)$/s.exec(body) ?? [];
  return withArguments(name, inside, /\s*<arg_key>([^<]+)<\/arg_key>\s*<arg_value>(.*?)<\/arg_value>/gsy);
}

/** Values stay text here; the tool's schema converts them. Anything left over means that the call is broken. */
function withArguments(name: string | undefined, text: string, argument: RegExp): TextCall | undefined {
  const found = [...text.matchAll(argument)];
  const read = found.reduce((length, [whole]) => length + whole.length, 0);
  if (!name || text.slice(read).trim()) return undefined;
  return { name, input: Object.fromEntries(found.map(([, key = "", value]) => [key.trim(), value])) };
}
