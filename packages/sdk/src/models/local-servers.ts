import { messageOf } from "@pi2/agent-core/internal";
import { ProviderError, type ServedModel } from "@pi2/ai";
import type { Setup } from "../setup/setup.ts";
import { connect } from "./connect.ts";
import { createHost } from "./host.ts";

/** For each local server: how to start it, and how to give it a larger window. */
export const LOCAL_SERVERS: Record<string, { start: string; enlarge: string }> = {
  lmstudio: { start: "lms server start", enlarge: "load the model with a larger Context Length" },
  ollama: { start: "ollama serve", enlarge: "start it with OLLAMA_CONTEXT_LENGTH=32768" },
  llamacpp: { start: "llama-server --jinja -m MODEL.gguf", enlarge: "start it with -c 32768" },
  vllm: {
    start: "vllm serve MODEL --enable-auto-tool-choice --tool-call-parser PARSER",
    enlarge: "start it with --max-model-len 32768",
  },
};

export interface ServerProbe {
  name: string;
  baseUrl?: string;
  /** Absent if it did not give a list. */
  models?: ServedModel[];
  /** Why not, where something answered or the config is wrong. */
  problem?: string;
}

const PROBE_MS = 2000;

/** Asks a server what it has. It was not chosen, so it gets no key that was meant for another. */
export async function probeServer(name: string, setup: Setup): Promise<ServerProbe> {
  let baseUrl: string | undefined;
  try {
    const model = connect({ provider: name, substitute: true }, setup, createHost(setup));
    baseUrl = model.baseUrl?.replace(/\?.*/, "");
    return { name, baseUrl, models: await model.list?.(AbortSignal.timeout(PROBE_MS)) };
  } catch (error) {
    return { name, baseUrl, problem: ProviderError.is(error) && error.unreachable ? undefined : messageOf(error) };
  }
}
