// For pi2's own packages. Any release may change it.
export { parseCallInput } from "./call-input.ts";
export { byLongestPrefix } from "./catalog.ts";
export { jsonNestsDeeperThan, MAX_DEPTH, nestsDeeperThan } from "./depth.ts";
export { addUsage, NO_USAGE } from "./messages.ts";
export { PRICED_MODELS, PRICES_AS_OF } from "./pricing.ts";
export { PROFILES, WIRE_NAMES } from "./profiles.ts";
