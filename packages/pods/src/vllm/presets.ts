// Parsers, flags and memory follow vLLM's recipes (github.com/vllm-project/recipes), where they cover the model.

export const PRESETS_AS_OF = "2026-08-21";

/** Models that write tool calls and reasoning alike. */
export interface Family {
  name: string;
  toolParser: string;
  reasoningParser?: string;
  flags?: string[];
}

export interface Preset {
  model: string;
  family: Family;
  /** The weights and a fifth more, over all GPUs. */
  memoryGb: number;
}

interface FamilyRule extends Family {
  /** Matches the first of the `architectures` in config.json. */
  architecture: RegExp;
  /** Tells apart families that share an architecture. */
  id?: RegExp;
  /** Memory in GB, by model. */
  presets?: Record<string, number>;
}

/** The first that matches counts. */
export const FAMILIES: readonly FamilyRule[] = [
  {
    name: "Qwen3-Coder",
    architecture: /^Qwen3(Moe|Next)?For/,
    id: /coder/i,
    toolParser: "qwen3_coder",
    presets: {
      "Qwen/Qwen3-Coder-30B-A3B-Instruct": 73,
      "Qwen/Qwen3-Coder-30B-A3B-Instruct-FP8": 37,
      "Qwen/Qwen3-Coder-480B-A35B-Instruct-FP8": 576,
    },
  },
  // These do not think, and a reasoning parser could take their answers for thinking.
  { name: "Qwen3-Instruct", architecture: /^Qwen3(VL)?(Moe|Next)?For/, id: /instruct/i, toolParser: "hermes" },
  {
    name: "Qwen3",
    architecture: /^Qwen3(VL)?(Moe|Next)?For/,
    toolParser: "hermes",
    reasoningParser: "qwen3",
    presets: { "Qwen/Qwen3-32B": 77, "Qwen/Qwen3-32B-FP8": 39 },
  },
  {
    name: "Qwen3.5",
    architecture: /^Qwen3_5/,
    toolParser: "qwen3_coder",
    reasoningParser: "qwen3",
    presets: {
      "Qwen/Qwen3.5-9B": 22,
      "Qwen/Qwen3.6-35B-A3B-FP8": 42,
      "Qwen/Qwen3.8-27B": 67,
      "Qwen/Qwen3.8-27B-FP8": 38,
    },
  },
  { name: "Qwen2.5", architecture: /^Qwen2/, toolParser: "hermes", presets: { "Qwen/Qwen2.5-Coder-32B-Instruct": 78 } },
  {
    name: "gpt-oss",
    architecture: /^GptOss/,
    toolParser: "openai",
    presets: { "openai/gpt-oss-20b": 16, "openai/gpt-oss-120b": 96 },
  },
  {
    name: "GLM-4.5",
    architecture: /^Glm4Moe/,
    id: /4\.[56]/,
    toolParser: "glm45",
    reasoningParser: "glm45",
    presets: { "zai-org/GLM-4.5-Air-FP8": 127, "zai-org/GLM-4.5-FP8": 430 },
  },
  {
    name: "GLM-4.7",
    architecture: /^Glm4Moe/,
    toolParser: "glm47",
    reasoningParser: "glm45",
    presets: { "zai-org/GLM-4.7-FP8": 430 },
  },
  {
    name: "GLM-5",
    architecture: /^GlmMoeDsa/,
    toolParser: "glm47",
    reasoningParser: "glm45",
    flags: ["--kv-cache-dtype", "fp8_e4m3"],
    presets: { "zai-org/GLM-5.2-FP8": 893 },
  },
  {
    name: "Kimi-K2",
    architecture: /^DeepseekV3/,
    id: /kimi.*instruct/i,
    toolParser: "kimi_k2",
    presets: { "moonshotai/Kimi-K2-Instruct": 1200 },
  },
  {
    name: "Kimi-K2.5",
    architecture: /^(KimiK25|DeepseekV3)/,
    id: /kimi/i,
    toolParser: "kimi_k2",
    reasoningParser: "kimi_k2",
    presets: { "moonshotai/Kimi-K2.6": 714 },
  },
  {
    name: "Kimi-K3",
    architecture: /^KimiK3/,
    toolParser: "kimi_k3",
    reasoningParser: "kimi_k3",
    presets: { "moonshotai/Kimi-K3": 1680 },
  },
  {
    name: "DeepSeek-V4",
    architecture: /^DeepseekV4For/,
    toolParser: "deepseek_v4",
    reasoningParser: "deepseek_v4",
    flags: ["--tokenizer-mode", "deepseek_v4", "--kv-cache-dtype", "fp8", "--block-size", "256"],
    presets: { "deepseek-ai/DeepSeek-V4-Flash": 170 },
  },
  {
    name: "MiniMax-M2",
    architecture: /^MiniMaxM2/,
    toolParser: "minimax_m2",
    reasoningParser: "minimax_m2",
    presets: { "MiniMaxAI/MiniMax-M2.7": 276 },
  },
  {
    name: "Gemma 4",
    architecture: /^Gemma4/,
    toolParser: "gemma4",
    reasoningParser: "gemma4",
    presets: { "google/gemma-4-31B-it": 75, "RedHatAI/gemma-4-31B-it-FP8-dynamic": 38 },
  },
  {
    name: "Mistral Small 4",
    architecture: /^Mistral/,
    id: /small-4|magistral/i,
    toolParser: "mistral",
    reasoningParser: "mistral",
    presets: { "mistralai/Mistral-Small-4-119B-2603": 143 },
  },
  { name: "Mistral", architecture: /^M(istral|inistral|ixtral)/, toolParser: "mistral" },
  { name: "Llama 4", architecture: /^Llama4/, toolParser: "llama4_pythonic" },
  { name: "Hermes", architecture: /^LlamaFor/, id: /hermes/i, toolParser: "hermes" },
  { name: "Llama 3", architecture: /^LlamaFor/, toolParser: "llama3_json" },
  { name: "SmolLM3", architecture: /^SmolLM3/, toolParser: "hermes" },
];

const familyIn = ({ name, toolParser, reasoningParser, flags }: FamilyRule): Family => ({
  name,
  toolParser,
  reasoningParser,
  flags,
});

export const PRESETS: readonly Preset[] = FAMILIES.flatMap((rule) =>
  Object.entries(rule.presets ?? {}).map(([model, memoryGb]) => ({ model, family: familyIn(rule), memoryGb })),
);

export const presetOf = (given: string) =>
  PRESETS.find(({ model }) =>
    [model, model.replace(/.*\//, "")].some((name) => name.toLowerCase() === given.toLowerCase()),
  );

export const weightsOf = ({ memoryGb }: Preset) => (memoryGb * 1e9) / 1.2;

export function familyOf(model: string, architecture = ""): Family | undefined {
  const rule = FAMILIES.find((one) => one.architecture.test(architecture) && (one.id?.test(model) ?? true));
  return presetOf(model)?.family ?? (rule && familyIn(rule));
}
