import { ProviderError } from "@pi2/ai";

/** Masks the secret, and adds what only this wire knows. */
export function explain(error: unknown, secret: string): unknown {
  if (!ProviderError.is(error)) return error;
  const { message } = error.masking(secret);
  return error.with(message, /thought.signature/i.test(message) ? { rejected: "thinking" } : {});
}
