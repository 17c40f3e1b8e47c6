import { classifyFailure, connectionError, ProviderError } from "@pi2/ai";

/** Inside a stream an exception has only its name. These are the statuses that it has outside. */
const STATUSES: Record<string, number> = {
  accessdeniedexception: 403,
  throttlingexception: 429,
  validationexception: 400,
};

/** Classifies what the SDK throws while it reads a stream. */
export function streamError(error: unknown, peer: string): ProviderError {
  const { name, message } = error as Error;
  if (!name.endsWith("Exception")) return connectionError(error, peer);
  return classifyFailure({ status: STATUSES[name.toLowerCase()], body: { message } });
}

export function notAStream(contentType: string): ProviderError {
  return new ProviderError("other", `The server answered with ${contentType}, not a stream; check the base URL.`);
}

/** Masks the secrets, which the answer to a bad signature quotes, and adds what only this wire knows. */
export function explain(error: unknown, secrets: string[]): unknown {
  if (!ProviderError.is(error)) return error;
  const { message } = error.masking(...secrets);
  // Throttling, by its name, but of a kind that no retry will outlast.
  if (/tokens per day/i.test(message)) return new ProviderError("quota", message, { status: error.status });
  return error.with(message);
}
