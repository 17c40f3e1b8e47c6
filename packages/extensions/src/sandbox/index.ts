export type { SandboxHost } from "./access.ts";
export type { Sandbox } from "./guest.ts";
export { type Capability, capabilitiesOf, checkToolNames, Manifest, parseManifest } from "./manifest.ts";
export { type SandboxedPlugin, toolsOf } from "./tools.ts";
