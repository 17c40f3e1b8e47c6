import { PodError } from "../error.ts";
import type { Reply, RunOptions, Ssh } from "../ssh/connection.ts";
import type { Gpu, Pod } from "../store.ts";
import { lastLines, MIB, parseJson } from "../text.ts";

export interface GpuState extends Gpu {
  /** In bytes. */
  used: number;
  driver: string;
  /** Its memory is the machine's. */
  usesRam?: boolean;
}

/** What is kept on the pod about a server. */
export interface ServerSpec {
  model: string;
  /** The Unix socket on which it listens. */
  socket: string;
  gpus: number[];
  /** The share of each GPU's memory, where it does not have all of it. */
  memory?: number;
  /** A hash of what was asked for, by which the same command is known again. */
  request: string;
}

export interface Server extends ServerSpec {
  name: string;
  /** Absent once it has ended. */
  mark?: string;
}

/** A pod's record, and the way to it. */
export class Machine {
  readonly pod: Pod;
  readonly ssh: Ssh;

  constructor(pod: Pod, ssh: Ssh) {
    this.pod = pod;
    this.ssh = ssh;
  }

  /** Runs one of `scripts.ts`. */
  run(script: string, options: RunOptions = {}): Promise<Reply> {
    const { vllm, modelsDir: models, mount } = this.pod;
    return this.ssh.run(script, { ...options, values: { name: "", vllm, models, mount, ...options.values } });
  }
}

export function gpusIn(reply: Reply): GpuState[] {
  const ram = (field: string) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(reply.all("ram").join())?.[1]) * 1024;
  return reply.all("gpu").flatMap((line) => {
    const [, index, total, used, driver = "", name = ""] = /^(\d+), (.*?), (.*?), (.*?), (.*)$/.exec(line) ?? [];
    if (!index) return [];
    // A GPU that shares the machine's memory states none of its own.
    const shared = Number.isNaN(Number(total));
    return {
      index: Number(index),
      name,
      driver,
      usesRam: shared,
      memory: shared ? ram("MemTotal") : Number(total) * MIB,
      used: shared ? ram("MemTotal") - ram("MemAvailable") : Number(used) * MIB || 0,
    };
  });
}

export function requireGpus(reply: Reply, pod: string): GpuState[] {
  const gpus = gpusIn(reply);
  if (gpus.length > 0) return gpus;
  throw new PodError(
    "failed",
    `${pod} shows no NVIDIA GPU. Install the driver or reboot; a container must be started with --gpus all. nvidia-smi said:${lastLines(reply.all("gpu"), 3)}`,
  );
}

export function serversIn(reply: Reply): Server[] {
  return reply.all("server").flatMap((line) => {
    const [, name = "", state, mark, json = ""] = /^(\S+) (\S+) (\S+) (.*)$/.exec(line) ?? [];
    const spec = parseJson<ServerSpec>(json);
    return Array.isArray(spec?.gpus) ? { ...spec, name, mark: state === "alive" ? mark : undefined } : [];
  });
}

/** Of a value that a script gave in KB. Undefined if it could not tell. */
export function bytesIn(reply: Reply, tag: string): number | undefined {
  const kb = reply.one(tag)?.trim();
  return kb && /^\d+$/.test(kb) ? Number(kb) * 1024 : undefined;
}
