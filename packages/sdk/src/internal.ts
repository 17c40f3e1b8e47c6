// For pi2's own libraries. Any release may change it.
export { Bus } from "@pi2/agent-core/internal";
export { orNothing, writeAtomically } from "@pi2/ai/internal";
export { oneLine, oneOf } from "@pi2/ai/text";
export { type Places, placesOf } from "./config/places.ts";

export const loadStoredGoals = () => import("./session/stored-goals.ts");
