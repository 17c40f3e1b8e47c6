import { PodError } from "./error.ts";
import type { ModelFacts } from "./model-facts.ts";
import type { GpuState, Server } from "./remote/machine.ts";
import { GIB, gigabytes } from "./text.ts";

export interface Needs extends Pick<ModelFacts, "weights" | "attentionHeads" | "kvPerToken" | "maxContext"> {
  model: string;
  gpus?: number;
  context?: number;
  /** The share of each GPU. Without it, the model has its GPUs to itself. */
  memory?: number;
  /** Pipeline stages times replicas: the GPUs form this many tensor-parallel groups. */
  groups?: number;
}

/** For CUDA itself and for activations, on each GPU. */
const OVERHEAD = GIB;
/** A display or an idle process may hold this share of a GPU that still counts as free. */
const IDLE_SHARE = 0.1;
/** More GPUs are taken, if there are any, until a conversation of this many tokens fits. */
const WORKING_CONTEXT = 65_536;

/** Chooses the GPUs for a model, or says why there are none. */
export function place(needs: Needs, gpus: readonly GpuState[], servers: readonly Server[]): number[] {
  const { model, weights = 0, memory, groups = 1 } = needs;
  if (needs.gpus) checkCount(needs, needs.gpus, gpus.length);
  const holders = (gpu: GpuState) => servers.filter((server) => server.mark && server.gpus.includes(gpu.index));
  // A server that is still loading has not yet taken the memory that it will.
  const promised = (gpu: GpuState) => holders(gpu).reduce((sum, server) => sum + (server.memory ?? 1), 0) * gpu.memory;
  const taken = (gpu: GpuState) => Math.max(gpu.used, promised(gpu));
  // A server holds somewhat more than its share, and to vLLM a share is only a limit, so two halves still fit.
  const isFree = (gpu: GpuState) =>
    memory === undefined
      ? holders(gpu).length === 0 && gpu.used <= gpu.memory * IDLE_SHARE
      : promised(gpu) <= gpu.memory * (1 - memory) + 1 && gpu.used <= gpu.memory * (1 - memory + IDLE_SHARE);
  const room = (gpu: GpuState) => Math.min(gpu.memory - gpu.used, gpu.memory * (memory ?? 1)) - OVERHEAD;
  // Each GPU of a group gets an equal part, so the smallest decides.
  const capacity = (set: GpuState[]) => Math.min(...set.map(room)) * set.length;

  const tokens = needs.context ?? Math.min(WORKING_CONTEXT, needs.maxContext ?? WORKING_CONTEXT);
  const working = weights + (needs.kvPerToken ? needs.kvPerToken * tokens : weights / 10);

  // Shares fill a GPU that is already shared, to leave whole ones for models that need them.
  const fits = (gpu: GpuState) => room(gpu) * (needs.gpus ?? groups) >= working;
  const free = gpus
    .filter(isFree)
    .toSorted((a, b) => (memory && fits(a) && fits(b) ? taken(b) - taken(a) : room(b) - room(a)));
  const counts = needs.gpus ? [needs.gpus] : countsFor(needs, free.length);
  const sets = counts.filter((count) => count <= free.length).map((count) => free.slice(0, count));
  const chosen = sets.find((set) => capacity(set) >= working) ?? sets.findLast((set) => capacity(set) >= weights);
  if (chosen) return chosen.map(({ index }) => index).sort((a, b) => a - b);

  const busy = gpus.filter((gpu) => !isFree(gpu));
  const users = busy.map((gpu) => {
    const names = holders(gpu).map(({ name }) => name);
    return `\n  GPU ${gpu.index}: ${names.join(", ") || `another program holds ${gigabytes(gpu.used)}`}`;
  });
  const makeRoom =
    busy.length > 0 ? ` Stop what holds a GPU, or start each model with a --memory share.${users.join("")}` : "";
  if (sets.length === 0) {
    const wanted = needs.gpus ?? groups;
    throw new PodError(
      "failed",
      `${model} needs ${wanted} GPU${wanted > 1 ? "s" : ""}, and ${free.length} of ${gpus.length} are free.${makeRoom}`,
    );
  }
  const most = Math.max(0, ...sets.map(capacity));
  const limited = needs.gpus || memory ? "raise --gpus or --memory" : "use a larger machine";
  throw new PodError(
    "failed",
    `The weights of ${model} take ${gigabytes(weights)}, and the GPUs have room for ${gigabytes(most)}, so nothing was downloaded. ` +
      `Choose a quantised or smaller model, or ${limited}.${makeRoom}`,
  );
}

/** Powers of two, which also divide a model's other dimensions. */
function countsFor({ attentionHeads, groups = 1 }: Needs, most: number): number[] {
  const counts: number[] = [];
  for (let size = 1; size * groups <= most && (attentionHeads ?? size) % size === 0; size *= 2)
    counts.push(size * groups);
  return counts;
}

function checkCount({ model, attentionHeads, groups = 1 }: Needs, count: number, installed: number): void {
  if (count > installed) throw new PodError("usage", `--gpus is ${count}, but the pod has ${installed}.`);
  if (count % groups !== 0)
    throw new PodError("usage", `--gpus must be a multiple of ${groups}, the pipeline stages times the replicas.`);
  if (attentionHeads && attentionHeads % (count / groups) !== 0)
    throw new PodError(
      "usage",
      `${model} has ${attentionHeads} attention heads, which cannot be split over ${count} GPUs. Choose a number that divides them.`,
    );
}
