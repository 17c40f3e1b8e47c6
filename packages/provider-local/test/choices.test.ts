import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { enginePackages, gpuAmong } from "../src/engine/packages.ts";
import { chooseFiles, parseHubName } from "../src/weights/hub-name.ts";

const FILES = ["mmproj-F16.gguf", "m-BF16.gguf", "m-F16.gguf", "m-Q6_K_L.gguf", "m-UD-Q4_K_XL.gguf", "m.q4_k_m.gguf"];

test.each([
  ["a/b", FILES, ["m.q4_k_m.gguf"]],
  ["hf:a/b:F16", FILES, ["m-F16.gguf"]],
  ["a/b:UD-Q4_K_XL", FILES, ["m-UD-Q4_K_XL.gguf"]],
  ["a/b:Q6_K", FILES, []],
  ["a/b/m-BF16.gguf", FILES, ["m-BF16.gguf"]],
  ["a/b", ["only.gguf", "mmproj.gguf"], ["only.gguf"]],
  ["a/b", ["one.gguf", "two.gguf"], []],
  ["a/b", ["m-Q4_0-00001-of-00002.gguf"], []],
])("%s among %j means %j", (name, files, expected) => {
  expect(chooseFiles(parseHubName(name), files)).toEqual(expected);
});

test.each(["/a/b", "./a", "../a/b.gguf", "a/b.gguf", "a/..", "C:\\a\\b.gguf", "qwen"])("%s is no hub name", (name) => {
  expect(parseHubName(name)).toBeUndefined();
});

const NVIDIA = ["nvidia0", "libcuda.so.1", "libvulkan.so.1"];
const TOOLKIT = ["libcudart.so.12", "libcublas.so.12"];

test.each([
  ["linux", "x64", ["libvulkan.so.1", ...TOOLKIT], ["linux-x64"]],
  ["linux", "x64", ["renderD128", "libvulkan.so.1"], ["linux-x64", "linux-x64-vulkan"]],
  ["linux", "x64", NVIDIA, ["linux-x64", "linux-x64-vulkan"]],
  ["linux", "x64", [...NVIDIA, ...TOOLKIT], ["linux-x64", "linux-x64-cuda", "linux-x64-cuda-ext"]],
  ["linux", "arm64", NVIDIA, ["linux-arm64"]],
  ["darwin", "arm64", [], ["mac-arm64-metal"]],
  ["win32", "x64", ["vulkan-1.dll"], ["win-x64", "win-x64-vulkan"]],
])("%s on %s with %j installs %j", async (platform, arch, files, binaries) => {
  const { set } = enginePackages(platform, arch, gpuAmong(files, platform));
  const names = ["node-llama-cpp", ...binaries.map((name) => `@node-llama-cpp/${name}`)];
  const version = manifest.devDependencies["node-llama-cpp"];
  expect(set).toMatchObject({ omitOptional: true });
  expect(set.packages).toEqual(Object.fromEntries(names.map((name) => [name, version])));
});

test("a platform without a binary is told what to use instead", () => {
  expect(() => enginePackages("freebsd", "x64")).toThrow(/no build for freebsd on x64.*llama-server/);
});
