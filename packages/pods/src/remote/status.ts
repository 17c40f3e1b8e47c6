import { METRICS } from "../vllm/release.ts";
import { type GpuState, gpusIn, type Machine, serversIn } from "./machine.ts";
import { STATUS } from "./scripts.ts";

export interface ModelStatus {
  name: string;
  model: string;
  /** `loading`: it does not answer yet. `failing`: its engine is dead. `exited`: nobody stopped it, but it has ended. */
  health: "healthy" | "loading" | "failing" | "exited";
  gpus: number[];
  /** The Unix socket on the pod, which only the pod's user can open. */
  socket?: string;
  requestsRunning?: number;
  requestsWaiting?: number;
  /** From 0 to 1. */
  kvCacheUsed?: number;
  /** The share of all prompt tokens that the prefix cache had. */
  cacheHits?: number;
}

export interface PodStatus {
  pod: string;
  gpus: GpuState[];
  models: ModelStatus[];
  /** Why it could not be asked. */
  problem?: string;
}

/** In one round trip. */
export async function statusOf(machine: Machine, signal?: AbortSignal): Promise<PodStatus> {
  const reply = await machine.run(STATUS, { args: Object.values(METRICS), signal });
  const models = serversIn(reply).map(({ name, model, gpus, socket, mark }): ModelStatus => {
    if (!mark) return { name, model, gpus, health: "exited" };
    const answers = (tag: string) => reply.all(`${tag} ${socket}`);
    // There is a series for each engine, and a counter's name ends in _total.
    const series = (metric: string) =>
      answers("metric").flatMap((line) => {
        const [, found, value] = /^([\w:]+?)(?:_total)?(?:\{.*\})? (\S+)$/.exec(line) ?? [];
        return found === metric ? Number(value) : [];
      });
    const total = (metric: string) =>
      series(metric).reduce<number | undefined>((sum = 0, value) => sum + value, undefined);
    const share = (part?: number, whole?: number) => (part !== undefined && whole ? part / whole : undefined);
    const [status] = answers("health");
    return {
      name,
      model,
      gpus,
      socket,
      health: status === undefined ? "loading" : status === "200" ? "healthy" : "failing",
      requestsRunning: total(METRICS.running),
      requestsWaiting: total(METRICS.waiting),
      kvCacheUsed: share(total(METRICS.kvCache), series(METRICS.kvCache).length),
      cacheHits: share(total(METRICS.hits), total(METRICS.queries)),
    };
  });
  return { pod: machine.pod.name, gpus: gpusIn(reply), models };
}
