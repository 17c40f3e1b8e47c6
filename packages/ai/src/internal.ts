// For pi2's own packages. Any release may change it.
export { parseCallInput } from "./call-input.ts";
export { loadCatalog, makersListing, modelsAt } from "./catalog/lookup.ts";
export { CLOSED_MAKERS, MAKERS, serviceAt } from "./catalog/services.ts";
export { routeOf } from "./connection.ts";
export { jsonNestsDeeperThan, MAX_DEPTH, nestsDeeperThan } from "./depth.ts";
export { acquireLock, isLocked } from "./file-lock.ts";
export { orNothing, readText, writeAtomically } from "./files.ts";
export { credentialsFile } from "./keys/store.ts";
export { memoized } from "./memoized.ts";
export { addUsage, NO_USAGE } from "./messages.ts";
export { windowAtBasePrice } from "./model-facts.ts";
export { PROFILES, WIRE_NAMES } from "./profiles.ts";
export { byLongestPrefix } from "./traits.ts";
