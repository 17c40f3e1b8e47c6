// Hugging Face's two routes that pi2 reads, on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export const HUB_TOKEN = "hf_madeUpForTheTestsOfPods0123456789ab";
export const CODER = "Qwen/Qwen3-Coder-30B-A3B-Instruct";

interface Repository {
  config?: object;
  files?: Record<string, number>;
  index?: number;
  gated?: boolean;
}

const qwen = (architecture: string, more = {}) => ({
  architectures: [architecture],
  num_attention_heads: 32,
  num_key_value_heads: 4,
  num_hidden_layers: 48,
  head_dim: 128,
  max_position_embeddings: 262_144,
  ...more,
});
const weights = (gb: number) => ({ "model-1.safetensors": gb * 5e8, "model-2.safetensors": gb * 5e8 });

const REPOSITORIES: Record<string, Repository> = {
  [CODER]: { config: qwen("Qwen3MoeForCausalLM"), files: weights(61) },
  "acme/small": { config: qwen("Qwen3ForCausalLM"), files: weights(8) },
  "acme/wide": { config: qwen("Glm4MoeForCausalLM"), files: weights(110) },
  "acme/huge": { config: qwen("Qwen3ForCausalLM"), index: 400e9 },
  "acme/gated": { config: qwen("LlamaForCausalLM"), files: weights(16), gated: true },
  "acme/custom": { config: qwen("Qwen3ForCausalLM", { auto_map: { AutoConfig: "a.B" } }), files: weights(8) },
  "acme/novel": { config: qwen("NovelForCausalLM"), files: weights(8) },
  "acme/gguf": { files: { "q4.gguf": 1e9 } },
  "acme/twice": {
    config: { architectures: ["Mistral3ForConditionalGeneration"], vision_config: {}, text_config: qwen("") },
    files: { ...weights(48), "consolidated.safetensors": 48e9, "original/model.safetensors": 48e9 },
    index: 96e9,
  },
};

export async function startHub() {
  const server = createServer(({ url = "", headers }, response) => {
    const [, listed, id = "", file] =
      /^\/(?:cache\/)?(api\/models\/)?([^/]+\/[^/?]+)(?:\/resolve\/main\/(.*))?/.exec(url) ?? [];
    const { config, files = {}, index, gated } = REPOSITORIES[id] ?? {};
    const json = (value: unknown) => response.writeHead(value ? 200 : 404).end(JSON.stringify(value));
    // It does not say whether a repository is missing or private.
    if (!REPOSITORIES[id]) return response.writeHead(401).end();
    if (listed)
      return json({
        gated: gated && "manual",
        siblings: Object.entries(files).map(([rfilename, size]) => ({ rfilename, size })),
      });
    if (gated && headers.authorization !== `Bearer ${HUB_TOKEN}`)
      return response.writeHead(401, { "x-error-code": "GatedRepo" }).end();
    if (!url.startsWith("/cache")) return response.writeHead(307, { location: `/cache${url}` }).end();
    return json(file === "config.json" ? config : index && { metadata: { total_size: index } });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
