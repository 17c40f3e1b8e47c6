import { randomInt } from "node:crypto";
import { type ModelInfo, type ModelRequest, ProviderError, type Reply } from "@pi2/ai";
import type { LlamaGrammarEvaluationState, SequenceEvaluateOptions, Token } from "node-llama-cpp";
import { callsGrammar } from "../chat/call-format.ts";
import { ReplyReader } from "../chat/reply-reader.ts";
import type { Loaded } from "./load.ts";
import type { Tuning } from "./tuning.ts";

/** The engine cannot be interrupted, so it is given a prompt in pieces that take it a few seconds at most. */
const PIECE = { cpu: 128, gpu: 512 };
/** Covers the tokens that open a reply, which a template may write differently once the reply is history. */
const OPENING_TOKENS = 16;

/** Answers requests with a loaded model, one at a time. */
export class Runner {
  readonly #loaded: Loaded;
  readonly #tuning: Tuning;

  constructor(loaded: Loaded, tuning: Tuning) {
    this.#loaded = loaded;
    this.#tuning = tuning;
  }

  get contextWindow(): number {
    return this.#loaded.sequence.contextSize;
  }

  /** Writes into `reply`, and yields after each token. */
  async *answer(request: ModelRequest, info: ModelInfo, reply: Reply): AsyncGenerator<void> {
    const { engine, llama, sequence, template, vocabulary } = this.#loaded;
    const { signal, maxTokens = Number.POSITIVE_INFINITY } = request;
    const prompt = template.render(request, info, this.#tuning.tool_choice === "required");
    const tokens = vocabulary.tokenize(prompt.text);
    // Past this, the engine would make room by dropping the start of the prompt.
    const room = this.contextWindow - tokens.length;
    if (room < 1) throw this.#overflow(tokens.length);

    const reader = new ReplyReader(reply, prompt);
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    let constraint: LlamaGrammarEvaluationState | undefined;
    const constrainCalls = async () => {
      if (constraint || !reader.calling) return;
      const grammar = await llama.createGrammar({ grammar: callsGrammar(prompt.format, prompt.tools) });
      constraint = new engine.LlamaGrammarEvaluationState({ model: sequence.model, grammar });
    };

    const rest = await this.#readPrompt(tokens, reply, signal);
    await constrainCalls();
    const options = { ...this.#sampling(request), grammarEvaluationState: () => constraint };
    let ending: Reply["ending"] = "stop";
    for await (const token of sequence.evaluate(rest, options)) {
      signal?.throwIfAborted();
      reply.usage.output++;
      reader.write(decoder.decode(vocabulary.bytesOf(token), { stream: true }));
      yield;
      if (reply.usage.output >= Math.min(room, maxTokens)) {
        ending = "length";
        break;
      }
      await constrainCalls();
    }
    // A shorter prompt helps only where the prompt, not the reply, took most of the window.
    if (ending === "length" && room < Math.min(maxTokens, tokens.length)) throw this.#overflow(tokens.length);
    reader.end();
    reply.ending = ending;
  }

  dispose(): Promise<void> {
    return this.#loaded.sequence.model.dispose();
  }

  /** Evaluates what the engine does not hold yet, but for the last tokens, which it returns. */
  async #readPrompt(tokens: Token[], { usage }: Reply, signal?: AbortSignal): Promise<Token[]> {
    const { sequence } = this.#loaded;
    await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
    const cacheRead = sequence.nextTokenIndex;
    const piece = sequence.model.gpuLayers > 0 ? PIECE.gpu : PIECE.cpu;
    const end = tokens.length - OPENING_TOKENS;
    for (let at = cacheRead; at < end; at += piece) {
      signal?.throwIfAborted();
      await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, Math.min(at + piece, end)));
    }
    // A recurrent model, such as the default, can go back only to a checkpoint.
    if (sequence.nextTokenIndex > 0) await sequence.takeCheckpoint();
    Object.assign(usage, { cacheRead, input: tokens.length - cacheRead });
    return tokens.slice(sequence.nextTokenIndex);
  }

  /** The defaults are those that Qwen recommends for code. */
  #sampling({ temperature = 0.6 }: ModelRequest): SequenceEvaluateOptions {
    const { top_k: topK = 20, top_p: topP = 0.95, min_p: minP = 0, seed = randomInt(2 ** 31) } = this.#tuning;
    return { temperature, topK, topP, minP, seed };
  }

  #overflow(promptTokens: number): ProviderError {
    return new ProviderError(
      "overflow",
      `A prompt of ${promptTokens} tokens leaves no room for the reply in a window of ${this.contextWindow}.`,
    );
  }
}
