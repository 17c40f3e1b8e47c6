// For pi2's own packages. Any release may change it.
export { type Capability, capabilitiesOf, checkToolNames } from "./manifest.ts";
