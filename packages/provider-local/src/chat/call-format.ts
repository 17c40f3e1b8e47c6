import type { Reply, ToolSpec } from "@pi2/ai";
import { either, Grammar, literal } from "./grammar.ts";
import { Schema } from "./schema.ts";
import type { Parser, StreamedText } from "./streamed-text.ts";

export const CALL_START = "<tool_call>";
export const CALL_END = "\n</tool_call>";

/** How a family of models writes a call between those tags. */
export interface CallFormat {
  /** Matches `probe({ key: "value" })` in this format. */
  probe: RegExp;
  /** The grammar of a call to one tool. */
  rule(name: string, parameters: Schema, grammar: Grammar): string;
  /** Reads a call that keeps to that grammar, as far as it goes. */
  read(text: StreamedText, reply: Reply, tools: readonly ToolSpec[]): Parser;
}

/** All that may follow a reply's first `CALL_START`: the rest of that call, more calls, and the end. */
export function callsGrammar(format: CallFormat, tools: readonly ToolSpec[]): string {
  const grammar = new Grammar();
  const bodies = tools.map(({ name, parameters }) => format.rule(name, Schema.ofTool(parameters), grammar));
  const call = grammar.rule(`ws ${either(bodies)} ${literal(CALL_END)} ws`);
  return grammar.finish(`${call} (${literal(CALL_START)} ${call})*`);
}

const NAME = '{"name": "';
const ARGUMENTS = '", "arguments":';

/** `{"name": …, "arguments": {…}}`: Hermes, Qwen 2.5 and 3, Granite 4, and any model that we tell to. */
export const JSON_CALLS: CallFormat = {
  probe: /<tool_call>\s*\{"name": "probe", "arguments": \{"key"/,

  rule: (name, parameters, grammar) => `${literal(NAME + name + ARGUMENTS)} " "? ${grammar.json(parameters)} "}"`,

  *read(text, reply) {
    yield* text.until([NAME]);
    const name = yield* text.before(ARGUMENTS);
    if (name === undefined) return;
    const call = reply.begin("tool_call", { name });
    // No JSON string holds a raw line break, so this marker cannot occur inside one.
    yield* text.until([`}${CALL_END}`], (json) => reply.append(call, json));
  },
};
