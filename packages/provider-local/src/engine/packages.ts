import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Environment, type PackageSet, ProviderError } from "@pi2/ai";

const ENGINE_VERSION = "3.22.3";

/** The prebuilt binary for each platform. Apple's has Metal built in. */
const BINARIES: Record<string, string> = {
  "linux-x64": "linux-x64",
  "linux-arm64": "linux-arm64",
  "darwin-arm64": "mac-arm64-metal",
  "darwin-x64": "mac-x64",
  "win32-x64": "win-x64",
  "win32-arm64": "win-arm64",
};

/** What a GPU adds on x64, and its megabytes. `cuda` is built for CUDA 13, and `cuda-ext` adds 12. */
const GPU_BINARIES: Record<Gpu, Record<string, number>> = {
  cuda: { cuda: 157, "cuda-ext": 196 },
  vulkan: { vulkan: 25 },
};

/** node-llama-cpp, its dependencies and one of `BINARIES`. */
const BASE_MEGABYTES = 55;

interface EnginePackages {
  set: PackageSet;
  /** Roughly, in bytes to download. */
  size: number;
}

export function engineFor(env: Environment, mayUseGpu = true): EnginePackages {
  const { platform, arch } = process;
  return enginePackages(platform, arch, mayUseGpu ? gpuAmong(driverFiles(env), platform) : undefined);
}

/** Left to itself, npm would fetch the binaries for every kind of GPU. */
export function enginePackages(platform: NodeJS.Platform, arch: string, gpu?: Gpu): EnginePackages {
  const binary = BINARIES[`${platform}-${arch}`];
  if (!binary) {
    throw new ProviderError("other", `The local engine has no build for ${platform} on ${arch}. ${USE_A_SERVER}`);
  }
  const backend = arch === "x64" ? gpu : undefined;
  const extras = backend ? GPU_BINARIES[backend] : {};
  const binaries = [binary, ...Object.keys(extras).map((extra) => `${binary}-${extra}`)];
  const names = ["node-llama-cpp", ...binaries.map((name) => `@node-llama-cpp/${name}`)];
  return {
    set: {
      name: backend ? `llama-${backend}` : "llama",
      packages: Object.fromEntries(names.map((name) => [name, ENGINE_VERSION])),
      omitOptional: true,
    },
    size: Object.values(extras).reduce((sum, size) => sum + size, BASE_MEGABYTES) * 1e6,
  };
}

export const USE_A_SERVER = "Run the model in llama-server, Ollama or LM Studio instead.";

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
function driverFiles(env: Environment): string[] {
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
