import type { ScriptedReply, ScriptedUsage } from "./script.ts";
import type { Answer } from "./wire.ts";

export const BYTES_PER_TOKEN = 4;

export function toAnswer(reply: ScriptedReply, prompt: Omit<ScriptedUsage, "output">): Answer {
  const { text = "", thinking = "", chunk = 8, oddities = [] } = reply;
  if (!(chunk >= 1)) throw new Error(`chunk must be at least 1, not ${chunk}`);
  const calls = (reply.calls ?? []).map(({ name, id, input = {}, rawInput }) => {
    const json = rawInput ?? JSON.stringify(input);
    return { name, id, arguments: json === "{}" && oddities.includes("emptyArguments") ? "" : json };
  });
  const size = text.length + thinking.length + (reply.calls ? JSON.stringify(reply.calls).length : 0);
  const usage = reply.usage ?? { ...prompt, output: Math.ceil(size / BYTES_PER_TOKEN) };
  return {
    ...reply,
    text,
    calls,
    usage: { cacheRead: 0, cacheWrite: 0, reasoning: 0, ...usage },
    has: (oddity) => oddities.includes(oddity),
    cut: (whole) => cut(whole, chunk),
  };
}

function cut(text: string, size: number): string[] {
  const characters = Array.from(text);
  const deltas: string[] = [];
  for (let at = 0; at < characters.length; at += size) deltas.push(characters.slice(at, at + size).join(""));
  return deltas;
}
