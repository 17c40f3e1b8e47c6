// What pi2 relies on in the pinned release. `npm run test:live` checks these against its source.

export const VLLM_VERSION = "0.36.0";

/** Its wheels are built for CUDA 13. */
export const MIN_DRIVER = 580;

/** The second step of its install, and what that adds. Without them, kernels are compiled at the start or left out. */
export const KERNELS = { command: "download-kernels", packages: ["flashinfer-cubin", "flashinfer-jit-cache"] };

export const METRICS = {
  running: "vllm:num_requests_running",
  waiting: "vllm:num_requests_waiting",
  kvCache: "vllm:kv_cache_usage_perc",
  queries: "vllm:prefix_cache_queries",
  hits: "vllm:prefix_cache_hits",
};

export const KEY_VARIABLE = "VLLM_API_KEY";

export const FIXED_VARIABLES = {
  VLLM_NO_USAGE_STATS: "1",
  // Its workers would otherwise talk to each other on the machine's public address.
  VLLM_HOST_IP: "127.0.0.1",
};

/** Fragments of its log, and the stage that each begins. Before the first, the weights are being downloaded. */
export const STAGES = {
  "Loading safetensors checkpoint shards": "Loading the weights",
  "Model loading took": "Compiling",
  "KV cache size:": "Warming up",
  "Capturing CUDA graphs": "Capturing CUDA graphs",
  "Starting vLLM server on": "Starting the server",
};
