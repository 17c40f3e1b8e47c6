export { didYouMean, oneOf, UsageError } from "@pi2/ai/text";
