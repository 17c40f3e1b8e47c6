import { type Json, object, objects } from "../json.ts";
import type { Service } from "../services.ts";
import { newId } from "../signer.ts";
import { type Answer, billedCost, type Exchange, type Frame, typed } from "../wire.ts";
import { claude } from "./request.ts";
import { sign } from "./signatures.ts";

interface Block {
  start: Json;
  deltas: Json[];
}

const STOPS: Record<string, string> = { length: "max_tokens" };
const UNSIGNED: Service[] = ["llamacpp", "lmstudio", "ollama", "vllm"];

export function frames(answer: Answer, exchange: Exchange): Frame[] {
  const { input, output, cacheRead, cacheWrite } = answer.usage;
  const counts = { input_tokens: input, cache_read_input_tokens: cacheRead, cache_creation_input_tokens: cacheWrite };
  const nulls = { input_tokens: null, cache_read_input_tokens: null, cache_creation_input_tokens: null };
  const stop = answer.stop ?? (answer.calls.length > 0 && !answer.has("stopWithCalls") ? "tool_use" : "end_turn");
  const message = { id: newId("msg_"), type: "message", role: "assistant", model: exchange.model, content: [] };
  return [
    typed("message_start", {
      message: { ...message, stop_reason: null, stop_sequence: null, usage: { ...counts, output_tokens: 1 } },
    }),
    ...[...thinkingBlocks(answer, exchange), ...visibleBlocks(answer, exchange)].flatMap(({ start, deltas }, index) => [
      typed("content_block_start", { index, content_block: start }),
      ...deltas.map((delta) => typed("content_block_delta", { index, delta })),
      typed("content_block_stop", { index }),
    ]),
    typed("message_delta", {
      delta: { stop_reason: STOPS[stop] ?? stop, stop_sequence: null },
      usage: {
        ...(answer.has("nullUsage") ? nulls : counts),
        output_tokens: output,
        ...billedCost(answer.usage, exchange.service),
      },
    }),
    ...(answer.has("noTerminator") ? [] : [typed("message_stop")]),
  ];
}

function thinkingBlocks(answer: Answer, exchange: Exchange): Block[] {
  const { body, model, service } = exchange;
  // Newer models sign their thinking but show it only when asked.
  const omits = service !== "deepseek" && claude(model).version >= 4.7;
  const shown = (object(body.thinking).display ?? (omits ? "omitted" : "summarized")) === "summarized";
  const texts = answer.thinking === undefined ? [] : [shown ? answer.thinking : ""];
  const tokens = sign(answer.redactedThinking ? [...texts, ""] : texts, exchange);
  return tokens.map((token, at) => {
    const text = texts[at];
    if (text === undefined) return { start: { type: "redacted_thinking", data: token }, deltas: [] };
    return {
      start: { type: "thinking", thinking: "", signature: "" },
      deltas: [
        ...answer.cut(text).map((thinking) => ({ type: "thinking_delta", thinking })),
        { type: "signature_delta", signature: UNSIGNED.includes(service) ? "" : token },
      ],
    };
  });
}

function visibleBlocks({ text, calls, cut }: Answer, exchange: Exchange): Block[] {
  const said = { start: { type: "text", text: "" }, deltas: cut(text).map((text) => ({ type: "text_delta", text })) };
  return [
    ...(text ? [said] : []),
    ...calls.map(({ id = newId("toolu_"), name, arguments: json }) => ({
      start: { type: "tool_use", id, name, input: {} },
      deltas: ["", ...(buffers(name, exchange) ? [json] : cut(json))].map((piece) => ({
        type: "input_json_delta",
        partial_json: piece,
      })),
    })),
  ];
}

/** Claude is silent while it writes a call's arguments, unless asked: `Tool.eager_input_streaming` in Anthropic's SDK. */
function buffers(name: string, { body, model, headers }: Exchange): boolean {
  const asked =
    objects(body.tools).find((tool) => tool.name === name)?.eager_input_streaming ??
    // AWS documents the beta, as a field of the request.
    String([headers["anthropic-beta"], body.anthropic_beta]).includes("fine-grained-tool-streaming");
  return claude(model).version > 0 && !asked;
}
