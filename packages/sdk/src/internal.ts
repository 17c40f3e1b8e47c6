// For pi2's own libraries. Any release may change it.
export { Bus } from "@pi2/agent-core/internal";
export { oneOf } from "@pi2/ai/text";
