import type { Content, GenerateContentParameters, Part, ThinkingConfig, ThinkingLevel } from "@google/genai/web";
import {
  type AssistantMessage,
  type ContentPart,
  callsOf,
  isJsonObject,
  type Json,
  type Message,
  type ModelInfo,
  type ModelRequest,
  nearestEffort,
  type OptionalField,
  portableHistory,
  type Reasoning,
  sortedTools,
  type TextPart,
  type ThinkingPart,
  type ToolCall,
  type ToolResult,
  textOf,
  traitsOf,
  withoutRootUnion,
} from "@pi2/ai";

export const OPTIONAL_FIELDS: OptionalField[] = [
  { refusal: /temperature/i, paths: ["config.temperature"] },
  {
    refusal: /thinking/i,
    paths: ["config.thinkingConfig.thinkingLevel", "config.thinkingConfig.thinkingBudget"],
    scope: "value",
  },
  { refusal: /thinking/i, paths: ["config.thinkingConfig"] },
];

export function geminiRequest(request: ModelRequest, info: ModelInfo): GenerateContentParameters {
  const { system, maxTokens, temperature, reasoning } = request;
  const { model } = info;
  const generation = generationOf(model);
  const functionDeclarations = sortedTools(request.tools).map(({ name, description, parameters }) => ({
    name,
    description,
    parametersJsonSchema: withoutConst(withoutRootUnion(parameters)),
  }));
  return {
    model,
    contents: contentsOf(portableHistory(request, info, { callId: /^/ }), generation),
    config: {
      systemInstruction: system?.trim() ? system.toWellFormed() : undefined,
      tools: functionDeclarations.length > 0 ? [{ functionDeclarations }] : undefined,
      maxOutputTokens: maxTokens && Math.min(maxTokens, traitsOf(model).maxOutput ?? maxTokens),
      temperature,
      thinkingConfig: generation.thinking(reasoning, model),
      // Else the SDK makes further requests of its own, which no budget would see.
      automaticContinuation: false,
    },
  };
}

/** Gemini ignores `const`, which would leave a union of literals without its values. */
function withoutConst(schema: Json | undefined): Json | undefined {
  if (Array.isArray(schema)) return schema.map((item) => withoutConst(item) ?? null);
  if (!isJsonObject(schema)) return schema;
  return Object.fromEntries(
    Object.entries(schema).map(([key, value]) =>
      // An object here is the schema of a property with that name.
      key === "const" && typeof value !== "object" ? ["enum", [value]] : [key, withoutConst(value)],
    ),
  );
}

/** Google's word for a call that its model did not make. */
const UNSIGNED = "skip_thought_signature_validator";
const NO_GIF = "[A GIF is left out here: this model cannot read that format.]";

/** Takes a portable history, in which the results of a reply follow it in the order of its calls. */
function contentsOf(history: Message[], generation: Generation): Content[] {
  return history.flatMap((message, index): Content[] => {
    if (message.role === "user") return [{ role: "user", parts: message.content.map(withoutGif).map(contentPart) }];
    if (message.role === "tool") return [];
    const calls = callsOf(message);
    const results = history.slice(index + 1, index + 1 + calls.length).filter((next) => next.role === "tool");
    const turns = [
      { role: "model", parts: replyParts(message, generation) },
      ...resultTurns(calls, results, generation),
    ];
    return turns.filter(({ parts }) => parts.length > 0);
  });
}

function replyParts(reply: AssistantMessage, { signsCalls }: Generation): Part[] {
  const [firstCall] = callsOf(reply);
  return reply.content.flatMap((part) => {
    if (part.type !== "tool_call") return proseParts(part);
    const { id, signature = signsCalls && part === firstCall ? UNSIGNED : undefined } = replayOf(part);
    return { functionCall: { id, name: part.name, args: part.input }, thoughtSignature: signature };
  });
}

/** A signature goes back on the very piece that carried it, even an empty one. Unsigned thinking is only a summary. */
function proseParts(part: TextPart | ThinkingPart): Part[] {
  const { signature, from, to } = replayOf(part);
  const unsigned = (text: string) => (part.type === "text" && text ? [{ text }] : []);
  if (!signature) return unsigned(part.text);
  return [
    ...unsigned(part.text.slice(0, from)),
    { text: part.text.slice(from, to), thought: part.type === "thinking" || undefined, thoughtSignature: signature },
    ...unsigned(part.text.slice(to)),
  ];
}

/** One turn holds all the results and nothing else, so for older models their images follow in another. */
function resultTurns(calls: ToolCall[], results: ToolResult[], { signsCalls: takesImages }: Generation) {
  const later: Part[] = [];
  const parts = results.map((result, index): Part => {
    const content = result.content.map(withoutGif);
    const images = content.filter((part) => part.type === "image").map(contentPart);
    if (!takesImages) later.push(...images);
    return {
      functionResponse: {
        id: replayOf(calls[index]).id,
        name: result.name,
        response: { [result.isError ? "error" : "output"]: textOf({ content }) },
        parts: takesImages && images.length > 0 ? images : undefined,
      },
    };
  });
  return [parts, later].map((parts) => ({ role: "user", parts }));
}

function replayOf(part?: Pick<ToolCall, "replay">): { id?: string; signature?: string; from?: number; to?: number } {
  return part?.replay ?? {};
}

function withoutGif(part: ContentPart): ContentPart {
  return part.type === "image" && part.mediaType === "image/gif" ? { type: "text", text: NO_GIF } : part;
}

function contentPart(part: ContentPart): Part {
  return part.type === "text" ? { text: part.text } : { inlineData: { mimeType: part.mediaType, data: part.data } };
}

/** What a generation of models takes. */
export interface Generation {
  /** Calls need thought signatures, and a result may hold images. */
  signsCalls: boolean;
  thinking(wanted: Reasoning | undefined, model: string): ThinkingConfig | undefined;
}

const BUDGETS = { off: 0, minimal: 512, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576, max: 24_576 };
const LEAST_PRO_BUDGET = 128;

const WITHOUT_THINKING: Generation = { signsCalls: false, thinking: () => undefined };

const WITH_BUDGET: Generation = {
  signsCalls: false,
  thinking(wanted, model) {
    const thinkingBudget = wanted && (BUDGETS[wanted] || (model.includes("-pro") ? LEAST_PRO_BUDGET : 0));
    return { includeThoughts: thinkingBudget !== 0, thinkingBudget };
  },
};

/** These cannot stop thinking, so `off` is their lowest level. */
const WITH_LEVELS: Generation = {
  signsCalls: true,
  thinking(wanted, model) {
    const level = nearestEffort(wanted, traitsOf(model).efforts ?? ["low", "high"]);
    return { includeThoughts: true, thinkingLevel: level?.toUpperCase() as ThinkingLevel | undefined };
  },
};

function generationOf(model: string): Generation {
  if (/gemini-2\.5/.test(model)) return WITH_BUDGET;
  return /gemini-(?![12]\b)/.test(model) ? WITH_LEVELS : WITHOUT_THINKING;
}
