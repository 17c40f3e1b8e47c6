import type { ServerResponse } from "node:http";
import { isObject, type Json, object, string } from "./json.ts";
import { sendAnswer, sendFailure, sendRaw } from "./playback.ts";
import { promptCache } from "./prompt-cache.ts";
import { firstBroken } from "./rule.ts";
import type { ReceivedRequest, ScriptedFailure, ScriptedReply, ScriptedUsage, Step } from "./script.ts";
import { refusals, type Service } from "./services.ts";
import { Signer } from "./signer.ts";
import type { Answer, Exchange } from "./wire.ts";
import { WIRES } from "./wires.ts";

export interface ModelSettings {
  service: Service;
  model: string;
  apiKey?: string;
  contextWindow?: number;
  strict: boolean;
  cache: boolean;
}

/** Judges each request as the service would, and answers those that pass with the next step. */
export class ScriptedModel {
  readonly script: Step[] = [];
  readonly #settings: ModelSettings;
  readonly #signer = new Signer();
  readonly #cache = promptCache();
  readonly #reasoningOf = new Map<string, string>();

  constructor(settings: ModelSettings) {
    this.#settings = settings;
  }

  async answer(request: ReceivedRequest, response: ServerResponse): Promise<void> {
    const { service, model, cache, contextWindow = Infinity } = this.#settings;
    const { path, body, headers } = request;
    const wire = WIRES[request.wire];
    const exchange: Exchange = {
      path,
      body,
      headers,
      service,
      model: request.model,
      listedModel: model,
      signer: this.#signer,
      reasoningOf: this.#reasoningOf,
    };
    const tokens = promptTokens(body, request.bytes);
    const refusal = this.#refuse(request, exchange, tokens);
    let step = refusal ? { error: refusal } : (this.script.shift() ?? { error: this.#exhausted(request) });
    while (typeof step === "function") step = await step(request);
    if (typeof step === "string") step = { text: step };

    request.status = "error" in step ? step.error.status : 200;
    if ("error" in step) return sendFailure(response, wire.failure?.(step.error) ?? step.error);
    if ("raw" in step) return sendRaw(response, step);
    // Only a service that shortens prompts gets this far with too many tokens. It keeps about half a window.
    const kept = tokens > contextWindow ? Math.floor(contextWindow / 2) : tokens;
    const answer = toAnswer(step, cache ? this.#cache(wire, exchange, kept) : { input: kept });
    request.usage = answer.usage;
    return sendAnswer(response, wire, answer, exchange, request.times);
  }

  #refuse(request: ReceivedRequest, exchange: Exchange, tokens: number): ScriptedFailure | undefined {
    const { service, apiKey, strict, contextWindow = Infinity } = this.#settings;
    const wire = WIRES[request.wire];
    const { auth, errorBody, overflow, countsOutput } = refusals(service, wire.name);
    if (apiKey !== undefined && !wire.keys(exchange).includes(apiKey)) return auth;

    const broken = strict && firstBroken(wire.rules, exchange);
    if (broken) {
      request.rule = broken.name;
      request.rejection = broken.message;
      return { status: broken.status, body: errorBody(broken.status, broken.message, broken.code) };
    }

    const needed = tokens + (countsOutput ? requestedOutput(request.body) : 0);
    return overflow && needed > contextWindow ? { status: 400, body: overflow(needed, contextWindow) } : undefined;
  }

  #exhausted({ wire }: ReceivedRequest): ScriptedFailure {
    const { errorBody } = refusals(this.#settings.service, wire);
    const body = errorBody(400, "The test server's script has no step left for this request.");
    return { status: 400, body, headers: { "x-should-retry": "false" } };
  }
}

// Services count an image by its area, not by its bytes.
const IMAGE_TOKENS = 1000;

function promptTokens(body: Json, bytes: number): number {
  const images = inlineImages(body);
  const textBytes = images.reduce((rest, image) => rest - image.length, bytes);
  return Math.ceil(textBytes / BYTES_PER_TOKEN) + images.length * IMAGE_TOKENS;
}

const requestedOutput = (body: Json): number =>
  Number(body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? 0);

function inlineImages(value: unknown): string[] {
  if (typeof value === "string") return value.startsWith("data:image/") ? [value] : [];
  if (Array.isArray(value)) return value.flatMap(inlineImages);
  if (!isObject(value)) return [];
  if (value.inlineData) return [string(object(value.inlineData).data)];
  if (typeof value.bytes === "string") return [value.bytes];
  return value.type === "base64" ? [string(value.data)] : Object.values(value).flatMap(inlineImages);
}

const BYTES_PER_TOKEN = 4;

function toAnswer(reply: ScriptedReply, prompt: Omit<ScriptedUsage, "output">): Answer {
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
