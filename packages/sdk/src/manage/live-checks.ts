// One short conversation that uses all that a session needs of a provider.
import { defineTool, Type } from "@pi2/agent-core";
import { recogniseTextCalls } from "@pi2/agent-core/internal";
import {
  type AssistantMessage,
  type ContentPart,
  callsOf,
  type Message,
  type Model,
  ProviderError,
  type Reasoning,
  type ToolCall,
  textOf,
} from "@pi2/ai";

export interface LiveCheck {
  name: "text" | "tool call" | "tool result" | "thinking" | "image" | "cache" | "usage" | "cost";
  /** `fail`: pi2 cannot work with this. `warn`: the requests passed, but did not show what was asked. */
  status: "ok" | "warn" | "fail" | "skip";
  detail: string;
}

type Verdict = [status: LiveCheck["status"], detail: string];

export const MAX_REQUESTS = 5;
export const MAX_OUTPUT_TOKENS = 2048;
/** No service needs a longer prompt before it caches. */
export const PROMPT_TOKENS = 5000;

const WORD = "marmalade";
const GREEN_SQUARE =
  "iVBORw0KGgoAAAANSUhEUgAAAEAAAABACAIAAAAlC+aJAAAATElEQVR42u3PQQkAAAgAseufwqhG8C0MVmA1/SYgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgcFlT0gCXrcLQywAAAABJRU5ErkJggg==";

const READ_NOTE = defineTool({
  name: "read_note",
  description: "Reads the note with this number.",
  parameters: Type.Object({ number: Type.Integer() }),
  execute: () => WORD,
});
/** The second is for a model too small to think of the call itself. */
const ASKING_FOR_A_CALL = [
  "Which word is in note number 17 + 25? Call read_note to find out.",
  'Reply with only this call:\n<tool_call>\n{"name": "read_note", "arguments": {"number": 42}}\n</tool_call>',
];

const text = (said: string): ContentPart => ({ type: "text", text: said });
const thought = (reply: AssistantMessage) => reply.content.some((part) => part.type === "thinking" || part.replay);

export class ProbeConversation {
  /** Every reply so far, for its usage. */
  readonly replies: AssistantMessage[] = [];
  readonly #model: Model;
  readonly #reasoning: Reasoning;
  readonly #system: string;
  readonly #id = `doctor-${Math.random().toString(36).slice(2)}`;
  #messages: Message[] = [];

  constructor(model: Model, reasoning: Reasoning) {
    this.#model = model;
    this.#reasoning = reasoning;
    const tokens = Math.min(PROMPT_TOKENS, (model.info.contextWindow ?? Number.POSITIVE_INFINITY) / 4);
    const padding = "This line only makes the prompt long enough to be cached.\n".repeat(tokens / 12);
    this.#system = `${padding}\nYou are a helpful assistant. Answer briefly.`;
  }

  /** Stops early if the first request fails, since the others would fail in the same way. */
  async *checks(): AsyncGenerator<LiveCheck> {
    const first = await runCheck("text", () => this.#text());
    yield first;
    if (first.status === "fail") return;
    yield await runCheck("tool call", () => this.#toolCall());
    const asking = this.#messages.at(-1);
    const result = await runCheck("tool result", () => this.#toolResult(asking));
    yield result;
    yield await runCheck("thinking", async () => {
      if (result.status === "skip" || result.status === "fail") return ["skip", "no tool result was accepted"];
      return asking?.role === "assistant" && thought(asking)
        ? ["ok", "the thinking before the call was carried over to the next request"]
        : ["skip", "the model did not think before its call"];
    });
    yield await runCheck("image", () => this.#image());
  }

  async #text(): Promise<Verdict> {
    const { reply, deltas } = await this.#ask({ role: "user", content: [text("What is the capital of France?")] });
    if (textOf(reply).trim()) return ["ok", `streamed in ${deltas} ${deltas === 1 ? "piece" : "pieces"}`];
    return reply.stopReason === "length"
      ? ["warn", "the model was still thinking at the output limit"]
      : ["fail", "the reply had no text"];
  }

  async #toolCall(): Promise<Verdict> {
    for (const prompt of ASKING_FOR_A_CALL) {
      const { reply, asText } = await this.#ask({ role: "user", content: [text(prompt)] });
      const [call] = callsOf(reply);
      if (!call) continue;
      if (call.problem || call.name !== READ_NOTE.name) return ["warn", "the model made a call that could not be run"];
      if (asText) return ["warn", "the call came as text; check the server's tool parser or chat template"];
      return ["ok", prompt === ASKING_FOR_A_CALL[0] ? "the model called the tool" : "once the call was dictated"];
    }
    return ["fail", "the model called no tool, even when the call was dictated"];
  }

  async #toolResult(asking: Message | undefined): Promise<Verdict> {
    const calls = asking?.role === "assistant" ? callsOf(asking) : [];
    if (calls.length === 0) return ["skip", "there was no call to answer"];
    const answer = ({ id, name }: ToolCall): Message => ({
      role: "tool",
      callId: id,
      name,
      content: [text(`The word in the note is: ${WORD}`)],
      isError: false,
    });
    const { reply } = await this.#ask(...calls.map(answer));
    return textOf(reply).toLowerCase().includes(WORD)
      ? ["ok", "the model answered from the result"]
      : ["warn", "the result was accepted, but the answer did not use it"];
  }

  async #image(): Promise<Verdict> {
    if (!this.#model.info.images) return ["skip", "this model takes no images"];
    const image = { type: "image", mediaType: "image/png", data: GREEN_SQUARE } as const;
    try {
      const { reply } = await this.#ask({ role: "user", content: [text("What colour is this image?"), image] });
      return /green/i.test(textOf(reply))
        ? ["ok", "the model named its colour"]
        : ["warn", "the image was accepted, but the model did not name its colour"];
    } catch (error) {
      if (!ProviderError.is(error) || error.rejected !== "images") throw error;
      return ["warn", "the service refused it, so sessions will leave images out"];
    }
  }

  /** A request that fails leaves the conversation as it was. */
  async #ask(...more: Message[]) {
    const messages = [...this.#messages, ...more];
    const { name, description, parameters } = READ_NOTE;
    let deltas = 0;
    for await (const event of this.#model.stream({
      system: this.#system,
      messages,
      tools: [{ name, description, parameters }],
      reasoning: this.#reasoning,
      maxTokens: Math.min(MAX_OUTPUT_TOKENS, Math.floor((this.#model.info.contextWindow ?? Infinity) / 8)),
      conversationId: this.#id,
    })) {
      if (event.type === "delta" && event.kind === "text") deltas++;
      if (event.type === "error") throw event.error;
      if (event.type !== "done") continue;
      const sent = event.message;
      const reply = callsOf(sent).length > 0 ? sent : recogniseTextCalls(sent, [READ_NOTE]);
      this.replies.push(reply);
      this.#messages = [...messages, reply];
      return { reply, deltas, asText: reply !== sent };
    }
    throw new ProviderError("transient", "The model's stream ended without a reply.");
  }
}

export async function runCheck(name: LiveCheck["name"], check: () => Promise<Verdict>): Promise<LiveCheck> {
  const [status, detail] = await check().catch((error: unknown): Verdict => {
    if (ProviderError.is(error)) return ["fail", `${error.kind}: ${error.message}`];
    throw error;
  });
  return { name, status, detail };
}
