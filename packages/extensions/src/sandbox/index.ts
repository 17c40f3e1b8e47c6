export type { SandboxHost } from "./access.ts";
export type { Sandbox } from "./guest.ts";
export { Manifest, parseManifest } from "./manifest.ts";
export { type SandboxedPlugin, toolsOf } from "./tools.ts";
