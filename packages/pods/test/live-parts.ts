// What scripts/live/pods.mjs checks and uses, as one module to bundle.
export { installArguments, UV_VERSION } from "../src/uv.ts";
export * from "../src/vllm/arguments.ts";
export * from "../src/vllm/failures.ts";
export * from "../src/vllm/presets.ts";
export * from "../src/vllm/release.ts";
export { freePort, startPod } from "./test-pod.ts";
