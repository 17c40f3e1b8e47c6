import { type Json, string } from "../json.ts";
import { newId } from "../signer.ts";
import { type Answer, billedCost, type Exchange, type Frame, typed } from "../wire.ts";
import { functionsOf } from "./request.ts";

type Event = [type: string, fields: Json];

/** An output item when it is added, when it is done, and in the final response if it differs there. */
interface Item {
  added: Json;
  events: Event[];
  done: Json;
  final?: Json;
}

const INCOMPLETE: Record<string, string> = { length: "max_output_tokens", refusal: "content_filter" };

export function frames(answer: Answer, exchange: Exchange): Frame[] {
  const reason = answer.stop === "completed" ? undefined : answer.stop;
  const status = reason ? "incomplete" : "completed";
  const items = [...message(answer), ...calls(answer, exchange)];
  const last = items.at(-1);
  if (last) last.done.status = status;
  if (answer.thinking !== undefined || answer.redactedThinking) {
    const thought = reasoning(answer, exchange);
    for (const { done } of items) exchange.reasoningOf.set(string(done.id), string(thought.done.id));
    items.unshift(thought);
  }

  const response = { id: newId("resp_"), object: "response", created_at: 1_700_000_000, model: exchange.model };
  const pending = { response: { ...response, status: "in_progress", output: [], error: null, usage: null } };
  const ended = {
    ...response,
    status,
    error: null,
    incomplete_details: reason ? { reason: INCOMPLETE[reason] ?? reason } : null,
    output: items.map(({ done, final }) => final ?? done),
    usage: { ...usageOf(answer), ...billedCost(answer.usage, exchange.service) },
  };
  const all: Event[] = [
    ["created", pending],
    ["in_progress", pending],
    ...items.flatMap(({ added, events, done }, output_index): Event[] => [
      ["output_item.added", { output_index, item: added }],
      ...events.map(([type, fields]): Event => [type, { item_id: done.id, output_index, ...fields }]),
      ["output_item.done", { output_index, item: done }],
    ]),
    [status, { response: ended }],
  ];
  return all.map(([type, fields], sequence_number) => typed(`response.${type}`, { ...fields, sequence_number }));
}

function reasoning({ thinking: text = "", cut, has }: Answer, { signer, service }: Exchange): Item {
  const id = newId("rs_", 48);
  const part = { type: "summary_text", text };
  const bare = { id, type: "reasoning", summary: text ? [part] : [] };
  const final = { ...bare, encrypted_content: signer.seal({ id }) };
  const late = has("lateEncryptedContent") || service === "azure";
  const at = { summary_index: 0 };
  const events: Event[] = [
    ["reasoning_summary_part.added", { ...at, part: { ...part, text: "" } }],
    ...cut(text).map((delta): Event => ["reasoning_summary_text.delta", { ...at, delta }]),
    ["reasoning_summary_text.done", { ...at, text }],
    ["reasoning_summary_part.done", { ...at, part }],
  ];
  return {
    // What `.added` carries is unfinished, and fails on replay.
    added: { ...bare, summary: [], encrypted_content: late ? undefined : signer.seal({}) },
    events: text ? events : [],
    done: late ? bare : final,
    final,
  };
}

function message({ text, calls, cut }: Answer): Item[] {
  if (!text) return [];
  const phase = calls.length > 0 ? "commentary" : "final_answer";
  const item = { id: newId("msg_", 48), type: "message", role: "assistant", phase };
  const part = { type: "output_text", text, annotations: [] };
  const at = { content_index: 0 };
  const events: Event[] = [
    ["content_part.added", { ...at, part: { ...part, text: "" } }],
    ...cut(text).map((delta): Event => ["output_text.delta", { ...at, delta, logprobs: [] }]),
    ["output_text.done", { ...at, text, logprobs: [] }],
    ["content_part.done", { ...at, part }],
  ];
  const added = { ...item, status: "in_progress", content: [] };
  return [{ added, events, done: { ...item, status: "completed", content: [part] } }];
}

function calls(answer: Answer, { body }: Exchange): Item[] {
  const tools = functionsOf(body);
  return answer.calls.map(({ id = newId("call_"), name, arguments: json }) => {
    const namespace = tools.find((tool) => tool.name === name)?.namespace;
    const item = { id: newId("fc_", 48), type: "function_call", call_id: id, name, namespace };
    return {
      added: { ...item, status: "in_progress", arguments: "" },
      events: [
        ...answer.cut(json).map((delta): Event => ["function_call_arguments.delta", { delta }]),
        ["function_call_arguments.done", { name, arguments: json }],
      ],
      done: { ...item, status: "completed", arguments: json },
    };
  });
}

function usageOf({ usage: { input, output, cacheRead, cacheWrite, reasoning } }: Answer): Json {
  const prompt = input + cacheRead + cacheWrite;
  return {
    input_tokens: prompt,
    input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reasoning },
    total_tokens: prompt + output,
  };
}
