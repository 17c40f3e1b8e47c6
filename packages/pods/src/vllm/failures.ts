import { lastLines } from "../text.ts";

interface KnownFailure {
  /** Fragments of vLLM's own messages. */
  own?: string[];
  /** Those of PyTorch, Triton, the hub's client or the system. */
  other?: string[];
  /** The cause, then the remedy. */
  advice: string;
}

export const GATED =
  "The model is gated. Accept its terms on its Hugging Face page, then set HF_TOKEN to a token of that account, or run: pi2 --set-key huggingface";
export const DISK_FULL = "The disk is full. Make room, or give a larger folder with --models-dir of pi2 pods add.";
const MORE_MEMORY = "Give it more with --gpus or --memory, or choose a quantised or smaller model.";

/** The first that matches counts, so causes come before their consequences. */
export const FAILURES: readonly KnownFailure[] = [
  { other: ["GatedRepoError", "Cannot access gated repo"], advice: GATED },
  {
    other: ["Error while creating shared memory segment"],
    advice: "/dev/shm is too small for several GPUs. Start the container with --ipc=host or a larger --shm-size.",
  },
  { other: ["No space left on device", "Disk quota exceeded"], advice: DISK_FULL },
  {
    other: ["driver on your system is too old", "CUDA driver version is insufficient"],
    advice: "The NVIDIA driver is too old for this vLLM. Update it, or add the pod again with an older --vllm VERSION.",
  },
  {
    own: ["Failed to infer device type"],
    other: ["No CUDA GPUs are available"],
    advice: "vLLM sees no GPU. Check the driver with: pi2 pods exec nvidia-smi",
  },
  {
    own: ["less than desired GPU memory utilization"],
    advice: "Another process holds the GPU's memory. End it, or ask for a smaller share with --memory.",
  },
  {
    own: ["estimated maximum model length is", "To serve at least one request with the model's max seq len"],
    advice: "That context does not fit in the GPU's memory. Leave out --context to get the largest that does.",
  },
  { own: ["than the derived max_model_len"], advice: "That context is longer than the model's. Leave out --context." },
  {
    own: ["No available memory for the cache blocks", "Cannot auto-fit max_model_len"],
    other: ["CUDA out of memory"],
    advice: `The model does not fit in the GPU's memory. ${MORE_MEMORY}`,
  },
  {
    own: ["divisible by tensor parallel size", "World size (", "weight quantization block_"],
    advice: "The model cannot be split over that many GPUs. Choose another number with --gpus, such as 1, 2, 4 or 8.",
  },
  {
    own: ["`trust_remote_code=True`"],
    other: ["contains custom code which must be executed"],
    advice: "The model needs code from its repository to run. If you trust it, add: -- --trust-remote-code",
  },
  {
    own: ["are not supported for now"],
    other: ["does not recognize this architecture"],
    advice: "This vLLM does not know the model. Add the pod again with a newer --vllm VERSION, or --vllm nightly.",
  },
  {
    own: ["invalid tool call parser"],
    advice:
      "This vLLM lacks that tool parser. Name another with -- --tool-call-parser NAME, or add the pod again with a newer --vllm.",
  },
  {
    own: ["is not supported for the current GPU"],
    advice: "This GPU is too old for the model's quantisation. Choose another build of the model.",
  },
  { own: ["Bfloat16 is only supported"], advice: "This GPU has no bfloat16. Add: -- --dtype half" },
  {
    other: ["Failed to find C compiler"],
    advice: "vLLM needs a C compiler. Install one on the pod, as with: apt-get install gcc",
  },
  {
    other: ["Could not find nvcc", "Ninja build failed"],
    advice:
      "This model's kernels must be compiled, with CUDA 13's toolkit. Install that on the pod, or rent an image that has it.",
  },
  {
    other: ["Address already in use"],
    advice: "Another program took a port of its workers. Start it again, on another.",
  },
  {
    own: ["Invalid repository ID or local directory"],
    other: ["LocalEntryNotFoundError", "RepositoryNotFoundError"],
    advice: "The pod could not get the model. Check its name, and that the pod can reach Hugging Face.",
  },
  {
    other: ["unrecognized arguments", "error: argument "],
    advice: "vLLM does not accept one of its flags. Check those after the two dashes.",
  },
];

const SIGKILLED = 137;
/** vLLM's last words, whatever the cause was. */
export const GENERIC = "Engine core initialization failed";

/** Why a server ended, from its log and its exit status, with the lines that show it. */
export function diagnose(log: readonly string[], status: number | undefined): string {
  // vLLM warns of some of these things and then goes on.
  const lines = log.filter((line) => !/\b(WARNING|INFO|DEBUG)\b/.test(line));
  for (const { own = [], other = [], advice } of FAILURES) {
    const line = lines.findLast((one) => [...own, ...other].some((fragment) => one.includes(fragment)));
    if (line) return advice + lastLines([line], 1);
  }
  if (status === SIGKILLED) return "It was killed, most likely because the machine ran out of RAM. Rent one with more.";
  const errors = lines.filter((line) => /\w(Error|Exception): /.test(line) && !line.includes(GENERIC));
  const ending =
    status === undefined ? "It was stopped, or the machine was restarted." : `It ended with status ${status}.`;
  return ending + (errors.length > 0 ? lastLines(errors, 2) : lastLines(log, 8));
}
