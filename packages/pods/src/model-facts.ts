import { download, type HttpGet } from "./download.ts";
import { messageOf, PodError } from "./error.ts";
import type { Machine } from "./remote/machine.ts";
import { READ_MODEL } from "./remote/scripts.ts";
import { parseJson } from "./text.ts";
import { GATED } from "./vllm/failures.ts";

/** What a model's files say of it, before its weights are fetched. Sizes are in bytes. */
export interface ModelFacts {
  architecture?: string;
  /** On disk. */
  download?: number;
  /** In the GPUs. */
  weights?: number;
  attentionHeads?: number;
  kvPerToken?: number;
  maxContext?: number;
  images: boolean;
  /** Its repository has Python code, which vLLM runs only with `--trust-remote-code`. */
  hasCode: boolean;
}

interface Config {
  architectures?: string[];
  auto_map?: object;
  text_config?: Config;
  vision_config?: object;
  quantization_config?: object;
  dtype?: string;
  torch_dtype?: string;
  hidden_size?: number;
  head_dim?: number;
  num_attention_heads?: number;
  num_key_value_heads?: number;
  num_hidden_layers?: number;
  layer_types?: string[];
  kv_lora_rank?: number;
  qk_rope_head_dim?: number;
  max_position_embeddings?: number;
}

interface File {
  rfilename: string;
  size?: number;
}

export interface Hub {
  endpoint: string;
  token?: string;
  get: HttpGet;
}

const HUB_TIMEOUT_MS = 20_000;

/** Rejects with the kind `unreachable` where the hub gave no answer about the model. */
export async function factsFromHub(hub: Hub, model: string, revision = "main", signal?: AbortSignal) {
  async function fetch(path: string) {
    const timeout = AbortSignal.timeout(HUB_TIMEOUT_MS);
    const either = signal ? AbortSignal.any([signal, timeout]) : timeout;
    const address = `${hub.endpoint.replace(/\/+$/, "")}/${path}`;
    if (!URL.canParse(address))
      throw new PodError("usage", "HF_ENDPOINT must be a URL such as https://huggingface.co.");
    const answer = await download(hub.get, new URL(address), either, hub.token).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw new PodError(
        "unreachable",
        `${hub.endpoint} gave no answer (${timeout.aborted ? "timed out" : messageOf(error)})`,
      );
    });
    const json = <Value>() => (answer.status === 200 ? parseJson<Value>(answer.body.toString()) : undefined);
    return { ...answer, json };
  }
  const at = encodeURIComponent(revision);
  const [config, listing] = await Promise.all([
    fetch(`${model}/resolve/${at}/config.json`),
    fetch(`api/models/${model}${revision === "main" ? "" : `/revision/${at}`}?blobs=true`),
  ]);
  const { gated, siblings } = listing.json<{ gated?: unknown; siblings?: File[] }>() ?? {};
  const files = Array.isArray(siblings) ? siblings : [];
  const isRefused = [401, 403].includes(config.status);

  if (isRefused && (gated || config.headers["x-error-code"] === "GatedRepo"))
    throw new PodError("failed", `Cannot get ${model}${hub.token ? " with your token" : ""}. ${GATED}`);
  if (isRefused || (config.status === 404 && listing.status !== 200))
    throw new PodError(
      "failed",
      `${hub.endpoint} has no model ${model}, or it is private. Check the name, and ${hub.token ? "that HF_TOKEN is valid and can read it" : "for a private model set HF_TOKEN"}.`,
    );
  if (![200, 404].includes(config.status))
    throw new PodError("unreachable", `${hub.endpoint} answered with status ${config.status}`);

  // The index comes second, since some state the size that the weights had before they were quantised.
  const size =
    weightsAmong(files, model) ??
    (await fetch(`${model}/resolve/${at}/model.safetensors.index.json`)).json<{ metadata?: { total_size?: number } }>()
      ?.metadata?.total_size;
  return factsOf(config.json<Config>() ?? {}, size, files);
}

export async function factsFromFolder(machine: Machine, model: string, signal?: AbortSignal): Promise<ModelFacts> {
  const reply = await machine.run(READ_MODEL, { values: { model }, signal });
  const files = reply
    .all("file")
    .map((line) => ({ size: Number.parseInt(line, 10), rfilename: line.replace(/^\d+ /, "") }));
  const config = parseJson<Config>(reply.all("config").join("\n")) ?? {};
  return { ...factsOf(config, weightsAmong(files, model), files), download: 0 };
}

/** A repository may hold the same weights in several forms, of which vLLM loads one. */
function weightsAmong(files: File[], model: string): number | undefined {
  const forms = [/^(?!consolidated)[^/]*\.safetensors$/, /^[^/]*\.safetensors$/, /^pytorch_model[^/]*\.bin$/];
  const matching = (form: RegExp) => files.filter(({ rfilename }) => form.test(rfilename));
  const found = forms.map(matching).find((some) => some.length > 0);
  if (!found && matching(/\.gguf$/).length > 0)
    throw new PodError("failed", `${model} has only GGUF files, which are for llama.cpp. Choose a safetensors build.`);
  return found?.reduce((sum, { size = 0 }) => sum + size, 0) || undefined;
}

function factsOf(config: Config, size: number | undefined, files: File[]): ModelFacts {
  const text = { ...config, ...config.text_config };
  const heads = positive(text.num_attention_heads);
  const layers = Array.isArray(text.layer_types)
    ? text.layer_types.filter((type) => type === "full_attention").length
    : Number(text.num_hidden_layers);
  const headSize = text.head_dim ?? Number(text.hidden_size) / Number(heads);
  const valuesPerLayer = text.kv_lora_rank
    ? text.kv_lora_rank + (text.qk_rope_head_dim ?? 0)
    : 2 * Number(text.num_key_value_heads ?? heads) * headSize;
  // vLLM loads single precision as half.
  const isHalved = (text.dtype ?? text.torch_dtype) === "float32" && !text.quantization_config;
  return {
    architecture: config.architectures?.[0],
    download: positive(size),
    weights: positive(Number(size) / (isHalved ? 2 : 1)),
    attentionHeads: heads,
    kvPerToken: positive(layers * valuesPerLayer * 2),
    maxContext: positive(text.max_position_embeddings),
    images: config.vision_config !== undefined,
    hasCode: Boolean(config.auto_map) || files.some(({ rfilename }) => /^tokenization_\w+\.py$/.test(rfilename)),
  };
}

const positive = (value: unknown) => (typeof value === "number" && value > 0 && value < 2 ** 53 ? value : undefined);
