// For pi2's own packages. Any release may change it.
export { Bus, eventUsage } from "@pi2/agent-core/internal";
export { PRICES_AS_OF } from "@pi2/ai/internal";
export { EscapeFilter, loadAnswerCheck } from "@pi2/tools/internal";
export { isOption } from "./check-options.ts";
export { COMMANDS } from "./commands/table.ts";
export { BUILT_IN as BUILT_IN_PROFILES } from "./models/registry.ts";
export { findPlaces, SERVER_PORT } from "./places.ts";
export { didYouMean, oneOf } from "./usage-error.ts";
