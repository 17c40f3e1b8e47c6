import { Template } from "@huggingface/jinja";
import {
  callsOf,
  isJsonObject,
  type Json,
  type JsonObject,
  type Message,
  type ModelInfo,
  type ModelRequest,
  ProviderError,
  portableHistory,
  sortedTools,
  type ToolSpec,
  textOf,
  withoutRootUnion,
} from "@pi2/ai";
import { CALL_END, CALL_START, type CallFormat, JSON_CALLS } from "./call-format.ts";
import { XML_CALLS } from "./xml-calls.ts";

export interface Prompt {
  text: string;
  /** The end of `text` that is already part of the reply, such as an opening `<think>`. */
  begun: string;
  thinking: { open: string; close: string };
  format: CallFormat;
  tools: readonly ToolSpec[];
}

/** What a template needs to know of a vocabulary. */
interface SpecialTokens {
  bos: string;
  eos: string;
  quote(text: string): string;
}

const THINK = { open: "<think>", close: "</think>" };
const OTHER_THINKING = [
  { open: "<|channel>thought", close: "<channel|>" }, // Gemma 4
  { open: "[THINK]", close: "[/THINK]" }, // Mistral
];

const HELLO = { role: "user", content: "Hello." };
const PROBE_CALL = { id: "probe0001", type: "function", function: { name: "probe", arguments: { key: "value" } } };
const PROBE_TOOL = { name: "offered_tool", description: "", parameters: {} };
const PROBE_MESSAGES = [
  HELLO,
  { role: "assistant", content: "", tool_calls: [PROBE_CALL] },
  { role: "tool", content: "Done.", name: "probe", tool_call_id: PROBE_CALL.id },
];
const ASKS_FOR_JSON_CALLS = /<tool_call>\s*\{"name"/;

type ToolForm = (tool: ToolSpec) => Json;
const asObject: ToolForm = (tool) => ({
  type: "function",
  function: { ...tool, parameters: withoutRootUnion(tool.parameters) },
});
/** For a template that turns a tool into text with `| string`, which our Jinja cannot do to an object. */
const asText: ToolForm = (tool) => JSON.stringify(asObject(tool));

/** A model's own chat template, so that it sees prompts as it did in training. What it can do is found by trying. */
export class ChatTemplate {
  readonly #template: Template;
  readonly #spelling: SpecialTokens;
  readonly #thinking: Prompt["thinking"];
  /** The format in which the template writes calls, if it is one that we can read. */
  readonly #native?: CallFormat;
  /** How it takes the tools, if it lists them. SmolLM3's does, though it leaves the calls out of the history. */
  readonly #toolForm?: ToolForm;
  readonly #takesSystem: boolean;

  constructor(source: string, spelling: SpecialTokens) {
    this.#template = explained(() => new Template(source));
    this.#spelling = spelling;
    this.#thinking = OTHER_THINKING.find(({ open }) => source.includes(open)) ?? THINK;
    const probed = (form: ToolForm) => this.#try({ tools: [form(PROBE_TOOL)], messages: PROBE_MESSAGES });
    const form = [asObject, asText].find((one) => probed(one).includes(PROBE_TOOL.name));
    const called = form ? probed(form) : "";
    this.#native = [XML_CALLS, JSON_CALLS].find(({ probe }) => probe.test(called));
    if (this.#native || ASKS_FOR_JSON_CALLS.test(called)) this.#toolForm = form;
    this.#takesSystem = this.#try({ messages: [{ role: "system", content: "probe" }, HELLO] }).includes("probe");
  }

  /** `mustCall` opens a call on the model's behalf. */
  render(request: ModelRequest, info: ModelInfo, mustCall = false): Prompt {
    const { reasoning } = request;
    const tools = sortedTools(request.tools).map(({ name, description, parameters }) => ({
      name,
      description,
      parameters,
    }));
    let text = explained(() =>
      this.#fill({
        messages: this.#turns(request, info, tools),
        ...(this.#toolForm && tools.length > 0 && { tools: this.#quoted(tools.map(this.#toolForm)) }),
        ...(reasoning && { enable_thinking: reasoning !== "off" }),
      }),
    );
    const { open, close } = this.#thinking;
    const calls = mustCall && tools.length > 0;
    const thinks = text.trimEnd().endsWith(open);
    // Some templates open the thinking whatever they are told.
    const skips = thinks && (reasoning === "off" || calls);
    if (skips) text += `\n${close}\n\n`;
    if (calls) text += CALL_START;
    const begun = calls ? CALL_START : thinks && !skips ? open : "";
    return { text, begun, thinking: this.#thinking, format: this.#native ?? JSON_CALLS, tools };
  }

  #turns(request: ModelRequest, info: ModelInfo, tools: readonly ToolSpec[]): Turn[] {
    const quote = (text: string) => this.#spelling.quote(text);
    const turns = portableHistory(request, info, { callId: /^[\w-]+$/ }).map((message) =>
      this.#native ? (this.#quoted(nativeTurn(message)) as Turn) : plainTurn(message, quote),
    );
    const content = quote([request.system, !this.#toolForm && toolGuide(tools)].filter(Boolean).join("\n\n"));
    return alternating(content ? [{ role: this.#takesSystem ? "system" : "user", content }, ...turns] : turns);
  }

  #fill(variables: JsonObject): string {
    const { bos, eos } = this.#spelling;
    return this.#template.render({ ...variables, bos_token: bos, eos_token: eos, add_generation_prompt: true });
  }

  #try(variables: JsonObject): string {
    try {
      return this.#fill(variables);
    } catch {
      return "";
    }
  }

  #quoted(value: Json | undefined): Json | undefined {
    if (typeof value === "string") return this.#spelling.quote(value);
    if (Array.isArray(value)) return value.map((item) => this.#quoted(item) ?? null);
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [this.#spelling.quote(key), this.#quoted(item)]));
  }
}

function explained<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new ProviderError("other", `The model's chat template failed: ${(error as Error).message}`);
  }
}

/** A message in the shape that chat templates expect. */
export type Turn = JsonObject & { role: string; content: string };

/** For a template that writes tools, calls and results by itself. */
function nativeTurn(message: Message): Turn {
  const content = textOf(message);
  if (message.role === "user") return { role: "user", content };
  if (message.role === "tool") return { role: "tool", content, name: message.name, tool_call_id: message.callId };
  const thinking = message.content.flatMap((part) => (part.type === "thinking" ? part.text : [])).join("\n");
  const calls = callsOf(message).map(({ id, name, input }) => ({
    id,
    type: "function",
    function: { name, arguments: input },
  }));
  return {
    role: "assistant",
    content,
    ...(thinking && { reasoning_content: thinking }),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

/** For any other template: calls and results are spelled out in what the two sides say. Only our tags are not quoted. */
function plainTurn(message: Message, quote: SpecialTokens["quote"]): Turn {
  const text = quote(textOf(message));
  if (message.role === "user") return { role: "user", content: text };
  if (message.role === "tool") return { role: "user", content: `<tool_response>\n${text}\n</tool_response>` };
  const calls = callsOf(message).map(({ name, input }) => spelledCall(quote(name), quote(JSON.stringify(input))));
  return { role: "assistant", content: [text, ...calls].filter(Boolean).join("\n") };
}

/** What teaches `plainTurn`'s way of calling to a model that was trained on another, or on none. */
function toolGuide(tools: readonly ToolSpec[]): string {
  if (tools.length === 0) return "";
  return [
    "You have these tools:",
    ...tools.map((tool) => JSON.stringify(tool)),
    "",
    "To use one, end your reply with a call in this form. Its result will come back in <tool_response> tags.",
    spelledCall("tool_name", '{"parameter": "value"}'),
  ].join("\n");
}

/** Joins neighbours of one role, since many templates insist that the two sides take turns. */
function alternating(turns: readonly Turn[]): Turn[] {
  const joined: Turn[] = [];
  for (const turn of turns) {
    const last = joined.at(-1);
    if (last?.role === "user" && turn.role === "user") last.content += `\n\n${turn.content}`;
    else joined.push({ ...turn });
  }
  return joined;
}

function spelledCall(name: string, input: string): string {
  return `${CALL_START}\n{"name": "${name}", "arguments": ${input}}${CALL_END}`;
}
