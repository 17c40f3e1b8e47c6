import { PodError } from "../error.ts";
import type { Family } from "./presets.ts";

const PRIVATE =
  "pi2 keeps the server on a socket that only your user on the pod can open. pi2 pods tunnel serves other clients.";

/** vLLM's flags that would undo what pi2 sees to, and why. */
export const RESERVED: Record<string, string> = {
  "--host": PRIVATE,
  "--port": PRIVATE,
  "--uds": PRIVATE,
  "--grpc": PRIVATE,
  "--grpc-port": PRIVATE,
  "--api-key": "pi2 generates the key, and keeps it out of the process's arguments.",
  "--hf-token": "Set HF_TOKEN, which stays out of the process's arguments.",
  "--config": "Give its settings as flags, so that pi2 can check them.",
  "--model": "Name the model before the two dashes.",
  "--tensor-parallel-size": "Use --gpus.",
  "--gpu-memory-utilization": "Use --memory.",
  "--device-memory-utilization": "Use --memory.",
  "--download-dir": "Use --models-dir of pi2 pods add.",
};

/** Those of the user's flags that pi2 reads. */
export const READ = {
  toolParser: "--tool-call-parser",
  reasoningParser: "--reasoning-parser",
  trust: "--trust-remote-code",
  revision: "--revision",
  pipelines: "--pipeline-parallel-size",
  replicas: "--data-parallel-size",
  quantization: "--quantization",
  offload: "--cpu-offload-gb",
};

export const SHORT: Record<string, string> = {
  "-tp": "--tensor-parallel-size",
  "-pp": READ.pipelines,
  "-dp": READ.replicas,
  "-q": READ.quantization,
};

/** By their long names. vLLM also takes underscores, and a value after an equals sign. */
export function flagsIn(args: readonly string[]): Map<string, string> {
  const flags = new Map<string, string>();
  for (const [index, word] of args.entries()) {
    const [, spelt, value = args[index + 1] ?? ""] = /^(--?[a-z][^=]*)(?:=(.*))?$/is.exec(word) ?? [];
    if (!spelt) continue;
    const flag = SHORT[spelt] ?? spelt.replaceAll("_", "-");
    // It takes the start of a flag for the whole.
    const reserved = Object.keys(RESERVED).find((one) => one.startsWith(flag));
    if (reserved) throw new PodError("usage", `${reserved} cannot be passed to vLLM. ${RESERVED[reserved]}`);
    flags.set(flag, value);
  }
  return flags;
}

export interface Launch {
  model: string;
  family?: Family;
  socket: string;
  tensorParallel: number;
  context?: number;
  memory?: number;
  trustRemoteCode: boolean;
  /** The user's own, which beat the family's. */
  args: readonly string[];
}

/** What follows `vllm`. */
export function serveArguments(launch: Launch): string[] {
  const { family } = launch;
  const given = flagsIn(launch.args);
  const flag = (name: string, value: string | number | undefined) =>
    value === undefined || given.has(name) ? [] : [name, String(value)];
  return [
    "serve",
    launch.model,
    ...flag("--tensor-parallel-size", launch.tensorParallel),
    ...flag("--max-model-len", launch.context ?? "auto"),
    ...flag("--gpu-memory-utilization", launch.memory),
    "--enable-auto-tool-choice",
    ...flag(READ.toolParser, family?.toolParser),
    ...flag(READ.reasoningParser, family?.reasoningParser),
    "--enable-prompt-tokens-details",
    ...(family?.flags ?? []),
    ...(launch.trustRemoteCode ? [READ.trust] : []),
    ...launch.args,
    ...flag("--uds", launch.socket),
  ];
}
