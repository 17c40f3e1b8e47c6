import { table, tokens } from "@pi2/ai/text";
import {
  describeGpus,
  gpusFor,
  type Pod,
  type PodModel,
  type PodStatus,
  PRESETS,
  PRESETS_AS_OF,
  sshLine,
} from "@pi2/pods";
import type { SubcommandResult } from "../subcommands/run.ts";
import { instanceOf } from "./keys.ts";

const NO_PODS = "There is no pod yet. Add one: pi2 pods add NAME user@host";

const gib = (bytes: number) => (bytes / 2 ** 30).toFixed(0);
const percent = (share: number | undefined) => (share === undefined ? "-" : `${Math.round(share * 100)}%`);

export const podData = (pod: Pod, usual: string | undefined) => ({
  name: pod.name,
  is_default: pod.name === usual,
  ssh: sshLine(pod.ssh),
  vllm: pod.vllm,
  gpus: pod.gpus.map(({ index, name, memory }) => ({ index, name, memory_bytes: memory })),
  models_dir: pod.modelsDir ?? null,
});

export const modelData = ({ name, pod, model, contextWindow }: PodModel) => ({
  name,
  pod,
  model,
  provider: instanceOf(name),
  context_window: contextWindow ?? null,
});

export function podsTable(pods: Pod[], usual: string | undefined, models: PodModel[]): SubcommandResult {
  const namesOn = (pod: Pod) => models.filter((model) => model.pod === pod.name).map(({ name }) => name);
  const rows = pods.map((pod) => [
    pod.name === usual ? `${pod.name} *` : pod.name,
    describeGpus(pod.gpus),
    pod.vllm,
    namesOn(pod).join(", ") || "-",
    sshLine(pod.ssh),
  ]);
  return {
    text: pods.length > 0 ? table([["POD", "GPUS", "VLLM", "MODELS", "SSH"], ...rows]) : NO_PODS,
    data: pods.map((pod) => ({ ...podData(pod, usual), models: namesOn(pod) })),
  };
}

export function presetsTable(pod: Pod | undefined): SubcommandResult {
  const presets = PRESETS.toSorted((a, b) => a.memoryGb - b.memoryGb).map((preset) => ({
    model: preset.model,
    memory_gb: preset.memoryGb,
    tool_parser: preset.family.toolParser,
    reasoning_parser: preset.family.reasoningParser ?? null,
    fits: pod ? gpusFor(preset, pod.gpus) !== undefined : null,
    gpus: (pod && gpusFor(preset, pod.gpus)) ?? null,
  }));
  const rows = presets.map(({ model, memory_gb, tool_parser, reasoning_parser, gpus }) => [
    ...[model, `${memory_gb} GB`, tool_parser, reasoning_parser ?? "-"],
    ...(pod ? [gpus ? `on ${gpus} GPU${gpus > 1 ? "s" : ""}` : "no"] : []),
  ]);
  const legend = `As of ${PRESETS_AS_OF}. ${pod ? `${pod.name} has ${describeGpus(pod.gpus)}. ` : ""}Other models on Hugging Face can be started too.`;
  const heads = ["MODEL", "MEMORY", "TOOLS", "REASONING", ...(pod ? ["FITS"] : [])];
  return { text: `${table([heads, ...rows])}\n\n${legend}`, data: presets };
}

export function statusTable(pods: PodStatus[], started: PodModel[]): SubcommandResult {
  const windowOf = (pod: string, name: string) =>
    started.find((one) => one.pod === pod && one.name === name)?.contextWindow;
  const sections = pods.map(({ pod, gpus, models, problem }) => {
    if (problem) return `${pod}: ${problem}`;
    const memory = gpus.map(({ index, used, memory }) => `GPU ${index} ${gib(used)}/${gib(memory)} GiB`);
    const rows = models.map((one) => {
      const window = windowOf(pod, one.name);
      return [
        ...[`  ${one.name}`, one.model, one.health, one.gpus.join() || "-", window ? tokens(window) : "-"],
        ...[one.requestsRunning, one.requestsWaiting].map((count) => String(count ?? "-")),
        ...[one.kvCacheUsed, one.cacheHits].map(percent),
      ];
    });
    const heads = ["  NAME", "MODEL", "HEALTH", "GPUS", "WINDOW", "RUNNING", "WAITING", "KV CACHE", "CACHE HITS"];
    return `${pod}: ${memory.join(", ") || "no GPU answers"}\n${rows.length > 0 ? table([heads, ...rows]) : "  No model is running."}`;
  });
  const data = pods.map(({ pod, gpus, models, problem }) => ({
    pod,
    problem: problem ?? null,
    gpus: gpus.map(({ index, name, memory, used }) => ({ index, name, memory_bytes: memory, used_bytes: used })),
    models: models.map((one) => ({
      name: one.name,
      model: one.model,
      health: one.health,
      gpus: one.gpus,
      socket: one.socket ?? null,
      context_window: windowOf(pod, one.name) ?? null,
      requests_running: one.requestsRunning ?? null,
      requests_waiting: one.requestsWaiting ?? null,
      kv_cache_used: one.kvCacheUsed ?? null,
      cache_hits: one.cacheHits ?? null,
    })),
  }));
  return { text: sections.join("\n\n") || NO_PODS, data };
}
