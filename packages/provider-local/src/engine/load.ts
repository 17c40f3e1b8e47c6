import { availableParallelism } from "node:os";
import { setTimeout } from "node:timers/promises";
import { ProviderError } from "@pi2/ai";
import type * as NodeLlamaCpp from "node-llama-cpp";
import { ChatTemplate } from "../chat/template.ts";
import { USE_A_SERVER } from "./packages.ts";
import type { Tuning } from "./tuning.ts";
import { Vocabulary } from "./vocabulary.ts";

export type Engine = typeof NodeLlamaCpp;

export interface Loaded {
  engine: Engine;
  llama: NodeLlamaCpp.Llama;
  sequence: NodeLlamaCpp.LlamaContextSequence;
  vocabulary: Vocabulary;
  template: ChatTemplate;
}

interface LoadOptions {
  tuning: Tuning;
  contextWindow?: number;
  signal: AbortSignal;
}

/** Enough for an agent's work. What a model was trained for can take more memory than its weights. */
const DEFAULT_WINDOW = 32_768;
const SMALLEST_WINDOW = 8192;
/** Each is tens of megabytes. Only models that cannot rewind token by token take any. */
const MAX_CHECKPOINTS = 16;
/** The log comes from another thread, and can arrive after the failure that it explains. */
const LOG_DELAY_MS = 50;

/**
 * The native backend is one for the whole process, whatever we do: started a second time, it loses its logger and
 * prints to stdout. So it is started once and never stopped. It holds no weights and no conversation.
 */
const backends = new WeakMap<Engine["getLlama"], Promise<NodeLlamaCpp.Llama>>();

export async function startEngine(engine: Engine): Promise<NodeLlamaCpp.Llama> {
  const { getLlama, LlamaLogLevel, NoBinaryFoundError } = engine;
  const backend =
    backends.get(getLlama) ??
    getLlama({
      gpu: "auto",
      build: "never",
      skipDownload: true,
      maxThreads: 0,
      progressLogs: false,
      debug: false,
      logLevel: LlamaLogLevel.error,
      logger: () => {},
    });
  backends.set(getLlama, backend);
  return backend.catch((error: Error) => {
    backends.delete(getLlama);
    const reason = error instanceof NoBinaryFoundError ? "none of its prebuilt binaries loads" : error.message;
    throw new ProviderError("other", `The local engine cannot run on this machine: ${reason}. ${USE_A_SERVER}`);
  });
}

export async function load(engine: Engine, modelPath: string, options: LoadOptions): Promise<Loaded> {
  const llama = await startEngine(engine);
  // The engine's exceptions say only that loading failed; the first error in its log says why.
  let logged: string | undefined;
  llama.logger = (_level, message) => {
    logged ||= message.trim();
  };
  let model: NodeLlamaCpp.LlamaModel | undefined;
  try {
    const gpuLayers = options.tuning.gpu === false ? 0 : "auto";
    model = await llama.loadModel({ modelPath, gpuLayers, loadSignal: options.signal });
    const source = model.fileInfo.metadata.tokenizer.chat_template;
    if (!source) throw new ProviderError("other", `${modelPath} has no chat template. Choose an instruct model.`);
    const vocabulary = new Vocabulary(model);
    const template = new ChatTemplate(source, vocabulary);
    return { engine, llama, vocabulary, template, sequence: await newSequence(llama, model, options) };
  } catch (error) {
    await model?.dispose();
    if (ProviderError.is(error)) throw error;
    await setTimeout(LOG_DELAY_MS);
    const cause = (logged ?? (error as Error).message).replace(/\.$/, "");
    const advice =
      error instanceof engine.InsufficientMemoryError
        ? "Choose a smaller model or context window."
        : "The file may be incomplete, or of a kind that is newer than the engine.";
    throw new ProviderError("other", `Cannot load ${modelPath}: ${cause}. ${advice}`);
  }
}

async function newSequence(llama: NodeLlamaCpp.Llama, model: NodeLlamaCpp.LlamaModel, options: LoadOptions) {
  const { contextWindow, tuning, signal } = options;
  const max = Math.min(contextWindow ?? DEFAULT_WINDOW, model.trainContextSize);
  const context = await model.createContext({
    contextSize: contextWindow ? max : { min: Math.min(SMALLEST_WINDOW, max), max },
    // Threads that outnumber the cores spend their time waiting for each other.
    threads: tuning.threads || Math.min(llama.cpuMathCores, availableParallelism()),
    createSignal: signal,
  });
  return context.getSequence({ checkpoints: { max: MAX_CHECKPOINTS } });
}
