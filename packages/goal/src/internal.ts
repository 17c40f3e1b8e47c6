// For pi2's own packages. Any release may change it.
export { goalEnd } from "./events.ts";
export { waitOutOutages } from "./outages.ts";
export { changedProtectedFiles } from "./start.ts";
export { Status } from "./status.ts";
