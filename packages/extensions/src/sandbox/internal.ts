// For pi2's own packages. Any release may change it.
export { type Capability, capabilitiesOf, checkToolNames, Manifest, parseManifest } from "./manifest.ts";
export { type SandboxedPlugin, toolsOf } from "./tools.ts";
