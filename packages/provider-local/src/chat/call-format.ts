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
