import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Environment } from "@pi2/ai";

export type Gpu = "cuda" | "vulkan";

const LINUX_LIBRARIES = [
  "/usr/lib",
  "/usr/lib64",
  "/usr/lib/x86_64-linux-gnu",
  "/usr/lib/wsl/lib",
  "/usr/local/cuda/lib64",
  "/opt/cuda/lib64",
];

/**
 * The files that each backend needs, best first. CUDA needs its toolkit besides the driver; without that, Vulkan
 * drives the same card. Many a server has Vulkan's loader and no card, so on Linux there must be a device too.
 */
const NEEDS: Partial<Record<NodeJS.Platform, Record<Gpu, RegExp[]>>> = {
  linux: {
    cuda: [/^(nvidia\d+|dxg)$/, /^libcuda\.so/, /^libcudart\.so\.1[23]/, /^libcublas\.so\.1[23]/],
    vulkan: [/^(nvidia|renderD)\d+$/, /^libvulkan\.so/],
  },
  win32: {
    cuda: [/^nvcuda\.dll$/i, /^cudart64_1[23]\.dll$/i, /^cublas64_1[23]\.dll$/i],
    vulkan: [/^vulkan-1\.dll$/i],
  },
};

/** Judged by files alone, since the engine, which could tell for sure, is not installed yet. */
export function gpuAmong(files: readonly string[], platform: NodeJS.Platform): Gpu | undefined {
  const backends = Object.entries(NEEDS[platform] ?? {}) as [Gpu, RegExp[]][];
  return backends.find(([, needs]) => needs.every((need) => files.some((file) => need.test(file))))?.[0];
}

/** The names of this machine's devices and shared libraries. */
export function driverFiles(env: Environment): string[] {
  const listed = (paths = "") => paths.split(delimiter).filter(Boolean);
  const toolkit = env.CUDA_PATH ? ["lib64", "bin", "bin/x64"].map((name) => join(env.CUDA_PATH ?? "", name)) : [];
  const folders =
    process.platform === "win32"
      ? [join(env.SystemRoot ?? "C:\\Windows", "System32"), ...listed(env.PATH ?? env.Path)]
      : ["/dev", "/dev/dri", ...LINUX_LIBRARIES, ...listed(env.LD_LIBRARY_PATH)];
  return [...folders, ...toolkit].flatMap((folder) => {
    try {
      return readdirSync(folder);
    } catch {
      return [];
    }
  });
}
