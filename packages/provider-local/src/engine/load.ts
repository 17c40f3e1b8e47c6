import { availableParallelism } from "node:os";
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

/** Starts the engine, and only then calls for the path of the `weights`, which may mean a long download. */
export async function load(engine: Engine, weights: () => Promise<string>, options: LoadOptions): Promise<Loaded> {
  // The engine's exceptions say only that loading failed; the first error in its log says why.
  let cause: string | undefined;
  const llama = await start(engine, options.tuning, (message) => {
    cause ||= message.trim();
  });
  try {
    const path = await weights();
    cause = undefined;
    const parts = await loadModel(llama, path, options).catch((error: Error) => {
      if (ProviderError.is(error)) throw error;
      const advice =
        error instanceof engine.InsufficientMemoryError
          ? "Choose a smaller model or context window."
          : "The file may be incomplete, or of a kind that is newer than the engine.";
      throw new ProviderError(
        "other",
        `Cannot load ${path}: ${(cause ?? error.message).replace(/\.$/, "")}. ${advice}`,
      );
    });
    return { engine, llama, ...parts };
  } catch (error) {
    await llama.dispose();
    throw error;
  }
}

async function start(engine: Engine, { gpu = true, threads }: Tuning, onError: (message: string) => void) {
  const llama = await engine
    .getLlama({
      gpu: gpu && "auto",
      build: "never",
      skipDownload: true,
      progressLogs: false,
      debug: false,
      logLevel: engine.LlamaLogLevel.error,
      logger: (_level, message) => onError(message),
    })
    .catch((error: Error) => {
      const reason = error instanceof engine.NoBinaryFoundError ? "none of its prebuilt binaries loads" : error.message;
      throw new ProviderError("other", `The local engine cannot run on this machine: ${reason}. ${USE_A_SERVER}`);
    });
  // Its own default is at least four, and threads that outnumber the cores spend their time waiting for each other.
  llama.maxThreads = threads || Math.min(llama.cpuMathCores, availableParallelism());
  return llama;
}

async function loadModel(llama: NodeLlamaCpp.Llama, modelPath: string, { contextWindow, signal }: LoadOptions) {
  const model = await llama.loadModel({ modelPath, loadSignal: signal });
  const vocabulary = new Vocabulary(model);
  const source = model.fileInfo.metadata.tokenizer.chat_template;
  if (!source) {
    throw new ProviderError("other", `${modelPath} has no chat template. Choose a chat or instruct model.`);
  }
  const template = new ChatTemplate(source, vocabulary);
  const max = Math.min(contextWindow ?? DEFAULT_WINDOW, model.trainContextSize);
  const contextSize = contextWindow ? max : { min: Math.min(SMALLEST_WINDOW, max), max };
  const context = await model.createContext({ contextSize, threads: llama.maxThreads, createSignal: signal });
  return { vocabulary, template, sequence: context.getSequence({ checkpoints: { max: MAX_CHECKPOINTS } }) };
}
